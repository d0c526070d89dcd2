"""What every service works with: the database, the signer, the settings and the time."""

import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy.ext.asyncio import AsyncSession

from paragate.services.core.signing import Signer
from paragate.settings import Settings
from paragate.store.database import Database
from paragate.store.migrate import migrate
from paragate.store.tables import Secret


def _wall_clock() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True, kw_only=True)
class Transaction:
    """Functions that take a Backend own their transaction; those that take this join one."""

    db: AsyncSession
    now: datetime
    signer: Signer
    settings: Settings


@dataclass(frozen=True, kw_only=True)
class Backend:
    database: Database
    signer: Signer
    settings: Settings
    clock: Callable[[], datetime] = _wall_clock

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Transaction]:
        async with self.database.read() as db:
            yield self._transaction(db)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Transaction]:
        async with self.database.write() as db:
            yield self._transaction(db)

    def _transaction(self, db: AsyncSession) -> Transaction:
        return Transaction(db=db, now=self.clock(), signer=self.signer, settings=self.settings)


@asynccontextmanager
async def open_backend(settings: Settings) -> AsyncIterator[Backend]:
    database = Database(settings.database)
    try:
        await migrate(database)
        async with database.write() as db:
            # Stored, so that tokens survive a restart and work on every node.
            if not (secret := await db.get(Secret, "signing")):
                secret = Secret(name="signing", value=secrets.token_urlsafe(48))
                db.add(secret)
        yield Backend(database=database, signer=Signer(secret.value), settings=settings)
    finally:
        await database.close()
