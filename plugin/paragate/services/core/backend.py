"""What every service works with: the database, the signer, the settings and the time."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, TypeVar

from sqlalchemy.ext.asyncio import AsyncSession

from paragate.errors import NotFoundError
from paragate.services.core.signing import Signer
from paragate.settings import Settings
from paragate.store.database import SCHEMA_LOCK, Database
from paragate.store.migrate import migrate
from paragate.store.tables import Project, Secret

Item = TypeVar("Item")
FollowUp = Callable[["Transaction", list[Item]], Awaitable[None]]


def _wall_clock() -> datetime:
    return datetime.now(UTC)


def worker_lock(name: str | None) -> str:
    """Covers a worker's reputation, and every decision that reads it."""
    return f"worker:{name or ''}"


@dataclass(frozen=True, kw_only=True)
class Transaction:
    """Functions that take a Backend own their transaction; those that take this join one.

    To rule out deadlocks, a write takes named locks first, then submissions' rows in the order of
    their ids, and prompts' rows last.
    """

    db: AsyncSession
    now: datetime
    signer: Signer
    settings: Settings
    database: Database
    _projects: dict[str, Project] = field(default_factory=dict)
    _deferred: dict[FollowUp[Any], list[Any]] = field(default_factory=dict)

    async def lock(self, *names: str) -> None:
        await self.database.lock(self.db, names)

    async def project(self, project_id: str) -> Project:
        if not (
            project := self._projects.get(project_id) or await self.db.get(Project, project_id)
        ):
            raise NotFoundError(f"There is no project {project_id!r}.")
        return self._projects.setdefault(project_id, project)

    def defer(self, follow_up: FollowUp[Item], item: Item) -> None:
        """It runs once before the commit, on all its items, so a batch costs few statements."""
        self._deferred.setdefault(follow_up, []).append(item)

    async def run_deferred(self) -> None:
        while self._deferred:
            await self.db.flush()
            follow_up = next(iter(self._deferred))
            await follow_up(self, self._deferred.pop(follow_up))


@dataclass(frozen=True, kw_only=True)
class Backend:
    database: Database
    signer: Signer
    settings: Settings
    clock: Callable[[], datetime] = _wall_clock
    # For each job, the submissions that it failed on, and when it tries each again.
    set_aside: dict[str, dict[int, datetime]] = field(default_factory=dict)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Transaction]:
        async with self.database.read() as db:
            yield self._transaction(db)

    @asynccontextmanager
    async def write(self, *locks: str) -> AsyncIterator[Transaction]:
        async with self.database.write(*locks) as db:
            yield (tx := self._transaction(db))
            await tx.run_deferred()

    def _transaction(self, db: AsyncSession) -> Transaction:
        return Transaction(
            db=db,
            now=self.clock(),
            signer=self.signer,
            settings=self.settings,
            database=self.database,
        )


@asynccontextmanager
async def open_backend(settings: Settings) -> AsyncIterator[Backend]:
    database = Database(settings.database)
    try:
        await migrate(database)
        async with database.write(SCHEMA_LOCK) as db:
            # Stored, so that tokens survive a restart and work on every node.
            if not (secret := await db.get(Secret, "signing")):
                secret = Secret(name="signing", value=secrets.token_urlsafe(48))
                db.add(secret)
        yield Backend(database=database, signer=Signer(secret.value), settings=settings)
    finally:
        await database.close()
