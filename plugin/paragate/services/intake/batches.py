"""Rows that are verified over several transactions, and decided only once all of them are."""

from collections.abc import Iterable
from datetime import timedelta

from sqlalchemy import delete, exists, select

from paragate.services.core.alerts import clear_alerts, raise_alert
from paragate.services.core.backend import Transaction
from paragate.services.payments import lifecycle
from paragate.store.tables import Batch, Submission

_LEASE = timedelta(seconds=60)
_UNFINISHED = (
    "An import is under way, or was cut short. Its submissions stay pending until it ends."
    " If it has stopped, import the same file again."
)


async def live_batches(tx: Transaction, project_id: str) -> set[int]:
    lasts = Batch.expires_at.is_(None) | (Batch.expires_at > tx.now)
    return set(await tx.db.scalars(select(Batch.id).filter_by(project_id=project_id).where(lasts)))


class Batching:
    """If its process dies, a file's batch waits for another import. Any other lapses."""

    def __init__(self, project_id: str, *, is_file: bool = False) -> None:
        self._project_id, self._is_file = project_id, is_file
        self._id: int | None = None

    async def add(self, tx: Transaction, submissions: Iterable[Submission]) -> None:
        if not (self._id and (batch := await tx.db.get(Batch, self._id))):
            tx.db.add(batch := Batch(project_id=self._project_id))
            if self._is_file:
                raise_alert(tx, self._project_id, "import_unfinished", _UNFINISHED)
        batch.expires_at = None if self._is_file else tx.now + _LEASE
        await tx.db.flush()
        self._id = batch.id
        # An import takes over from one that was cut short. Nothing else shortens a wait.
        kept = set() if self._is_file else await live_batches(tx, self._project_id)
        for submission in submissions:
            if submission.batch_id not in kept and submission.state in lifecycle.UNDECIDED:
                lifecycle.join_batch(submission, batch.id)

    async def finish(self, tx: Transaction) -> None:
        if not self._id:
            return
        has_members = exists().where(
            Submission.project_id == self._project_id,
            Submission.state.in_(lifecycle.UNDECIDED),
            Submission.batch_id == Batch.id,
        )
        taken_over = Batch.expires_at.is_(None) & ~has_members
        over = (Batch.id == self._id) | (Batch.expires_at <= tx.now) | taken_over
        await tx.db.execute(delete(Batch).filter_by(project_id=self._project_id).where(over))
        files = select(Batch.id).filter_by(project_id=self._project_id, expires_at=None)
        if not await tx.db.scalar(files.limit(1)):
            clear_alerts(tx, self._project_id, "import_unfinished")
