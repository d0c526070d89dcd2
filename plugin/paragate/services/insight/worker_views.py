"""Workers as a requester reads them."""

from dataclasses import dataclass
from datetime import datetime
from math import ceil
from typing import Any, Literal

from pydantic import Field
from sqlalchemy import exists, func, select

from paragate.services.core.backend import Transaction
from paragate.services.core.fields import Id
from paragate.services.reputation.standing import current_reputation, mark_of
from paragate.store.evidence import evidence_of_worker
from paragate.store.paging import Page, SortedQuery, sorted_by, unindexed
from paragate.store.tables import StoredSet, Submission, Worker
from paragate_workers.reputation import EVIDENCE_WINDOW, Mark, Standing, reputation_of

_HISTORY_POINTS = 34
_ORDERS = {
    "newest": (Worker.id, True),
    "lowest_reputation": (Worker.reputation, False),
    "highest_reputation": (Worker.reputation, True),
    "most_sets": (Worker.sets, True),
    "most_errors": (Worker.error_rate, True),
    "most_held": (Worker.held, True),
}


class WorkerQuery(SortedQuery):
    project: Id | None = Field(default=None, description="Only those who came to this project.")
    search: Id | None = Field(default=None, description="A part of the worker's id.")
    standing: Standing | None = None
    pasted: bool | None = Field(default=None, description="Whether any set is mostly pasted.")
    sort: Literal[
        "newest", "lowest_reputation", "highest_reputation", "most_sets", "most_errors", "most_held"
    ] = "newest"


@dataclass(frozen=True, kw_only=True)
class WorkerSummary:
    """Every number is across all projects."""

    worker: str
    reputation: float
    standing: str
    mark: Mark | None
    sets: int
    paraphrases: int
    error_rate: float
    held: int
    pasted_sets: int


@dataclass(frozen=True, kw_only=True)
class WorkerDetail(WorkerSummary):
    low: float
    high: float
    reasons: list[str]
    decisions: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class PastReputation:
    at: datetime
    reputation: float
    low: float
    high: float
    standing: str


async def list_workers(tx: Transaction, query: WorkerQuery) -> Page[WorkerSummary]:
    rows = select(Worker)
    if query.project:
        came = (
            Submission.worker_id == Worker.id,
            unindexed(Submission.project_id) == query.project,
        )
        rows = rows.where(exists().where(*came))
    if query.search:
        rows = rows.where(Worker.external_id.icontains(query.search, autoescape=True))
    if query.standing:
        rows = rows.where(Worker.standing == query.standing)
    if query.pasted is not None:
        rows = rows.where(Worker.pasted_sets > 0 if query.pasted else Worker.pasted_sets == 0)
    value, descending = _ORDERS[query.sort]
    page = await sorted_by(tx.db, rows, value, Worker.id, query, descending=descending)
    return Page(items=[_summary(tx, row[0]) for row in page.items], next=page.next)


async def worker_detail(tx: Transaction, worker: Worker) -> WorkerDetail:
    reputation = await current_reputation(tx, worker)
    decisions = (
        select(Submission.decision, func.count())
        .where(Submission.worker_id == worker.id, Submission.submitted_at.is_not(None))
        .group_by(Submission.decision)
    )
    current: dict[str, Any] = {
        "reputation": reputation.value,
        "standing": reputation.standing,
        "sets": await tx.db.scalar(select(func.count()).where(StoredSet.worker_id == worker.id)),
    }
    return WorkerDetail(
        low=reputation.low,
        high=reputation.high,
        reasons=[*reputation.reasons, *reputation.why_untrusted],
        decisions={row[0]: row[1] for row in await tx.db.execute(decisions)},
        **vars(_summary(tx, worker)) | current,
    )


async def reputation_history(tx: Transaction, worker: Worker) -> list[PastReputation]:
    """After the latest sets, oldest first, replayed with every review so far and no mark."""
    record = await evidence_of_worker(tx.db, worker, 2 * EVIDENCE_WINDOW)
    shown = min(len(record), EVIDENCE_WINDOW)
    history = []
    for end in range(len(record), len(record) - shown, -max(1, ceil(shown / _HISTORY_POINTS))):
        at = record[end - 1].at
        then = reputation_of(record[:end], now=at)
        history.append(
            PastReputation(
                at=at, reputation=then.value, low=then.low, high=then.high, standing=then.standing
            )
        )
    return history[::-1]


def _summary(tx: Transaction, worker: Worker) -> WorkerSummary:
    return WorkerSummary(
        worker=worker.external_id,
        reputation=worker.reputation,
        standing=worker.standing,
        mark=mark_of(tx, worker),
        sets=worker.sets,
        paraphrases=worker.paraphrases,
        error_rate=worker.error_rate,
        held=worker.held,
        pasted_sets=worker.pasted_sets,
    )
