"""Store what the models found for a lease, or that they failed."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import bindparam, select

from paragate.checks.intents.chances import Fit
from paragate.checks.results import SetAssessment
from paragate.services.assessment.leases import LEASE, Lease
from paragate.services.core.alerts import clear_alerts, raise_alert
from paragate.services.core.backend import Backend, Transaction, worker_lock
from paragate.services.intents.stored_fits import fitted_columns
from paragate.services.payments import lifecycle
from paragate.services.payments.facts import facts_about
from paragate.services.payments.obstacles import ATTEMPTS_BEFORE_ALERT
from paragate.services.payments.repeats import repeats_in
from paragate.services.projects.options import options_of
from paragate.services.reputation.blame import recheck_prompts
from paragate.services.reputation.standing import rerate
from paragate.store.statements import changing, for_each_row, locked, many
from paragate.store.tables import StoredSet, Submission, Worker
from paragate_workers.filters import Filter, share_incorrect
from paragate_workers.policy import decide
from paragate_workers.work import Accept

_RETRY_FAILED_AFTER = timedelta(hours=1)
_FAILED = "The models fail on this submission, so it stays pending. A reviewer can decide it."

_IDS = many("ids")
_LEASED = locked(
    select(Submission)
    .where(Submission.id.in_(_IDS), Submission.assess_at.is_not(None))
    .order_by(Submission.id),
    Submission,
)
_SETS = select(StoredSet.submission_id, StoredSet.id).where(StoredSet.submission_id.in_(_IDS))
_STORE = changing(StoredSet).filter_by(id=bindparam("set"))
_WORKERS = select(Worker).where(Worker.id.in_(_IDS))


async def extend_lease(backend: Backend, lease: Lease) -> None:
    async with backend.write() as tx:
        for submission in await tx.db.scalars(_LEASED, {"ids": list(lease.submissions)}):
            lifecycle.assess_again(submission, tx.now + LEASE)


async def store_failure(backend: Backend, lease: Lease) -> None:
    async with backend.write() as tx:
        for submission in await _still_leased(tx, lease):
            gives_up = submission.assess_attempts >= ATTEMPTS_BEFORE_ALERT
            lifecycle.assess_again(submission, tx.now + gives_up * _RETRY_FAILED_AFTER)
            if gives_up:
                raise_alert(tx, submission, "not_assessed", _FAILED)


async def store_assessments(
    backend: Backend,
    lease: Lease,
    assessments: Sequence[SetAssessment],
    fits: Mapping[int, Sequence[Fit]] | None = None,
) -> None:
    """Findings, model version and reputation commit together. `fits` are by set id."""
    names = {name for worker_id, name in lease.submissions.values() if worker_id}
    async with backend.write(*map(worker_lock, names)) as tx:
        submissions = {one.id: one for one in await _still_leased(tx, lease)}
        filters = {
            key: options_of(await tx.project(one.project_id)).text_filter
            for key, one in submissions.items()
        }
        rows = [
            _columns(result, row.accept, (fits or {}).get(row.id), filters[submission.id])
            | {"set": row.id, "worker_id": submission.worker_id}
            for row, result in zip(lease.sets, assessments, strict=True)
            if (submission := submissions.get(row.submission_id))
        ]
        await for_each_row(tx.db, _STORE, rows)
        for submission in submissions.values():
            if submission.assess_attempts > ATTEMPTS_BEFORE_ALERT:
                clear_alerts(tx, submission, "not_assessed")
            lifecycle.assessed(submission)
        repeats = await repeats_in(tx, list(submissions.values()))
        later = [one for found in repeats.values() for one in found if one.is_later]
        await for_each_row(tx.db, _STORE, [{"set": one.set_id, "is_repeat": True} for one in later])
        await _foresee(tx, [one for one in submissions.values() if not one.worker_id])
        workers = [one.worker_id for one in submissions.values() if one.worker_id]
        with tx.db.no_autoflush:  # the workers' rows are then written together
            for worker in (await tx.db.scalars(_WORKERS, {"ids": workers})).all():
                await rerate(tx, worker)
    if workers:
        await recheck_prompts(backend, {row.prompt_id for row in lease.sets})


async def _still_leased(tx: Transaction, lease: Lease) -> list[Submission]:
    """Leaves out what another job finished, or was verified, replaced or erased meanwhile."""
    named = {"ids": list(lease.submissions)}
    leased = (await tx.db.scalars(_LEASED, named)).all()
    then = {(row.submission_id, row.id) for row in lease.sets}
    now = {(key, set_id) for key, set_id in await tx.db.execute(_SETS, named)}
    replaced = {submission_id for submission_id, _ in then ^ now}
    unchanged = []
    for one in leased:
        if one.worker_id == lease.submissions[one.id][0] and one.id not in replaced:
            unchanged.append(one)
        else:
            lifecycle.assess_again(one, tx.now, afresh=True)
    return unchanged


def _columns(
    result: SetAssessment, accept: Accept, fits: Sequence[Fit] | None, text_filter: Filter
) -> dict[str, Any]:
    texts, findings = [*map(vars, result.texts)], [*map(vars, result.findings)]
    columns: dict[str, Any] = {
        "is_repeat": False,
        "cheating": result.cheating,
        "text_results": texts,
        "before_fit": texts if accept == "intent" else None,
        "findings": findings,
        "ratings": [vars(one) for one in result.ratings],
        "summary": list(result.summary),
        "model_version": result.model_version,
    } | (fitted_columns(texts, findings, fits) if fits else {})
    filtered = text_filter.apply(columns["text_results"], columns["findings"])
    return columns | {"incorrect": share_incorrect(text.labels for text in filtered)}


async def _foresee(tx: Transaction, unverified: Sequence[Submission]) -> None:
    if not unverified:
        return
    policy = options_of(await tx.project(unverified[0].project_id)).policy
    for submission, known in zip(unverified, await facts_about(tx, unverified), strict=True):
        verdict = decide(policy, known.facts)
        lifecycle.foresee(tx, submission, verdict.would_have or verdict.decision)
