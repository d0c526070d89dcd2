"""The sets of one worker, or on one prompt."""

from dataclasses import dataclass

from pydantic import Field
from sqlalchemy import ColumnElement, select, tuple_

from paragate.services.core.backend import Transaction
from paragate.services.insight.submission_views import (
    SetView,
    SubmissionSummary,
    set_views,
    summarise,
)
from paragate.store.evidence import NEWEST_FIRST
from paragate.store.paging import Page, PageQuery
from paragate.store.tables import StoredSet, Submission


class SetQuery(PageQuery):
    limit: int = Field(default=20, ge=1, le=1000)
    doubtful: bool = Field(default=False, description="Only sets that the model takes for cheated.")
    pasted: bool = Field(default=False, description="Only sets that are mostly pasted.")


@dataclass(frozen=True, kw_only=True)
class SetInContext:
    set: SetView
    submission: SubmissionSummary


async def list_sets(
    tx: Transaction, whose: ColumnElement[bool], query: SetQuery
) -> Page[SetInContext]:
    """Newest first."""
    rows = select(StoredSet.id, StoredSet.submission_id).where(whose).order_by(*NEWEST_FIRST)
    if query.doubtful:
        rows = rows.where(StoredSet.cheating >= 0.5)
    if query.pasted:
        rows = rows.where(StoredSet.mostly_pasted.is_not(None))
    if query.before is not None:
        last = await tx.db.get(StoredSet, query.before)
        place = tuple_(StoredSet.submitted_at, StoredSet.id)
        rows = rows.where(
            place < (last.submitted_at, last.id) if last else StoredSet.id < query.before
        )
    found = (await tx.db.execute(rows.limit(query.limit + 1))).all()
    shown = {row.id: row.submission_id for row in found[: query.limit]}
    sets = {one.id: one for one in await set_views(tx, StoredSet.id.in_(shown))}
    theirs = await tx.db.scalars(select(Submission).where(Submission.id.in_(shown.values())))
    submissions = {one.id: one for one in await summarise(tx, theirs.all())}
    return Page(
        items=[
            SetInContext(set=sets[set_id], submission=submissions[submission_id])
            for set_id, submission_id in shown.items()
            if set_id in sets and submission_id in submissions  # not erased meanwhile
        ],
        next=found[query.limit - 1][0] if len(found) > query.limit else None,
    )
