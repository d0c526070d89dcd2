"""What a person decides about a submission or a worker."""

from typing import Literal

from sqlalchemy import select

from paragate.errors import ConflictError
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import Note, RequesterInput
from paragate.services.core.lookup import verified_submission, worker_named
from paragate.services.payments.decisions import (
    propose,
    record_decision,
    record_verdict,
    refuse_if_final,
)
from paragate.services.payments.events import RETURN_REQUESTED, announce_submission
from paragate.services.reputation.standing import ensure_worker, repair, rerate
from paragate.store.evidence import evidence_of_submission
from paragate.store.tables import Appeal, Proposal, Submission, Worker
from paragate_workers.evidence import Review
from paragate_workers.weighing import patterns_in
from paragate_workers.wording import quoted

_ACCEPTED = "A reviewer accepted this work."
_NOT_RECEIVED = "No work has reached the requester for this submission."
_HELD = "A reviewer is holding this work for a closer look."


class Ruling(RequesterInput):
    decision: Literal["pay", "hold", "reject"]
    verdict: Review | None = None
    note: Note = ""


class Marking(RequesterInput):
    action: Literal["block", "trust", "unmark", "clear"]
    note: Note = ""


async def review_submission(
    backend: Backend, project_id: str, external_id: str, ruling: Ruling, actor: str
) -> None:
    async with backend.write() as tx:
        await rule(tx, await verified_submission(tx, project_id, external_id), ruling, actor)


async def rule(tx: Transaction, submission: Submission, ruling: Ruling, actor: str) -> None:
    verdict = ruling.verdict
    if ruling.decision == "pay" and "verdict" not in ruling.model_fields_set:
        verdict = "honest"
    if ruling.decision == submission.decision != "hold" and verdict:
        # The money stays where it went, but the verdict on the work still counts.
        audit(tx, actor, f"verdict_{verdict}", note=ruling.note, submission=submission)
        await record_verdict(tx, submission, verdict, actor)
    if ruling.decision == submission.decision != "hold":
        return
    refuse_if_final(submission)
    reasons = [_ACCEPTED] if ruling.decision == "pay" else submission.reasons or [_HELD]
    if ruling.decision == "reject":
        reasons = await _grounds_for_rejection(tx, submission)
    reasons = list(dict.fromkeys(filter(None, [*reasons, ruling.note])))
    await propose(
        tx, submission, ruling.decision, reasons, by="reviewer", actor=actor, verdict=verdict
    )


async def undo_review(backend: Backend, project_id: str, external_id: str, actor: str) -> None:
    async with backend.write() as tx:
        submission = await verified_submission(tx, project_id, external_id)
        refuse_if_final(submission)
        if not (proposal := await tx.db.get(Proposal, submission.id)):
            raise ConflictError("No decision on this submission is waiting in its grace period.")
        await tx.db.delete(proposal)
        upheld = select(Appeal).filter_by(submission_id=submission.id, outcome="upheld")
        for appeal in await tx.db.scalars(upheld):
            appeal.outcome, appeal.answer, appeal.resolved_at = "open", None, None
        audit(tx, actor, "undo", note=proposal.decision, submission=submission)


async def ask_for_return(backend: Backend, project_id: str, external_id: str, actor: str) -> None:
    async with backend.write() as tx:
        await request_return(tx, await verified_submission(tx, project_id, external_id), actor)


async def request_return(tx: Transaction, submission: Submission, actor: str) -> None:
    """Ask the worker to withdraw, which costs them less than a rejection."""
    refuse_if_final(submission)
    if submission.decision == "pending":  # or the policy might pay it next; a hold has an appeal
        reason = _HELD if submission.submitted_at else _NOT_RECEIVED
        await record_decision(tx, submission, "hold", [reason], by="reviewer")
    if not submission.return_requested:
        submission.return_requested = True
        audit(tx, actor, "request_return", submission=submission)
        await announce_submission(tx, submission, RETURN_REQUESTED)


async def mark_worker(backend: Backend, external_id: str, marking: Marking, actor: str) -> None:
    async with backend.write() as tx:
        # A worker can be blocked or trusted before their first task.
        find = ensure_worker if marking.action in ("block", "trust") else worker_named
        await mark(tx, await find(tx, external_id), marking, actor)


async def mark(tx: Transaction, worker: Worker, marking: Marking, actor: str) -> None:
    audit(tx, actor, marking.action, note=marking.note, worker_id=worker.id)
    worker.mark_until = None
    if marking.action == "block":
        worker.mark = "blocked"
        await rerate(tx, worker)
        return
    worker.mark = "trusted" if marking.action == "trust" else None
    if marking.action == "clear":
        worker.cleared_at = tx.now
    await repair(tx, worker)


async def _grounds_for_rejection(tx: Transaction, submission: Submission) -> list[str]:
    own = await evidence_of_submission(tx.db, submission.id)
    grounds = [
        f"For {quoted(evidence.prompt)}: {' '.join(one.message for one in findings[:3])}"
        for evidence in sorted(own, key=lambda evidence: -evidence.cheating)
        # Advice on spelling is beside the point where there is a pattern.
        if (findings := patterns_in(evidence) or evidence.findings)
    ][:5]
    if submission.missing_sets:
        grounds.append(f"{submission.missing_sets} of the task's prompts were left unanswered.")
    if not grounds:
        raise ConflictError(
            "A rejection needs a finding in this very submission, and it has none."
            " Pay it, hold it, or ask the worker to return it."
        )
    return grounds
