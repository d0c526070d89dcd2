"""Only `serve` makes a database. A mistyped address must not leave an empty one behind."""

from pathlib import Path

from sqlalchemy import inspect

from paragate.errors import NotFoundError
from paragate.store.database import Database
from paragate.store.tables import ProjectPrompt

_ADVICE = "Give --database the address that `paragate serve` uses."


async def require_existing(url: str) -> None:
    database = Database(url)
    try:
        if database.engine.name == "sqlite":
            _require_file(Path(str(database.engine.url.database)))
        async with database.read() as session:
            tables = await session.run_sync(lambda db: inspect(db.connection()).get_table_names())
    finally:
        await database.close()
    if not {"alembic_version", ProjectPrompt.__tablename__} <= set(tables):
        raise NotFoundError(f"This database holds no Paragate data. {_ADVICE}")


def _require_file(path: Path) -> None:
    if not path.is_file():
        raise NotFoundError(f"There is no database at {path.resolve()}. {_ADVICE}")
