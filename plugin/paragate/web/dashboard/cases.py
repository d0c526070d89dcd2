"""All that a reviewer is shown of one submission, or of one appeal against a refusal."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from paragate.services.core.backend import Transaction
from paragate.services.core.lookup import worker_named
from paragate.services.insight.record_views import (
    AlertQuery,
    AlertView,
    AppealQuery,
    AppealView,
    list_alerts,
    list_appeals,
)
from paragate.services.insight.set_lists import SetQuery, list_sets
from paragate.services.insight.submission_views import (
    SetView,
    SubmissionDetail,
    SubmissionSummary,
    submission_detail,
    summarise,
)
from paragate.services.insight.worker_views import WorkerDetail, worker_detail
from paragate.services.payments.repeats import repeats_in
from paragate.store.tables import Project, StoredSet, Submission

_SETS_BEHIND_A_REFUSAL = 10


@dataclass(frozen=True, kw_only=True)
class Case:
    submission: SubmissionDetail | None
    sets: list[SetView]
    worker: WorkerDetail | None  # None while unverified
    appeal: AppealView | None
    alerts: list[AlertView]
    originals: Sequence[SubmissionSummary] = ()  # the submissions that it repeats


async def load_case(
    tx: Transaction, project: Project, *, submission_id: int | None, appeal_id: int | None = None
) -> Case | None:
    """None if this project has no such thing: it may just have been erased."""
    if submission_id is not None:
        found = await tx.db.get(Submission, submission_id)
        return await _of_submission(tx, found) if found and found.project_id == project.id else None
    if appeal_id is None:
        return None
    appeals = await list_appeals(tx, AppealQuery(project=project.id, id=appeal_id))
    if not appeals.items:
        return None
    worker = await worker_named(tx, str(appeals.items[0].worker))
    latest = SetQuery(limit=_SETS_BEHIND_A_REFUSAL)
    sets = await list_sets(tx, StoredSet.worker_id == worker.id, latest)
    return Case(
        submission=None,
        sets=[one.set for one in sets.items],
        worker=await worker_detail(tx, worker),
        appeal=appeals.items[0],
        alerts=[],
    )


async def _of_submission(tx: Transaction, submission: Submission) -> Case:
    detail = await submission_detail(tx, submission)
    worker = await worker_named(tx, str(detail.worker)) if detail.verified else None
    appeals = await list_appeals(tx, AppealQuery(submission_id=submission.id))
    repeats = (await repeats_in(tx, [submission]))[submission.id]
    ids = {key for one in repeats for key in one.originals}
    originals = select(Submission).where(Submission.id.in_(ids)).order_by(Submission.id)
    return Case(
        originals=await summarise(tx, (await tx.db.scalars(originals)).all()),
        submission=detail,
        sets=detail.sets,
        worker=await worker_detail(tx, worker) if worker else None,
        appeal=next(iter(appeals.items), None),
        alerts=(await list_alerts(tx, AlertQuery(submission_id=submission.id))).items,
    )
