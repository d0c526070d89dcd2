"""The one place where a submission's decision changes. Pay and reject are final."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import bindparam, delete, insert, literal, select

from paragate.errors import ConflictError
from paragate.services.core.alerts import clear_alerts
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.services.intake.dealing import count_deals
from paragate.services.payments.events import DECIDED, FINAL, announce_submission
from paragate.services.projects.options import options_of
from paragate.services.reputation.standing import repair, rerate
from paragate.store.columns import UtcTime
from paragate.store.statements import changing
from paragate.store.tables import (
    Delivery,
    Project,
    Proposal,
    SetReview,
    StoredSet,
    Submission,
    Worker,
)
from paragate_workers.evidence import Review
from paragate_workers.policy import Decision

_SUPERSEDE = (
    changing(Delivery)
    .where(Delivery.submission_id == bindparam("submission"))
    .where(Delivery.state.in_(("pending", "failed")))
    .values(state="superseded")
)
_ENDED_BY_A_FINAL_DECISION = ["deadline", "never_received", "not_assessed"]


def refuse_if_final(submission: Submission) -> None:
    if submission.decision in FINAL:
        raise ConflictError(f"The decision to {submission.decision} this submission is final.")


async def record_decision(
    tx: Transaction, submission: Submission, decision: Decision, reasons: Sequence[str], *, by: str
) -> None:
    """The decision and its outbox rows commit together."""
    refuse_if_final(submission)
    changed = decision != submission.decision
    submission.decision, submission.reasons = decision, list(reasons)
    submission.decided_by, submission.awaits_policy = by, False
    if changed:
        submission.decided_at = tx.now
    await tx.db.execute(delete(Proposal).where(Proposal.submission_id == submission.id))
    if not changed:
        return
    await count_deals(tx, submission.id, counted=decision == "pay")
    if decision in FINAL:
        await tx.db.execute(_SUPERSEDE, {"submission": submission.id})
        await clear_alerts(tx, submission.project_id, _ENDED_BY_A_FINAL_DECISION, submission)
    if by == "platform":  # it has happened already; telling anyone could pay it again
        submission.confirmed_at = tx.now
    else:
        await announce_submission(tx, submission, DECIDED)


async def propose(
    tx: Transaction,
    submission: Submission,
    decision: Decision,
    reasons: Sequence[str],
    *,
    by: str,
    actor: str,
    verdict: Review | None = None,
) -> None:
    """Nobody outside hears of it until the grace period ends, so it can be undone."""
    refuse_if_final(submission)
    grace = options_of(await tx.db.get_one(Project, submission.project_id)).grace_seconds
    proposal = await tx.db.merge(
        Proposal(
            submission_id=submission.id,
            decision=decision,
            reasons=list(reasons),
            verdict=verdict,
            decided_by=by,
            actor=actor,
            effective_at=tx.now + timedelta(seconds=grace),
        )
    )
    audit(tx, actor, decision, note=" ".join(reasons), submission=submission)
    if not grace:
        await _carry_out(tx, proposal)


async def carry_out_due_proposals(backend: Backend) -> bool:
    due = select(Proposal).where(Proposal.effective_at <= backend.clock()).limit(50)
    async with backend.read() as tx:
        if not await tx.db.scalar(due):
            return False
    async with backend.write() as tx:
        # One at a time: carrying one out may withdraw another.
        if proposal := await tx.db.scalar(due):
            await _carry_out(tx, proposal)
    return True


async def record_verdict(
    tx: Transaction, submission: Submission, verdict: Review, actor: str
) -> None:
    """A person's word on every set of the submission; the reputation is replayed with it."""
    sets = select(StoredSet.id, literal(verdict), literal(actor), literal(tx.now, UtcTime))
    await tx.db.execute(
        insert(SetReview).from_select(
            ["set_id", "verdict", "actor", "at"],
            sets.where(StoredSet.submission_id == submission.id),
        )
    )
    worker = await tx.db.get_one(Worker, submission.worker_id)
    await (repair if verdict == "honest" else rerate)(tx, worker)


async def _carry_out(tx: Transaction, proposal: Proposal) -> None:
    submission = await tx.db.get_one(Submission, proposal.submission_id)
    await record_decision(
        tx, submission, proposal.decision, proposal.reasons, by=proposal.decided_by
    )
    if proposal.verdict:
        await record_verdict(tx, submission, proposal.verdict, proposal.actor)
