"""Workers as a requester reads them."""

from dataclasses import dataclass

from sqlalchemy import func, select

from paragate.services.backend import Transaction
from paragate.services.standing import current_reputation, mark_of
from paragate.store.paging import Page, PageQuery, newest_first
from paragate.store.tables import StoredSet, Submission, Worker
from paragate_workers.reputation import Mark, Standing


class WorkerQuery(PageQuery):
    standing: Standing | None = None


@dataclass(frozen=True, kw_only=True)
class WorkerSummary:
    worker: str
    reputation: float
    standing: str
    mark: Mark | None


@dataclass(frozen=True, kw_only=True)
class WorkerDetail(WorkerSummary):
    low: float
    high: float
    reasons: list[str]
    sets: int
    decisions: dict[str, int]


async def list_workers(tx: Transaction, query: WorkerQuery) -> Page[WorkerSummary]:
    rows = select(Worker)
    if query.standing:
        rows = rows.where(Worker.standing == query.standing)
    page = await newest_first(tx.db, rows, Worker.id, query)
    items = [
        WorkerSummary(
            worker=worker.external_id,
            reputation=worker.reputation,
            standing=worker.standing,
            mark=mark_of(tx, worker),
        )
        for worker, _ in page.items
    ]
    return Page(items=items, next=page.next)


async def worker_detail(tx: Transaction, worker: Worker) -> WorkerDetail:
    reputation = await current_reputation(tx, worker)
    decisions = (
        select(Submission.decision, func.count())
        .where(Submission.worker_id == worker.id, Submission.submitted_at.is_not(None))
        .group_by(Submission.decision)
    )
    return WorkerDetail(
        worker=worker.external_id,
        reputation=reputation.value,
        standing=reputation.standing,
        mark=mark_of(tx, worker),
        low=reputation.low,
        high=reputation.high,
        reasons=list(reputation.reasons),
        sets=await tx.db.scalar(select(func.count()).where(StoredSet.worker_id == worker.id)) or 0,
        decisions={row[0]: row[1] for row in await tx.db.execute(decisions)},
    )
