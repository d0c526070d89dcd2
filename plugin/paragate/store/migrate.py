"""Bring a database to the current schema."""

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy.orm import Session

from paragate.errors import ConflictError
from paragate.store.database import SCHEMA_LOCK, Database


async def migrate(database: Database) -> None:
    """Runs under a lock, so servers that start together migrate once."""
    database.create_private_file()
    await database.use_write_ahead_log()
    async with database.write(SCHEMA_LOCK) as session:
        await session.run_sync(_upgrade)


def _upgrade(session: Session) -> None:
    config = Config(attributes={"connection": session.connection()})
    config.set_main_option("script_location", "paragate_migrations:.")
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        message = f"This database belongs to a newer Paragate or to another program: {error}"
        raise ConflictError(message) from error
