"""What waits for a reviewer."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, get_args

from pydantic import Field
from sqlalchemy import Select, exists, func, select

from paragate.platforms.prolific import CLOSED_UNPAID
from paragate.services.core.backend import Transaction
from paragate.services.core.fields import Id
from paragate.services.insight.paid_sample import draw_sample
from paragate.services.insight.submission_views import WITH_PROPOSAL, SubmissionSummary, summarise
from paragate.store.labels import STANDS
from paragate.store.paging import Page, SortedQuery, count_up_to, sorted_by, unindexed
from paragate.store.tables import (
    Alert,
    Appeal,
    Project,
    Proposal,
    StoredSet,
    Submission,
    TextLabel,
    Worker,
)

Queue = Literal["holds", "appeals", "alerts", "sample", "second_opinions", "upcoming"]

MOST_COUNTED = 100
_SECOND_OPINIONS_AMONG = 100  # the latest labelled

_UNDECIDED = (
    ~exists().where(Proposal.submission_id == Submission.id).correlate(Submission),
    func.coalesce(Submission.platform_status, "").not_in(CLOSED_UNPAID),
)
OPEN_HOLDS = (Submission.decision == "hold", *_UNDECIDED)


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
    rows = WITH_PROPOSAL.where(*await _conditions(tx, project, query.queue, reviewer))
    if query.worker:
        rows = rows.where(Submission.claimed_worker == query.worker)
    order = Submission.draw if query.queue == "sample" else Submission.id
    page = await sorted_by(tx.db, rows, order, Submission.id, query)
    items = [
        QueueItem(worker=row[0].claimed_worker, submission=summarise(tx, row[0], row[1]))
        for row in page.items
    ]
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


async def _conditions(tx: Transaction, project: Project, queue: Queue, reviewer: str) -> list[Any]:
    if queue == "holds":
        appealed = exists().where(
            Appeal.submission_id == Submission.id, unindexed(Appeal.outcome) == "open"
        )
        asked_back = Submission.return_requested.is_(True)
        return [Submission.project_id == project.id, *OPEN_HOLDS, ~appealed, ~asked_back]
    if queue == "alerts":
        alerted = exists().where(Alert.submission_id == Submission.id, Alert.dismissed_at.is_(None))
        pending = Submission.project_id == project.id, Submission.decision == "pending"
        return [*pending, alerted, *_UNDECIDED]
    if queue == "sample":
        sample = await draw_sample(tx, project)
        return [Submission.id.in_([one for one, cheated in sample.items() if cheated is None])]
    if queue == "upcoming":
        here = unindexed(Submission.project_id) == project.id
        return [Submission.id.in_(select(Proposal.submission_id).correlate(None)), here]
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
        .add_columns(Worker.external_id, Submission, Proposal)
        .join(Worker, Worker.id == Appeal.worker_id)
        .outerjoin(Submission, Submission.id == Appeal.submission_id)
        .outerjoin(Proposal, Proposal.submission_id == Appeal.submission_id)
    )
    if query.worker:
        rows = rows.where(Worker.external_id == query.worker)
    page = await sorted_by(tx.db, rows, Appeal.id, Appeal.id, query)
    items = [
        QueueItem(
            worker=worker,
            submission=submission and summarise(tx, submission, proposal),
            appeal=OpenAppeal(id=appeal.id, message=appeal.message, filed_at=appeal.filed_at),
        )
        for appeal, worker, submission, proposal, *_ in page.items
    ]
    return Page(items=items, next=page.next)
