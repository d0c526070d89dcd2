"""Connections and transactions. Writes take turns, so a service never reasons about races."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine

from paragate.errors import InvalidInputError, UnavailableError
from paragate.logs import log

_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgresql": "postgresql+asyncpg",
    "postgres": "postgresql+asyncpg",
}
# SQLite ignores FOR UPDATE, so each engine takes its one write lock up front.
_TAKE_WRITE_LOCK = {
    "sqlite": text("BEGIN IMMEDIATE"),
    "postgresql": text("SELECT pg_advisory_xact_lock(7061726167)"),
}
_OWNER_ONLY = 0o600  # the file holds secrets, and its log files take the same mode
_WRITE_AHEAD_LOG = text("PRAGMA journal_mode = WAL")
_SQLITE_PRAGMAS = (
    "busy_timeout = 30000",
    "synchronous = FULL",  # an acknowledged submission survives a power cut
    "foreign_keys = ON",
    "secure_delete = ON",  # erased text leaves the file
)


class Database:
    def __init__(self, url: str) -> None:
        # Parameters hold workers' text and ids, which stay out of error messages and logs.
        self.engine = create_async_engine(_with_driver(url), hide_parameters=True)
        self._write_turn = asyncio.Lock()
        if self.engine.name == "sqlite":
            event.listen(self.engine.sync_engine, "connect", _configure_sqlite)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncSession]:
        try:
            async with AsyncSession(self.engine, expire_on_commit=False) as session:
                yield session
        except IntegrityError:
            raise
        except (DBAPIError, PoolTimeoutError, OSError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            log.error("database_failed", cause=str(cause).partition("\n")[0])
            raise UnavailableError(f"The database cannot be used: {cause}") from error

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncSession]:
        async with self._write_turn, self.read() as session, session.begin():
            await session.execute(_TAKE_WRITE_LOCK[self.engine.name])
            yield session

    def create_private_file(self) -> None:
        if self.engine.name == "sqlite":
            with suppress(OSError):  # it is there already, or SQLite will say what is wrong
                Path(str(self.engine.url.database)).touch(_OWNER_ONLY, exist_ok=False)

    async def use_write_ahead_log(self) -> None:
        """The mode stays with the file. Two that switch at once do not wait: one fails."""
        if self.engine.name == "sqlite":
            async with self.read() as session:
                for _ in range(100):
                    with suppress(OperationalError):
                        await session.execute(_WRITE_AHEAD_LOG)
                        return
                    await asyncio.sleep(0.05)
                await session.execute(_WRITE_AHEAD_LOG)

    async def forget_old_pages(self) -> None:
        """Empty SQLite's write-ahead log, where deleted rows would linger."""
        if self.engine.name == "sqlite":
            async with self._write_turn, self.read() as session:
                await session.execute(text("PRAGMA wal_checkpoint(TRUNCATE)"))

    async def close(self) -> None:
        await self.engine.dispose()


def _with_driver(url: str) -> URL:
    advice = "Give the database as sqlite:///file.db or postgresql://user@host/name."
    try:
        parsed = make_url(url)
        parsed = parsed.set(drivername=_DRIVERS[parsed.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise InvalidInputError(advice) from None
    if parsed.get_backend_name() == "sqlite":
        if not parsed.database or parsed.database == ":memory:":
            raise InvalidInputError(f"A database in memory would lose workers' work. {advice}")
        if not (folder := Path(parsed.database).parent).is_dir():
            raise InvalidInputError(f"The database's folder {folder} does not exist.")
    if "sslmode" in parsed.query:  # asyncpg's name for libpq's parameter
        mode = {"ssl": parsed.query["sslmode"]}
        parsed = parsed.difference_update_query(["sslmode"]).update_query_dict(mode)
    return parsed


def _configure_sqlite(connection: Any, _record: Any) -> None:
    connection.isolation_level = None  # `write` begins transactions itself
    cursor = connection.cursor()
    for pragma in _SQLITE_PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
