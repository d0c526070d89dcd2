"""Judge stored texts again as their project collects more. It changes what is kept, never pay."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Row, bindparam, select

from paragate.checks.intents.chances import Fit
from paragate.errors import UnavailableError
from paragate.services.assessment.earlier_sets import WRITTEN, written_set
from paragate.services.assessment.leases import LEASE
from paragate.services.assessment.model_client import FitCall, ModelClient
from paragate.services.core.backend import Backend, Transaction
from paragate.services.intents.lessons import submissions_after
from paragate.services.intents.stored_fits import fitted_columns
from paragate.store.statements import changing, for_each_row, locked
from paragate.store.tables import ProjectPrompt, Refit, StoredSet, Submission
from paragate_workers.filters import SURE

_SUBMISSIONS_A_TURN = 30
_RETRY_AFTER = timedelta(seconds=3)
# A project rests this many times as long as its last pass took, so a large one costs no more.
_REST, _LONGEST_REST = 4, timedelta(minutes=30)
_SCORE_WORTH_STORING = 0.02

_RESULTS = select(
    *(StoredSet.id, StoredSet.submission_id),
    *(StoredSet.before_fit, StoredSet.text_results, StoredSet.findings),
).where(StoredSet.before_fit.is_not(None))
_WITH_TEXTS = (
    _RESULTS.add_columns(StoredSet.worker_id, *WRITTEN)
    .join_from(StoredSet, ProjectPrompt)
    .join(Submission, Submission.id == StoredSet.submission_id)
)
_STORE = changing(StoredSet).filter_by(id=bindparam("set"))

_Fits = Mapping[int, Sequence[Fit]]  # by the set's id


async def refit_next(backend: Backend, models: ModelClient) -> bool:
    """One turn of one project's pass. A turn that is taken twice does no harm."""
    if not (refit := await _lease(backend)):
        return False
    async with backend.read() as tx:
        ids = await submissions_after(
            tx.db, refit.project_id, refit.after or 0, _SUBMISSIONS_A_TURN
        )
        rows = (await tx.db.execute(_WITH_TEXTS.where(StoredSet.submission_id.in_(ids)))).all()
    sets = [written_set(row, row.worker_id) for row in rows]
    call = FitCall(project_id=refit.project_id, sets=sets, version=refit.applying)
    try:
        answer = await models.fits(call) if sets else []
    except UnavailableError:  # they are away, or still learning
        async with backend.write() as tx:
            await _move_on(tx, refit, refit.after, _RETRY_AFTER)
        return False
    fits = {row.id: own for row, own in zip(rows, answer, strict=True)}
    changed = {row.submission_id for row in rows if _changes(row, fits)}
    async with backend.write() as tx:
        await _store(tx, sorted(changed), fits)
        if len(ids) == _SUBMISSIONS_A_TURN:
            await _move_on(tx, refit, ids[-1], timedelta(0))
        else:
            await _move_on(tx, refit, None, min(_REST * (tx.now - refit.began_at), _LONGEST_REST))
    return True


async def _lease(backend: Backend) -> Refit | None:
    is_behind = Refit.after.is_not(None) | (Refit.applying < Refit.version)
    due = select(Refit).where(is_behind, Refit.due_at <= backend.clock())
    first = due.order_by(Refit.due_at).limit(1)
    async with backend.read() as tx:
        if not await tx.db.scalar(first):
            return None
    async with backend.write() as tx:
        if refit := await tx.db.scalar(locked(first, Refit, skip_busy=True)):
            if refit.after is None:
                refit.applying, refit.after, refit.began_at = refit.version, 0, tx.now
            refit.due_at = tx.now + LEASE
        return refit


async def _move_on(tx: Transaction, leased: Refit, after: int | None, rest: timedelta) -> None:
    still_ours = changing(Refit).filter_by(project_id=leased.project_id, due_at=leased.due_at)
    await tx.db.execute(still_ours.values(after=after, due_at=tx.now + rest))


async def _store(tx: Transaction, submissions: Sequence[int], fits: _Fits) -> None:
    if not submissions:
        return
    named = Submission.id.in_(submissions)
    in_order = select(Submission.id).where(named).order_by(Submission.id)
    await tx.db.execute(locked(in_order, Submission))
    # Read again under the lock: a set may have been assessed anew meanwhile.
    rows = await tx.db.execute(_RESULTS.where(StoredSet.submission_id.in_(submissions)))
    changes = [new | {"set": row.id} for row in rows if (new := _changes(row, fits))]
    await for_each_row(tx.db, _STORE, changes)
    await tx.db.execute(changing(Submission).where(named).values(recount=True))


def _changes(row: Row[*tuple[Any, ...]], fits: _Fits) -> dict[str, Any] | None:
    """The set's new columns, unless only its scores have moved, and those by little."""
    if row.id not in fits:
        return None
    new = fitted_columns(row.before_fit, row.findings, fits[row.id])
    scores = (
        (one["scores"]["incorrect"], other["scores"]["incorrect"])
        for one, other in zip(row.text_results, new["text_results"], strict=True)
    )
    has_moved = any(
        abs(a - b) >= _SCORE_WORTH_STORING or (a < SURE) != (b < SURE) for a, b in scores
    )
    return new if has_moved or new["findings"] != row.findings else None
