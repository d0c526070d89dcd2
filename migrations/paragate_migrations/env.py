"""Alembic's entry point, for the server's own connection and for the alembic command."""

import asyncio
from typing import Literal

from alembic import context
from sqlalchemy import Connection

from paragate.settings import Settings
from paragate.store import tables
from paragate.store.columns import Prose, UtcTime
from paragate.store.database import SCHEMA_LOCK, Database


def _render_plain_types(kind: str, item: object, _context: object) -> str | Literal[False]:
    # A migration must not import today's code.
    plain: dict[type, str] = {UtcTime: "sa.DateTime()", Prose: "sa.Text()"}
    return plain.get(type(item), False) if kind == "type" else False


def _run(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=tables.Project.metadata,
        render_item=_render_plain_types,
    )
    context.run_migrations()


async def _connect_and_run() -> None:
    database = Database(Settings().database)
    async with database.write(SCHEMA_LOCK) as session:
        await (await session.connection()).run_sync(_run)
    await database.close()


if given := context.config.attributes.get("connection"):
    _run(given)
else:
    asyncio.run(_connect_and_run())
