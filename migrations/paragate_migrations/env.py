"""Alembic's entry point, for the server's own connection and for the alembic command."""

import asyncio
from typing import Literal

from alembic import context
from sqlalchemy import Connection

from paragate.settings import Settings
from paragate.store import tables
from paragate.store.columns import UtcTime
from paragate.store.database import Database


def _render_plain_types(kind: str, item: object, _context: object) -> str | Literal[False]:
    # A migration must not import today's code.
    return "sa.DateTime()" if kind == "type" and isinstance(item, UtcTime) else False


def _run(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=tables.Project.metadata,
        render_item=_render_plain_types,
    )
    context.run_migrations()


async def _connect_and_run() -> None:
    database = Database(Settings().database)
    async with database.write() as session:
        await (await session.connection()).run_sync(_run)
    await database.close()


if given := context.config.attributes.get("connection"):
    _run(given)
else:
    asyncio.run(_connect_and_run())
