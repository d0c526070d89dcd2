"""Apply the policy to submissions that nothing stands in the way of."""

from collections.abc import Sequence

from sqlalchemy import select

from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.turns import take_turn
from paragate.services.payments import lifecycle
from paragate.services.payments.breaker import Breaker
from paragate.services.payments.facts import StoredFacts, facts_about
from paragate.services.payments.grace import decide_after_grace
from paragate.services.payments.lifecycle import Upcoming
from paragate.services.payments.obstacles import NOW, OBSTACLE
from paragate.services.projects.options import options_of
from paragate.services.reputation.standing import note_reputation
from paragate.store.tables import Project, Submission
from paragate.store.tables.work import State
from paragate_workers.policy import Decision, decide

# An index finds the rows by their time; the obstacles are then tried on those alone.
_READY = (Submission.settles_at <= NOW, OBSTACLE.is_(None))
_DUE = select(Submission).where(*_READY).order_by(Submission.settles_at, Submission.id)
_PROJECTS_WITH_DUE = {
    state: select(Project.id).where(
        select(Submission.id)
        .where(Submission.project_id == Project.id, Submission.state == state, *_READY)
        .limit(1)
        .scalar_subquery()
        .is_not(None)
    )
    for state in lifecycle.AWAITS_POLICY
}


async def settle_due(backend: Backend, states: Sequence[State] = lifecycle.AWAITS_POLICY) -> bool:
    """One turn for each project and state, so that a long queue delays no other."""
    async with backend.read() as tx:
        queues = [
            _DUE.filter_by(project_id=project_id, state=state).params(now=tx.now)
            for state in states
            for project_id in await tx.db.scalars(_PROJECTS_WITH_DUE[state], {"now": tx.now})
        ]
    return any([await take_turn(backend, "settle", queue, _settle_all) for queue in queues])


async def settle_now(tx: Transaction, submission: Submission) -> None:
    """If it is due, for a reviewer who is waiting to see what their labels lead to."""
    due = _DUE.filter_by(id=submission.id, state="reopened").params(now=tx.now)
    if await tx.db.scalar(due.execution_options(populate_existing=True)):
        await _settle_all(tx, [submission])


async def _settle_all(tx: Transaction, submissions: Sequence[Submission]) -> None:
    project = await tx.project(submissions[0].project_id)
    breaker = Breaker(tx, project)
    for submission, known in zip(submissions, await facts_about(tx, submissions), strict=True):
        await _settle(tx, project, breaker, submission, known)


async def _settle(
    tx: Transaction, project: Project, breaker: Breaker, submission: Submission, known: StoredFacts
) -> None:
    assert known.worker
    note_reputation(tx, known.worker, known.facts.reputation)
    verdict = decide(options_of(project).policy, known.facts)
    # The other sets can still earn a hold: a made-up prompt is no way around one.
    if known.has_unconfirmed_prompt and (not known.facts.own or verdict.decision == "pay"):
        lifecycle.await_prompts(tx, submission)
        return
    decision: Decision = "pay" if verdict.decision == "pay" else "hold"
    is_first_look = submission.decision == "pending"
    # The breaker doubts the detector, so it ignores holds that the requester ordered.
    if is_first_look and not submission.first_decision and known.facts.mark != "blocked":
        if not await breaker.allows(decision, submission.claimed_worker):
            lifecycle.pause(tx, submission)
            return
        lifecycle.note_first_decision(tx, submission, decision)
    lifecycle.foresee(tx, submission, verdict.would_have)
    if not is_first_look and decision == "pay" and (reviewer := submission.reopened_by):
        lifecycle.decide(tx, submission, "hold", submission.reasons, by="policy")
        release = Upcoming(decision="pay", reasons=verdict.reasons, by="policy", actor=reviewer)
        await decide_after_grace(tx, submission, release)
        return
    lifecycle.decide(tx, submission, decision, verdict.reasons, by="policy")
    if is_first_look and verdict.decision == "reject":  # a second look can only release
        rejection = Upcoming(
            decision="reject", reasons=verdict.reasons, by="policy", actor="policy"
        )
        await decide_after_grace(tx, submission, rejection)
