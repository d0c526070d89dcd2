"""Apply the policy to submissions whose settle window has ended."""

from sqlalchemy import bindparam, exists, select
from sqlalchemy.orm import aliased

from paragate.services.assessment.assess import ATTEMPTS_BEFORE_ALERT
from paragate.services.core.alerts import raise_alert
from paragate.services.core.backend import Backend, Transaction
from paragate.services.payments.decisions import propose, record_decision
from paragate.services.payments.events import BREAKER_TRIPPED, announce
from paragate.services.projects.options import options_of
from paragate.services.reputation.standing import mark_of, rerate
from paragate.store.evidence import evidence_of_submission
from paragate.store.tables import Project, ProjectPrompt, Proposal, StoredSet, Submission, Worker
from paragate_workers.breaker import BREAKER_WINDOW, breaker_trips
from paragate_workers.policy import Decision, decide

_UNCONFIRMED = "It answers a prompt that the requester has yet to confirm."
_PAUSED = "Automatic decisions are paused until the requester has looked at this project."
_BREAKER_ALERT = (
    "The rate of automatic holds jumped, so they are paused and that work stays pending."
    " Check the prompts and the recent holds, then reset the breaker."
)


_OTHER = aliased(Submission)
_EVIDENCE_ON_ITS_WAY = exists().where(
    _OTHER.worker_id == Submission.worker_id,
    _OTHER.assess_at.is_not(None),
    _OTHER.submitted_at <= Submission.settles_at,
    _OTHER.assess_attempts < ATTEMPTS_BEFORE_ALERT,
)
_REVIEWED = exists().where(Proposal.submission_id == Submission.id)
_DUE = (
    select(Submission)
    .where(Submission.awaits_policy.is_(True), Submission.settles_at <= bindparam("now"))
    .where(Submission.assess_at.is_(None), ~_EVIDENCE_ON_ITS_WAY, ~_REVIEWED)
    .where(Submission.importing.is_(False))
    .order_by(Submission.settles_at, Submission.id)
    .limit(10)
)
_ON_UNCONFIRMED_PROMPT = (
    select(StoredSet.id)
    .join(ProjectPrompt)
    .where(StoredSet.submission_id == bindparam("submission"), ProjectPrompt.confirmed.is_(False))
    .limit(1)
)


async def settle_due(backend: Backend) -> bool:
    async with backend.read() as tx:
        if not await tx.db.scalar(_DUE, {"now": tx.now}):
            return False
    async with backend.write() as tx:
        for submission in (await tx.db.scalars(_DUE, {"now": tx.now})).all():
            project = await tx.db.get_one(Project, submission.project_id)
            await _settle(tx, project, submission)
    return True


async def _settle(tx: Transaction, project: Project, submission: Submission) -> None:
    worker = await tx.db.get_one(Worker, submission.worker_id)
    own = await evidence_of_submission(tx.db, submission.id, confirmed_only=True)
    verdict = decide(
        options_of(project).policy,
        own=own,
        reputation=await rerate(tx, worker),
        missing_sets=submission.missing_sets,
        mark=mark_of(tx, worker),
    )
    # The other sets can still earn a hold: a made-up prompt is no way around one.
    unconfirmed = await tx.db.scalar(_ON_UNCONFIRMED_PROMPT, {"submission": submission.id})
    submission.awaits_policy = False
    if unconfirmed and (not own or verdict.decision == "pay"):
        if submission.decision == "pending":
            submission.reasons = [_UNCONFIRMED]
        return
    submission.would_have = verdict.would_have
    decision: Decision = "pay" if verdict.decision == "pay" else "hold"
    first_look = submission.decision == "pending"
    # The breaker doubts the detector, so it ignores holds that the requester ordered.
    if first_look and not submission.paused_by_breaker and mark_of(tx, worker) != "blocked":
        if decision == "hold" and await _breaker_is_open(tx, project, submission):
            submission.paused_by_breaker, submission.reasons = True, [_PAUSED]
            return
        submission.first_decision, submission.first_decided_at = decision, tx.now
    await record_decision(tx, submission, decision, verdict.reasons, by="policy")
    if first_look and verdict.decision == "reject":  # a second look can only release
        await propose(tx, submission, "reject", verdict.reasons, by="policy", actor="policy")


async def _breaker_is_open(tx: Transaction, project: Project, to_hold: Submission) -> bool:
    if not options_of(project).breaker:
        return False
    if project.breaker_tripped_at:
        return True
    latest = (
        select(Submission.first_decision, Submission.claimed_worker)
        .where(Submission.project_id == project.id)
        .where(Submission.first_decided_at >= (project.breaker_reset_at or project.created_at))
        .order_by(Submission.first_decided_at.desc(), Submission.id.desc())
        .limit(BREAKER_WINDOW - 1)
    )
    decided = [*reversed((await tx.db.execute(latest)).all()), ("hold", to_hold.claimed_worker)]
    if not breaker_trips([one[0] == "hold" for one in decided], [one[1] for one in decided]):
        return False
    project.breaker_tripped_at = tx.now
    await raise_alert(tx, project.id, "breaker", _BREAKER_ALERT)
    announce(tx, project, BREAKER_TRIPPED, {"message": _BREAKER_ALERT})
    return True
