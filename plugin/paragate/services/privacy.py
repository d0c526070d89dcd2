"""Export and erasure of one worker's data."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, exists, func, inspect, select

from paragate.errors import ConflictError, NotFoundError
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction, worker_lock
from paragate.services.core.lookup import find_worker
from paragate.services.intake.coverage import uncover
from paragate.services.payments.events import DECIDED
from paragate.services.payments.lifecycle import UNDECIDED
from paragate.services.payments.tombstones import leave_tombstones
from paragate.services.projects.counting import uncount
from paragate.services.reputation.standing import current_reputation, mark_of
from paragate.store import tables
from paragate.store.columns import Base
from paragate.store.paging import unindexed
from paragate.store.statements import locked
from paragate.store.tables import Delivery, ProjectPrompt, StoredSet, Submission, Tombstone, Worker

_ERASED_BLOCK_LASTS = timedelta(days=30)  # its evidence is gone, so it cannot fade by itself
_SUBMISSIONS_A_TURN = 50


async def export_worker(backend: Backend, external_id: str) -> dict[str, list[dict[str, Any]]]:
    """Every row that is about this worker, by table."""
    async with backend.read() as tx:
        worker = await _worker_if_known(tx, external_id)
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
            tables.TextChoice: tables.TextChoice.set_id.in_(sets),
            tables.Doubt: tables.Doubt.set_id.in_(sets),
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
    """In short turns, oldest work first. If it is cut short, asking again finishes it."""
    theirs = select(Submission).filter_by(claimed_worker=external_id)
    async with backend.write(worker_lock(external_id)) as tx:
        worker = await _worker_if_known(tx, external_id)
        if not even_unpaid:
            await _refuse_while_owed(tx, theirs)
        if worker:
            await _keep_block(tx, worker)
    turn = locked(theirs.order_by(Submission.id).limit(_SUBMISSIONS_A_TURN), Submission)
    while True:
        async with backend.write(worker_lock(external_id)) as tx:
            submissions = (await tx.db.scalars(turn)).all()
            if not submissions:
                await tx.db.execute(delete(Worker).filter_by(external_id=external_id))
                audit(tx, actor, "erase_worker")
                break
            if not even_unpaid:  # work may have come in since
                await _refuse_while_owed(
                    tx, theirs.where(Submission.id.in_([one.id for one in submissions]))
                )
            await _erase(tx, submissions)
    await backend.database.forget_old_pages()


async def _worker_if_known(tx: Transaction, external_id: str) -> Worker | None:
    worker = await find_worker(tx, external_id)
    claimed = select(Submission.id).filter_by(claimed_worker=external_id).limit(1)
    if not worker and not await tx.db.scalar(claimed):
        raise NotFoundError(f"Nothing is stored about the worker {external_id!r}.")
    return worker


async def _keep_block(tx: Transaction, worker: Worker) -> None:
    if (await current_reputation(tx, worker)).standing == "blocked":
        is_ordered = mark_of(tx, worker) == "blocked"
        until = worker.mark_until if is_ordered else tx.now + _ERASED_BLOCK_LASTS
        digest = tx.signer.digest("blocked", worker.external_id)
        await tx.db.merge(Tombstone(digest=digest, until=until))


async def _erase(tx: Transaction, submissions: Sequence[Submission]) -> None:
    ids = [one.id for one in submissions]
    answered = select(StoredSet.prompt_id).where(StoredSet.submission_id.in_(ids))
    from_pages = select(ProjectPrompt.id).where(
        ProjectPrompt.id.in_(answered), ~ProjectPrompt.confirmed
    )
    # Locked against new sets, which deleting the prompt would take with it.
    unconfirmed = list(await tx.db.scalars(from_pages.with_for_update(skip_locked=True)))
    await leave_tombstones(tx, submissions)
    await uncover(tx, submissions)
    await uncount(tx, submissions)
    await tx.db.execute(delete(Submission).where(Submission.id.in_(ids)))
    unused = ~exists().where(StoredSet.prompt_id == ProjectPrompt.id)
    await tx.db.execute(delete(ProjectPrompt).where(ProjectPrompt.id.in_(unconfirmed), unused))


async def _refuse_while_owed(tx: Transaction, submissions: Select[Submission]) -> None:
    # A stranger's junk is no obstacle.
    may_be_paid = Submission.worker_id.is_not(None) | (
        func.coalesce(Submission.would_have, "pay") == "pay"
    )
    undecided = Submission.submitted_at.is_not(None) & Submission.state.in_(UNDECIDED) & may_be_paid
    undelivered = exists().where(
        Delivery.submission_id == Submission.id,
        Delivery.type == DECIDED,
        unindexed(Delivery.state).in_(("pending", "failed")),
    )
    appealed = exists().where(
        tables.Appeal.submission_id == Submission.id, unindexed(tables.Appeal.outcome) == "open"
    )
    owed = undecided | Submission.upcoming_at.is_not(None) | undelivered | appealed
    if await tx.db.scalar(submissions.where(owed).limit(1)):
        raise ConflictError(
            "This worker has work that is undecided, undelivered or appealed, and erasing it would"
            " cost them that pay. Settle it first, or pass even_unpaid=true."
        )
