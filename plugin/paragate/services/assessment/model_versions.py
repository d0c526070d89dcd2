"""The versions that `train` made, and which is in use. None of this touches a stored assessment."""

from dataclasses import asdict
from typing import Any

from sqlalchemy import select, update

from paragate.checks.correction import Correction
from paragate.checks.languages import DEFAULT
from paragate.errors import ConflictError, NotFoundError
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.store.tables import ModelVersion

SHIPPED = 0
_LOCK = "model versions"


async def correction_for(tx: Transaction, language: str) -> Correction | None:
    """Read for each batch, so every node follows a change at once."""
    if language != DEFAULT.code:
        return None
    stored = await tx.db.scalar(select(ModelVersion.correction).where(ModelVersion.in_use))
    return Correction(**stored) if stored else None


async def all_versions(backend: Backend) -> list[ModelVersion]:
    async with backend.read() as tx:
        return list(await tx.db.scalars(select(ModelVersion).order_by(ModelVersion.id)))


async def install(
    backend: Backend,
    correction: Correction,
    comparison: dict[str, Any],
    *,
    beats: int,
    actor: str,
) -> int:
    async with backend.write(_LOCK) as tx:
        if await _in_use(tx) != beats:
            raise ConflictError("Another version was put in use meanwhile. Train again.")
        version = ModelVersion(
            created_at=tx.now,
            base=correction.base,
            in_use=False,
            correction=asdict(correction),
            comparison=comparison,
        )
        tx.db.add(version)
        await tx.db.flush()
        await _switch(tx, version.id, actor)
    return version.id


async def use_version(backend: Backend, number: int, *, base: str, actor: str) -> None:
    async with backend.write(_LOCK) as tx:
        if number != SHIPPED:
            if not (version := await tx.db.get(ModelVersion, number)):
                raise NotFoundError(f"There is no version {number}. --list shows those there are.")
            if version.base != base:
                raise ConflictError(
                    f"Version {number} is for another release's model. Train again."
                )
        await _switch(tx, number, actor)


async def _in_use(tx: Transaction) -> int:
    return await tx.db.scalar(select(ModelVersion.id).where(ModelVersion.in_use)) or SHIPPED


async def _switch(tx: Transaction, number: int, actor: str) -> None:
    await tx.db.execute(update(ModelVersion).where(ModelVersion.in_use).values(in_use=False))
    await tx.db.execute(update(ModelVersion).filter_by(id=number).values(in_use=True))
    audit(tx, actor, "use_model", note=f"Version {number}")
