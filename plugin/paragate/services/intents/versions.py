"""Telling every node that a project's intents are to be learnt again."""

from paragate.services.core.backend import Transaction
from paragate.store.statements import changing, upserting
from paragate.store.tables import Refit


async def follow_intents(tx: Transaction, project_id: str) -> None:
    """For good, since work that was accepted by intent stays so if the project changes its mind."""
    new = upserting(tx.db, Refit).values(project_id=project_id, began_at=tx.now, due_at=tx.now)
    await tx.db.execute(new.on_conflict_do_nothing())


def note_change(tx: Transaction, project_id: str) -> None:
    tx.defer(_raise_versions, project_id)  # so that this row is the last to be locked


async def _raise_versions(tx: Transaction, project_ids: list[str]) -> None:
    for project_id in sorted(set(project_ids)):
        changed = changing(Refit).filter_by(project_id=project_id)
        await tx.db.execute(changed.values(version=Refit.version + 1))
