"""What waits for a reviewer."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, get_args

from pydantic import Field
from sqlalchemy import Select, exists, func, select

from paragate.services.core.backend import Transaction
from paragate.services.core.fields import Id
from paragate.services.insight.paid_sample import draw_sample
from paragate.services.insight.submission_views import SubmissionSummary, summarise
from paragate.store.labels import STANDS
from paragate.store.paging import Page, SortedQuery, count_up_to, sorted_by, unindexed
from paragate.store.tables import (
    Alert,
    Appeal,
    Project,
    StoredSet,
    Submission,
    TextLabel,
    Worker,
)

Queue = Literal["holds", "appeals", "alerts", "sample", "second_opinions", "upcoming"]

MOST_COUNTED = 100
_SECOND_OPINIONS_AMONG = 100  # the latest labelled

_STUCK = ("open", "unverified", "settling", "unconfirmed", "paused", "closed")
_UPCOMING = select(Submission.id).where(Submission.upcoming_at.is_not(None)).correlate(None)
OPEN_HOLDS = (
    Submission.decision == "hold",
    unindexed(Submission.state) != "closed",
    Submission.upcoming_at.is_(None),
)


class QueueQuery(SortedQuery):
    queue: Queue = "holds"
    worker: Id | None = None
    limit: int = Field(default=25, ge=1, le=1000)


@dataclass(frozen=True, kw_only=True)
class OpenAppeal:
    id: int
    message: str
    filed_at: datetime


@dataclass(frozen=True, kw_only=True)
class QueueItem:
    worker: str | None
    submission: SubmissionSummary | None  # None: an appeal against being refused work
    appeal: OpenAppeal | None = None


async def list_queue(
    tx: Transaction, project: Project, query: QueueQuery, reviewer: str
) -> Page[QueueItem]:
    """Oldest first, but the sample in its random order."""
    if query.queue == "appeals":
        return await _list_appeals(tx, project, query)
    rows = select(Submission).where(*await _conditions(tx, project, query.queue, reviewer))
    if query.worker:
        rows = rows.where(Submission.claimed_worker == query.worker)
    order = Submission.draw if query.queue == "sample" else Submission.id
    page = await sorted_by(tx.db, rows, order, Submission.id, query)
    summaries = await summarise(tx, [row[0] for row in page.items])
    items = [QueueItem(worker=one.worker, submission=one) for one in summaries]
    return Page(items=items, next=page.next)


async def queue_sizes(
    tx: Transaction, project: Project, reviewer: str, queues: tuple[Queue, ...] = get_args(Queue)
) -> dict[Queue, int]:
    counts = []
    for queue in queues:
        rows: Select[Any] = _open_appeals(project)
        if queue != "appeals":
            rows = select(Submission).where(*await _conditions(tx, project, queue, reviewer))
        counts.append(count_up_to(rows, MOST_COUNTED).scalar_subquery())
    return dict(zip(queues, (await tx.db.execute(select(*counts))).one(), strict=True))


async def count_other_holds(tx: Transaction, submission_ids: list[int]) -> int:
    """Of the same workers, those that the policy made and so may release."""
    theirs = select(Submission.worker_id).where(Submission.id.in_(submission_ids)).correlate(None)
    holds = select(func.count()).where(
        Submission.worker_id.in_(theirs),
        Submission.id.not_in(submission_ids),
        unindexed(Submission.decision) == "hold",
        Submission.decided_by == "policy",
    )
    return await tx.db.scalar(holds) or 0


async def _conditions(tx: Transaction, project: Project, queue: Queue, reviewer: str) -> list[Any]:
    if queue == "holds":
        appealed = exists().where(
            Appeal.submission_id == Submission.id, unindexed(Appeal.outcome) == "open"
        )
        asked_back = Submission.return_due_at.is_not(None)
        return [Submission.project_id == project.id, *OPEN_HOLDS, ~appealed, ~asked_back]
    if queue == "alerts":
        alerted = exists().where(Alert.submission_id == Submission.id, Alert.dismissed_at.is_(None))
        stuck = Submission.project_id == project.id, Submission.state.in_(_STUCK)
        return [*stuck, alerted, Submission.upcoming_at.is_(None)]
    if queue == "sample":
        sample = await draw_sample(tx, project)
        return [Submission.id.in_([one for one, cheated in sample.items() if cheated is None])]
    if queue == "upcoming":
        here = unindexed(Submission.project_id) == project.id
        return [Submission.id.in_(_UPCOMING), here]
    latest = (
        select(Submission.id)
        .where(Submission.project_id == project.id, Submission.labelled_at.is_not(None))
        .order_by(Submission.labelled_at.desc())
        .limit(_SECOND_OPINIONS_AMONG)
        .correlate(None)
    )
    labels = exists().where(
        StoredSet.submission_id == Submission.id, TextLabel.set_id == StoredSet.id, STANDS
    )
    return [Submission.id.in_(latest), labels, ~labels.where(TextLabel.actor == reviewer)]


def _open_appeals(project: Project) -> Select[Appeal]:
    return select(Appeal).filter_by(project_id=project.id, outcome="open")


async def _list_appeals(tx: Transaction, project: Project, query: QueueQuery) -> Page[QueueItem]:
    rows = (
        _open_appeals(project)
        .add_columns(Worker.external_id, Submission)
        .join(Worker, Worker.id == Appeal.worker_id)
        .outerjoin(Submission, Submission.id == Appeal.submission_id)
    )
    if query.worker:
        rows = rows.where(Worker.external_id == query.worker)
    page = await sorted_by(tx.db, rows, Appeal.id, Appeal.id, query)
    appealed = await summarise(tx, [row[2] for row in page.items if row[2]])
    summaries = {one.id: one for one in appealed}
    items = [
        QueueItem(
            worker=worker,
            submission=summaries.get(appeal.submission_id),
            appeal=OpenAppeal(id=appeal.id, message=appeal.message, filed_at=appeal.filed_at),
        )
        for appeal, worker, *_ in page.items
    ]
    return Page(items=items, next=page.next)
