"""What a person decides about a submission or a worker."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from pydantic import Field

from paragate.errors import ConflictError
from paragate.platforms.statuses import CLOSED
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction, worker_lock
from paragate.services.core.fields import Note, RequesterInput, RowId
from paragate.services.core.lookup import lock_submission, worker_named
from paragate.services.payments import lifecycle
from paragate.services.payments.events import FINAL
from paragate.services.payments.facts import facts_about
from paragate.services.payments.grace import decide_after_grace, record_verdict
from paragate.services.payments.lifecycle import SetVerdict, Upcoming
from paragate.services.reputation.standing import downgrade, ensure_worker, repair
from paragate.store.evidence import evidence_of_submissions
from paragate.store.tables import Submission, Worker
from paragate_workers.evidence import Evidence, Review
from paragate_workers.policy import Decision, shortfalls
from paragate_workers.weighing import patterns_in
from paragate_workers.wording import quoted

_ACCEPTED = "A reviewer accepted this work."
_NOT_RECEIVED = "No work has reached the requester for this submission."
_HELD = "A reviewer is holding this work for a closer look."
_FOUND_CHEATED = "A reviewer read these texts, and found no real attempt to paraphrase."
_UNVERIFIED = "Nobody has confirmed who sent this work, so it cannot be decided yet."
_STANDS = {"pending": "pending", "hold": "on hold", "pay": "to be paid", "reject": "rejected"}


class Seen(RequesterInput):
    revision: RowId | None = Field(
        default=None,
        description="The submission's `revision` when you looked at it. 409 if it has changed.",
    )


class Ruling(Seen):
    decision: Literal["pay", "hold", "reject"]
    verdict: Review | None = None
    note: Note = ""


class Marking(RequesterInput):
    action: Literal["block", "trust", "unmark", "clear"]
    note: Note = ""


@asynccontextmanager
async def reviewing(
    backend: Backend, submission_id: int, revision: int | None
) -> AsyncIterator[tuple[Transaction, Submission]]:
    """A person's action covers the state that they saw, and no other."""
    async with backend.write() as tx:
        submission = await lock_submission(tx, submission_id)
        check_unchanged(submission, revision)
        if not submission.worker_id:
            raise ConflictError(_UNVERIFIED)
        yield tx, submission


def check_unchanged(submission: Submission, revision: int | None) -> None:
    if revision not in (None, submission.revision):
        now = f"it is {_STANDS[submission.decision]}"
        if upcoming := lifecycle.upcoming_of(submission):
            now = f"{upcoming.actor} has decided to {upcoming.decision} it"
        raise ConflictError(f"This submission has changed since you looked: {now}. Look again.")


async def review_submission(
    backend: Backend, submission_id: int, ruling: Ruling, actor: str, *, once: bool = False
) -> int:
    """Returns its new revision, as the other actions do. `once` refuses to repeat a final one."""
    async with reviewing(backend, submission_id, ruling.revision) as (tx, submission):
        verdict: SetVerdict | None = ruling.verdict
        if ruling.decision == "pay" and "verdict" not in ruling.model_fields_set:
            verdict = "implied"
        is_closed = submission.state == "closed"
        if ruling.decision == submission.decision != "hold" and not is_closed:
            if once:
                _refuse_if_final(submission)
            if verdict:  # the money stays where it went, but the verdict on the work still counts
                action = "verdict_cheated" if verdict == "cheated" else "verdict_honest"
                audit(tx, actor, action, note=ruling.note, submission=submission)
                await record_verdict(tx, submission, verdict, actor)
        else:
            if ruling.decision != submission.decision:
                _refuse_if_final(submission)
            await rule(tx, submission, ruling.decision, verdict, ruling.note, actor)
    return submission.revision


async def rule(
    tx: Transaction,
    submission: Submission,
    decision: Decision,
    verdict: SetVerdict | None,
    note: str,
    actor: str,
) -> None:
    if (waiting := _anothers_upcoming(submission, actor)) and waiting.decision == decision:
        return
    _refuse_to_replace(waiting)
    reasons = [_ACCEPTED] if decision == "pay" else submission.reasons or [_HELD]
    if decision == "reject":
        reasons = await _grounds_for_rejection(tx, submission)
    reasons = list(dict.fromkeys(filter(None, [*reasons, note])))
    if submission.upcoming and decision != "pay":
        await lifecycle.withdraw_upcoming(tx, submission)
    upcoming = Upcoming(
        decision=decision, reasons=reasons, by="reviewer", actor=actor, verdict=verdict
    )
    await decide_after_grace(tx, submission, upcoming)


async def undo_review(backend: Backend, submission_id: int, seen: Seen, actor: str) -> int:
    async with reviewing(backend, submission_id, seen.revision) as (tx, submission):
        if not (upcoming := lifecycle.upcoming_of(submission)):
            _refuse_if_final(submission)
            raise ConflictError("No decision on this submission is waiting in its grace period.")
        await lifecycle.withdraw_upcoming(tx, submission)
        audit(tx, actor, "undo", note=upcoming.decision, submission=submission)
    return submission.revision


async def request_return(backend: Backend, submission_id: int, seen: Seen, actor: str) -> int:
    async with reviewing(backend, submission_id, seen.revision) as (tx, submission):
        _refuse_if_final(submission)
        if submission.platform_status in CLOSED:
            raise ConflictError(f"{lifecycle.listed_as(submission.platform_status)} It is closed.")
        _refuse_to_replace(_anothers_upcoming(submission, actor))
        if submission.upcoming:
            await lifecycle.withdraw_upcoming(tx, submission)
        # Held by a person, or the policy might pay it next. A hold has an appeal, too.
        reasons = submission.reasons or [_HELD if submission.submitted_at else _NOT_RECEIVED]
        lifecycle.decide(tx, submission, "hold", reasons, by="reviewer")
        if not submission.return_requested:
            lifecycle.request_return(tx, submission, actor)
    return submission.revision


async def mark_worker(backend: Backend, external_id: str, marking: Marking, actor: str) -> None:
    async with backend.write(worker_lock(external_id)) as tx:
        # A worker can be blocked or trusted before their first task.
        find = ensure_worker if marking.action in ("block", "trust") else worker_named
        await mark(tx, await find(tx, external_id), marking, actor)


async def mark(
    tx: Transaction, worker: Worker, marking: Marking, actor: str, *, with_grace: bool = False
) -> None:
    audit(tx, actor, marking.action, note=marking.note, worker_id=worker.id)
    worker.mark_until = None
    if marking.action == "block":
        worker.mark = "blocked"
        await downgrade(tx, worker, actor)
        return
    worker.mark = "trusted" if marking.action == "trust" else None
    if marking.action == "clear":
        worker.cleared_at = tx.now
    await repair(tx, worker, reviewer=actor if with_grace else None)


def _refuse_if_final(submission: Submission) -> None:
    if submission.decision in FINAL:
        raise ConflictError(f"The decision to {submission.decision} this submission is final.")


def _anothers_upcoming(submission: Submission, actor: str) -> Upcoming | None:
    upcoming = lifecycle.upcoming_of(submission)
    return upcoming if upcoming and upcoming.by == "reviewer" and upcoming.actor != actor else None


def _refuse_to_replace(waiting: Upcoming | None) -> None:
    if waiting:
        raise ConflictError(
            f"{waiting.actor} has decided to {waiting.decision} this submission. Undo that first."
        )


async def _grounds_for_rejection(tx: Transaction, submission: Submission) -> list[str]:
    own = (await evidence_of_submissions(tx.db, [submission.id]))[submission.id]
    worst_first = sorted((one.evidence for one in own), key=lambda one: -one.cheating)
    grounds = [
        f"For {quoted(evidence.prompt)}: {' '.join(faults)}"
        for evidence in worst_first
        if (faults := _faults_of(evidence))
    ][:5]
    grounds += shortfalls((await facts_about(tx, [submission]))[0].facts)
    if not grounds:
        raise ConflictError(
            "A rejection needs a finding in this very submission, and it has none. Label the"
            " paraphrases that are cheating, or pay it, hold it, or ask the worker to return it."
        )
    return grounds


def _faults_of(evidence: Evidence) -> list[str]:
    # Advice on spelling is beside the point where there is a pattern.
    if evidence.review == "cheated":
        return [_FOUND_CHEATED, *(one.message for one in patterns_in(evidence)[:2])]
    return [one.message for one in (patterns_in(evidence) or evidence.findings)[:3]]
