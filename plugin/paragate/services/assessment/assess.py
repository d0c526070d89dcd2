"""Lease submitted work to the assess job, and store what the models found."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta

from sqlalchemy import bindparam, exists, select, update
from sqlalchemy.orm import aliased

from paragate.checks.results import SetAssessment
from paragate.services.assessment.earlier_sets import earlier_than, written_set
from paragate.services.assessment.model_client import AssessCall
from paragate.services.assessment.model_versions import correction_for
from paragate.services.core.alerts import clear_alert, raise_alert
from paragate.services.core.backend import Backend, Transaction
from paragate.services.intake.dealing import count_deals
from paragate.services.projects.options import options_of
from paragate.services.reputation.blame import recheck_prompt
from paragate.services.reputation.standing import rerate
from paragate.store.evidence import evidence_of_submission
from paragate.store.tables import Project, ProjectPrompt, StoredSet, Submission, Worker
from paragate_workers.policy import decide
from paragate_workers.reputation import reputation_of

LEASE = timedelta(seconds=45)
ATTEMPTS_BEFORE_ALERT = 3
_RETRY_FAILED_AFTER = timedelta(hours=1)
_BATCH_SETS = 16  # deep hints wait for a batch, so it stays short
_FAILED = "The models fail on this submission, so it stays pending. A reviewer can decide it."

_OTHER = aliased(Submission)
_HISTORY_IS_WITH_ANOTHER_JOB = exists().where(
    _OTHER.worker_id == Submission.worker_id,
    _OTHER.assess_at > bindparam("now"),
    _OTHER.assess_attempts < ATTEMPTS_BEFORE_ALERT,
)
_WAITING = (
    select(Submission)
    .where(Submission.assess_at <= bindparam("now"), ~_HISTORY_IS_WITH_ANOTHER_JOB)
    .order_by(Submission.submitted_at, Submission.id)
    .limit(_BATCH_SETS)
)
_SETS_OF_SUBMISSION = (
    select(StoredSet, ProjectPrompt.text)
    .join(ProjectPrompt)
    .where(StoredSet.submission_id == bindparam("submission"))
    .order_by(StoredSet.id)
)


@dataclass(frozen=True, kw_only=True)
class Batch:
    workers: dict[int, int | None]  # by submission id, as verified when it was leased
    set_ids: list[int]
    call: AssessCall


async def has_unassessed(backend: Backend) -> bool:
    async with backend.read() as tx:
        return await tx.db.scalar(_WAITING, {"now": tx.now}) is not None


async def lease_batch(backend: Backend) -> Batch | None:
    async with backend.write() as tx:
        leased: list[Submission] = []
        sets: list[tuple[StoredSet, str, int | None]] = []
        for submission in (await tx.db.scalars(_WAITING, {"now": tx.now})).all():
            own = await tx.db.execute(_SETS_OF_SUBMISSION, {"submission": submission.id})
            rows = [(stored, text, submission.worker_id) for stored, text in own]
            if leased and not _share_context(leased[-1], sets[-1][0], submission, rows[0][0]):
                break
            leased.append(submission)
            sets += rows
            if len(sets) >= _BATCH_SETS:
                break
        for submission in leased:
            submission.assess_at = tx.now + LEASE
            submission.assess_attempts += 1
    if not leased:
        return None
    async with backend.read() as tx:
        earlier = await earlier_than(tx, sets)
        language = options_of(await tx.db.get_one(Project, leased[0].project_id)).language
        correction = await correction_for(tx, language)
    return Batch(
        workers={submission.id: submission.worker_id for submission in leased},
        set_ids=[stored.id for stored, _, _ in sets],
        call=AssessCall(
            language=language,
            sets=[written_set(*row) for row in sets],
            earlier=earlier,
            correction=correction,
        ),
    )


async def extend_lease(backend: Backend, batch: Batch) -> None:
    async with backend.write() as tx:
        leased = (Submission.id.in_(batch.workers), Submission.assess_at.is_not(None))
        await tx.db.execute(update(Submission).where(*leased).values(assess_at=tx.now + LEASE))


async def store_failure(backend: Backend, batch: Batch) -> None:
    async with backend.write() as tx:
        for submission in await _still_leased(tx, batch):
            submission.assess_at = tx.now
            if submission.assess_attempts >= ATTEMPTS_BEFORE_ALERT:
                submission.assess_at += _RETRY_FAILED_AFTER
                await raise_alert(tx, submission.project_id, "not_assessed", _FAILED, submission)


async def store_assessments(
    backend: Backend, batch: Batch, assessments: Sequence[SetAssessment]
) -> None:
    """Findings, model version and reputation commit together."""
    results = dict(zip(batch.set_ids, assessments, strict=True))
    async with backend.write() as tx:
        submissions = {one.id: one for one in await _still_leased(tx, batch)}
        sets = (await tx.db.scalars(select(StoredSet).where(StoredSet.id.in_(results)))).all()
        sets = [stored for stored in sets if stored.submission_id in submissions]
        for stored in sets:
            _store(stored, results[stored.id], submissions[stored.submission_id].worker_id)
        for submission in submissions.values():
            await _mark_assessed(tx, submission)
        verified = [stored for stored in sets if stored.worker_id]
        workers = select(Worker).where(Worker.id.in_({one.worker_id for one in verified}))
        for worker in (await tx.db.scalars(workers)).all():
            await rerate(tx, worker)
        answered = ProjectPrompt.id.in_({one.prompt_id for one in verified})
        for prompt in (await tx.db.scalars(select(ProjectPrompt).where(answered))).all():
            await recheck_prompt(tx, prompt)


def _share_context(
    previous: Submission, last: StoredSet, following: Submission, first: StoredSet
) -> bool:
    """A batch is an unbroken run of one project's sets. A retry goes alone: it may be the cause."""
    return (
        previous.project_id == following.project_id
        and first.id == last.id + 1
        and previous.assess_attempts == following.assess_attempts == 0
    )


async def _still_leased(tx: Transaction, batch: Batch) -> list[Submission]:
    """Leaves out what another job finished, or was verified, replaced or erased meanwhile."""
    leased = (Submission.id.in_(batch.workers), Submission.assess_at.is_not(None))
    newer = (StoredSet.submission_id.in_(batch.workers), StoredSet.id.not_in(batch.set_ids))
    replaced = set(await tx.db.scalars(select(StoredSet.submission_id).where(*newer)))
    submissions = []
    for submission in await tx.db.scalars(select(Submission).where(*leased)):
        if submission.worker_id == batch.workers[submission.id] and submission.id not in replaced:
            submissions.append(submission)
        else:
            submission.assess_at, submission.assess_attempts = tx.now, 0
    return submissions


def _store(stored: StoredSet, result: SetAssessment, worker_id: int | None) -> None:
    stored.worker_id = worker_id
    stored.cheating = result.cheating
    stored.text_results = [asdict(text) for text in result.texts]
    stored.findings = [asdict(finding) for finding in result.findings]
    stored.ratings = [asdict(one) for one in result.ratings]
    stored.summary = list(result.summary)
    stored.model_version = result.model_version


async def _mark_assessed(tx: Transaction, submission: Submission) -> None:
    if submission.assess_attempts > ATTEMPTS_BEFORE_ALERT:
        await clear_alert(tx, submission.project_id, "not_assessed", submission)
    submission.assess_at, submission.assess_attempts = None, 0
    if submission.worker_id:
        submission.awaits_policy |= submission.decision == "pending"
        return
    own = await evidence_of_submission(tx.db, submission.id)
    options = options_of(await tx.db.get_one(Project, submission.project_id))
    verdict = decide(
        options.policy,
        own=own,
        reputation=reputation_of(own, now=tx.now),
        missing_sets=submission.missing_sets,
    )
    submission.would_have = verdict.would_have or verdict.decision
    # It may never be decided, and anyone can send it, so only good work keeps its prompts.
    if submission.would_have != "pay" or options.prolific_study:
        await count_deals(tx, submission.id, counted=False)
