"""Lease submitted work to the assess job, a queue at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import bindparam, exists, false, func, select, true, union_all
from sqlalchemy.orm import aliased

from paragate.services.assessment.earlier_sets import WRITTEN, earlier_than, written_set
from paragate.services.assessment.model_client import AssessCall
from paragate.services.assessment.model_versions import correction_for
from paragate.services.core.backend import Backend, Transaction
from paragate.services.payments import lifecycle
from paragate.services.payments.obstacles import ATTEMPTS_BEFORE_ALERT, NOW
from paragate.store.columns import UtcTime
from paragate.store.statements import locked, many
from paragate.store.tables import Project, ProjectPrompt, StoredSet, Submission

LEASE = timedelta(seconds=45)
_BATCH_TEXTS = 96  # a batch's first submission waits for its last, so it stays short
_BATCH_SUBMISSIONS = 32

_IDS = many("ids")
_OTHER = aliased(Submission)
_HISTORY_IS_WITH_ANOTHER_JOB = exists().where(
    _OTHER.worker_id == Submission.worker_id,
    _OTHER.assess_at > NOW,
    _OTHER.assess_attempts < ATTEMPTS_BEFORE_ALERT,
)
# Not IS NULL: SQLite has no statistics, and would search all unverified work by that index.
_IS_VERIFIED = func.coalesce(Submission.worker_id, 0) > 0
_WAITS = {
    True: (
        Submission.assess_at <= NOW,
        _IS_VERIFIED,
        ~_HISTORY_IS_WITH_ANOTHER_JOB,
    ),
    False: (Submission.assess_at <= NOW, ~_IS_VERIFIED),
}
_QUEUES = union_all(
    *(
        select(Project.id, true() if verified else false()).where(
            select(Submission.id)
            .where(Submission.project_id == Project.id, *waits)
            .order_by(Submission.submitted_at)
            .limit(1)
            .scalar_subquery()
            .is_not(None)
        )
        for verified, waits in _WAITS.items()
    )
)
_TEXTS = (
    select(func.sum(func.json_array_length(StoredSet.texts)))
    .where(StoredSet.submission_id == Submission.id)
    .scalar_subquery()
)
_WAITING = {
    verified: locked(
        select(Submission, _TEXTS)
        .where(Submission.project_id == bindparam("project"), *waits)
        .order_by(Submission.submitted_at, Submission.id)
        .limit(_BATCH_SUBMISSIONS),
        Submission,
        skip_busy=True,
    )
    for verified, waits in _WAITS.items()
}
_SETS = (
    select(StoredSet.id, StoredSet.submission_id, StoredSet.prompt_id, StoredSet.submitted_at)
    .add_columns(*WRITTEN)
    .join_from(StoredSet, ProjectPrompt)
    .join(Submission, Submission.id == StoredSet.submission_id)
    .where(StoredSet.submission_id.in_(_IDS))
    .order_by(StoredSet.submitted_at, StoredSet.id)
)
_IN_BETWEEN = (
    StoredSet.submitted_at.between(
        bindparam("first", type_=UtcTime), bindparam("last", type_=UtcTime)
    ),
    StoredSet.submission_id.not_in(_IDS),
)
_CONTEXT_IN_BETWEEN = union_all(
    select(func.min(StoredSet.submitted_at)).where(
        *_IN_BETWEEN, StoredSet.worker_id.in_(many("workers"))
    ),
    select(func.min(StoredSet.submitted_at))
    .join(Submission)
    .where(*_IN_BETWEEN, Submission.worker_id.is_not(None))
    .where(
        StoredSet.prompt_id.in_(
            select(StoredSet.prompt_id).where(StoredSet.submission_id.in_(_IDS)).correlate(None)
        )
    ),
)


class Queue(NamedTuple):
    project_id: str
    verified: bool


@dataclass(frozen=True, kw_only=True)
class Lease:
    submissions: dict[int, tuple[int | None, str | None]]  # each one's worker then, by id and name
    sets: Sequence[Any]  # rows, in time order
    language: str
    project_id: str

    @property
    def set_ids(self) -> list[int]:
        return [row.id for row in self.sets]


async def waiting_queues(backend: Backend) -> list[Queue]:
    async with backend.read() as tx:
        rows = await tx.db.execute(_QUEUES, {"now": tx.now})
        return [Queue(project_id, bool(verified)) for project_id, verified in rows]


async def lease_batch(backend: Backend, queue: Queue) -> Lease | None:
    # One at a time, or two jobs could each take some of one worker's history.
    async with backend.write("assessment") as tx:
        wanted = {"project": queue.project_id, "now": tx.now}
        leased = _first_batch((await tx.db.execute(_WAITING[queue.verified], wanted)).all())
        if len(leased) > 1 and queue.verified:
            leased = await _unbroken(tx, leased)
        for submission in leased:
            lifecycle.lease(submission, tx.now + LEASE)
        if not leased:
            return None
        return Lease(
            submissions={one.id: (one.worker_id, one.claimed_worker) for one in leased},
            sets=(await tx.db.execute(_SETS, {"ids": [one.id for one in leased]})).all(),
            language=leased[0].language,
            project_id=queue.project_id,
        )


async def call_for(backend: Backend, lease: Lease) -> AssessCall:
    sets = [(row, lease.submissions[row.submission_id][0]) for row in lease.sets]
    async with backend.read() as tx:
        return AssessCall(
            language=lease.language,
            sets=[written_set(*one) for one in sets],
            earlier=await earlier_than(tx, sets),
            correction=await correction_for(tx, lease.language),
        )


def _first_batch(waiting: Sequence[Any]) -> list[Submission]:
    """A retry goes alone: it may be the cause of the failure."""
    batch: list[Submission] = []
    size = 0
    for submission, texts in waiting:
        size += texts or 0
        if batch and (
            size > _BATCH_TEXTS
            or submission.language != batch[0].language
            or submission.assess_attempts + batch[0].assess_attempts
        ):
            break
        batch.append(submission)
    return batch


async def _unbroken(tx: Transaction, batch: list[Submission]) -> list[Submission]:
    """The models see what came before the batch, so it ends where other context comes between."""
    within = {
        "first": batch[0].submitted_at,
        "last": batch[-1].submitted_at,
        "ids": [one.id for one in batch],
        "workers": [one.worker_id for one in batch],
    }
    times = [at for at in await tx.db.scalars(_CONTEXT_IN_BETWEEN, within) if at]
    return [one for one in batch if all(at >= (one.submitted_at or at) for at in times)]
