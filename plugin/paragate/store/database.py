"""Connections and transactions.

SQLite has one write lock, so its writes take turns. On PostgreSQL they run side by side, and each
takes locks by name for what it changes.
"""

import asyncio
import hashlib
import time
from collections.abc import AsyncIterator, Collection
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession, create_async_engine

from paragate.errors import InvalidInputError, UnavailableError
from paragate.logs import log

_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgresql": "postgresql+asyncpg",
    "postgres": "postgresql+asyncpg",
}
SCHEMA_LOCK = "schema"

# SQLite ignores FOR UPDATE, so each engine takes its one write lock up front.
_BEGIN_WRITING = text("BEGIN IMMEDIATE")
_KEYS = "unnest(CAST(:keys AS bigint[])) AS key"
_LOCK = text(f"SELECT pg_advisory_xact_lock(key) FROM {_KEYS}")
_TRY_LOCK = text(f"SELECT key FROM {_KEYS} WHERE pg_try_advisory_xact_lock(key)")
_CONNECTIONS, _WRITERS = 15, 8  # on PostgreSQL; the rest are left for reading
_PATIENCE_SECONDS = 30
# SQLite has no queue for its lock. A waiting process retries every few milliseconds, and one that
# has written without a break for long enough pauses for longer than that.
_RETRY_MILLISECONDS, _PAUSE_SECONDS, _RUN_SECONDS = 8, 0.01, 0.15
_OWNER_ONLY = 0o600  # the file holds secrets, and its log files take the same mode
_WRITE_AHEAD_LOG = text("PRAGMA journal_mode = WAL")
_SQLITE_PRAGMAS = (
    "synchronous = FULL",  # an acknowledged submission survives a power cut
    "foreign_keys = ON",
    "secure_delete = ON",  # erased text leaves the file
)


class Database:
    def __init__(self, url: str) -> None:
        # Parameters hold workers' text and ids, which stay out of error messages and logs.
        connect = partial(create_async_engine, _with_driver(url), hide_parameters=True)
        self.engine = self.writer = connect(pool_size=_CONNECTIONS, max_overflow=0)
        self._is_sqlite = self.engine.name == "sqlite"
        self._write_turn = asyncio.Semaphore(1 if self._is_sqlite else _WRITERS)
        self._run_began = self._last_wrote = 0.0
        if self._is_sqlite:
            self.writer = connect()
            waits = {self.engine: 1000 * _PATIENCE_SECONDS, self.writer: _RETRY_MILLISECONDS}
            for engine, milliseconds in waits.items():
                configure = partial(_configure_sqlite, milliseconds)
                event.listen(engine.sync_engine, "connect", configure)
        else:
            event.listen(self.engine.sync_engine, "connect", _configure_postgresql)

    def read(self) -> AbstractAsyncContextManager[AsyncSession]:
        return _session(self.engine)

    @asynccontextmanager
    async def write(self, *locks: str) -> AsyncIterator[AsyncSession]:
        async with self._write_turn:
            try:
                async with _session(self.writer) as session, session.begin():
                    if self._is_sqlite:
                        await self._begin_on_sqlite(session)
                    await self.lock(session, locks)
                    yield session
            finally:
                self._last_wrote = time.monotonic()

    async def lock(self, session: AsyncSession, names: Collection[str]) -> None:
        """Until the commit. Always in one order, so that two such calls cannot deadlock."""
        if names and not self._is_sqlite:
            await session.execute(_LOCK, {"keys": sorted(set(map(_key_of, names)))})

    async def lock_free(self, session: AsyncSession, names: Collection[str]) -> set[str]:
        """Takes those of the locks that nobody has, and says which."""
        if self._is_sqlite:
            return set(names)
        by_key = {_key_of(name): name for name in names}
        return {by_key[key] for key in await session.scalars(_TRY_LOCK, {"keys": list(by_key)})}

    async def _begin_on_sqlite(self, session: AsyncSession) -> None:
        asked = time.monotonic()
        if asked - self._last_wrote > _PAUSE_SECONDS:
            self._run_began = asked
        elif asked - self._run_began > _RUN_SECONDS:
            await asyncio.sleep(_PAUSE_SECONDS)
            self._run_began = time.monotonic()
        while True:
            try:
                await session.execute(_BEGIN_WRITING)
                return
            except OperationalError as error:
                is_busy = getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_BUSY")
                if not is_busy or time.monotonic() - asked > _PATIENCE_SECONDS:
                    raise
                self._run_began = time.monotonic()

    def create_private_file(self) -> None:
        if self._is_sqlite:
            with suppress(OSError):  # it is there already, or SQLite will say what is wrong
                Path(str(self.engine.url.database)).touch(_OWNER_ONLY, exist_ok=False)

    async def use_write_ahead_log(self) -> None:
        """The mode stays with the file. Two that switch at once do not wait: one fails."""
        if self._is_sqlite:
            async with self.read() as session:
                for _ in range(100):
                    with suppress(OperationalError):
                        await session.execute(_WRITE_AHEAD_LOG)
                        return
                    await asyncio.sleep(0.05)
                await session.execute(_WRITE_AHEAD_LOG)

    async def forget_old_pages(self) -> None:
        """Empty SQLite's write-ahead log, where deleted rows would linger."""
        # Readers keep it from ending, and writers wait meanwhile, so it is tried in short turns.
        for _ in range(10 * _PATIENCE_SECONDS if self._is_sqlite else 0):
            async with self._write_turn, _session(self.writer) as session:
                if not await session.scalar(text("PRAGMA wal_checkpoint(TRUNCATE)")):
                    return
            await asyncio.sleep(0.1)

    async def close(self) -> None:
        await self.engine.dispose()
        await self.writer.dispose()


@asynccontextmanager
async def _session(engine: AsyncEngine) -> AsyncIterator[AsyncSession]:
    try:
        async with AsyncSession(engine, expire_on_commit=False) as session:
            yield session
    except IntegrityError:
        raise
    except (DBAPIError, PoolTimeoutError, OSError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        log.error("database_failed", cause=str(cause).partition("\n")[0])
        raise UnavailableError(f"The database cannot be used: {cause}") from error


def _key_of(lock: str) -> int:
    return int.from_bytes(hashlib.blake2b(lock.encode(), digest_size=8).digest(), signed=True)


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


def _configure_postgresql(connection: Any, _record: Any) -> None:
    # On a poor estimate, it would spend 70 ms compiling a query that the jobs ask all the time.
    connection.run_async(lambda driver: driver.execute("SET jit = off"))


def _configure_sqlite(busy_milliseconds: int, connection: Any, _record: Any) -> None:
    connection.isolation_level = None  # `write` begins transactions itself
    cursor = connection.cursor()
    for pragma in (f"busy_timeout = {busy_milliseconds}", *_SQLITE_PRAGMAS):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
