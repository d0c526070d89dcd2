"""Export and erasure of one worker's data."""

from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, delete, inspect, or_, select

from paragate.errors import ConflictError, NotFoundError
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.lookup import find_worker
from paragate.services.intake.dealing import count_deals
from paragate.services.payments.events import DECIDED, FINAL
from paragate.services.payments.tombstones import leave_tombstones
from paragate.services.projects.counting import uncount
from paragate.services.reputation.standing import current_reputation, mark_of
from paragate.store import tables
from paragate.store.columns import Base
from paragate.store.tables import Delivery, ProjectPrompt, StoredSet, Submission, Tombstone, Worker

_ERASED_BLOCK_LASTS = timedelta(days=30)  # its evidence is gone, so it cannot fade by itself


async def export_worker(backend: Backend, external_id: str) -> dict[str, list[dict[str, Any]]]:
    """Every row that is about this worker, by table."""
    async with backend.read() as tx:
        worker, _ = await _everything_of(tx, external_id)
        worker_id = worker.id if worker else -1
        submissions = select(Submission.id).filter_by(claimed_worker=external_id)
        sets = select(StoredSet.id).where(StoredSet.submission_id.in_(submissions))
        about: dict[type[Base], ColumnElement[bool]] = {
            Worker: Worker.id == worker_id,
            Submission: Submission.id.in_(submissions),
            tables.Deal: tables.Deal.submission_id.in_(submissions),
            StoredSet: StoredSet.id.in_(sets),
            tables.SetReview: tables.SetReview.set_id.in_(sets),
            tables.TextLabel: tables.TextLabel.set_id.in_(sets),
            tables.Proposal: tables.Proposal.submission_id.in_(submissions),
            tables.Counted: tables.Counted.submission_id.in_(submissions),
            tables.Alert: tables.Alert.submission_id.in_(submissions),
            tables.Appeal: tables.Appeal.worker_id == worker_id,
            tables.AuditEntry: tables.AuditEntry.worker_id == worker_id,
            Delivery: Delivery.worker_id == worker_id,
        }
        export = {}
        for table, condition in about.items():
            rows = await tx.db.execute(select(inspect(table).local_table).where(condition))
            export[table.__tablename__] = [dict(row) for row in rows.mappings()]
        return export


async def erase_worker(
    backend: Backend, external_id: str, *, even_unpaid: bool, actor: str
) -> None:
    async with backend.write() as tx:
        worker, submissions = await _everything_of(tx, external_id)
        if not even_unpaid:
            await _refuse_while_owed(tx, submissions)
        for submission in submissions:
            await count_deals(tx, submission.id, counted=False)
            if submission.decision in FINAL:
                await leave_tombstones(tx, submission)
        if worker and (await current_reputation(tx, worker)).standing == "blocked":
            ordered = mark_of(tx, worker) == "blocked"
            until = worker.mark_until if ordered else tx.now + _ERASED_BLOCK_LASTS
            await tx.db.merge(
                Tombstone(digest=tx.signer.digest("blocked", external_id), until=until)
            )
        await uncount(tx, submissions)
        await tx.db.execute(delete(Submission).filter_by(claimed_worker=external_id))
        await tx.db.execute(delete(Worker).filter_by(external_id=external_id))
        unused = ~select(StoredSet.id).where(StoredSet.prompt_id == ProjectPrompt.id).exists()
        await tx.db.execute(delete(ProjectPrompt).filter_by(confirmed=False).where(unused))
        audit(tx, actor, "erase_worker")
    await backend.database.forget_old_pages()


async def _everything_of(
    tx: Transaction, external_id: str
) -> tuple[Worker | None, list[Submission]]:
    worker = await find_worker(tx, external_id)
    claimed = select(Submission).filter_by(claimed_worker=external_id)
    submissions = list(await tx.db.scalars(claimed))
    if not worker and not submissions:
        raise NotFoundError(f"Nothing is stored about the worker {external_id!r}.")
    return worker, submissions


async def _refuse_while_owed(tx: Transaction, submissions: list[Submission]) -> None:
    undecided = any(
        one.submitted_at and one.decision not in FINAL
        for one in submissions
        if one.worker_id or one.would_have in (None, "pay")  # a stranger's junk is no obstacle
    )
    workers = {one.worker_id for one in submissions}
    undelivered = select(Delivery.id).where(
        Delivery.worker_id.in_(workers),
        Delivery.type == DECIDED,
        or_(Delivery.state == "pending", Delivery.state == "failed"),
    )
    if undecided or await tx.db.scalar(undelivered.limit(1)):
        raise ConflictError(
            "This worker has work that is not yet decided or delivered, and erasing it would cost"
            " them that pay. Settle it first, or pass even_unpaid=true."
        )
