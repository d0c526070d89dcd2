"""A submission's lifecycle. Only this module changes its state, its decision or its schedule.

Other services report a fact by calling a transition, with the submission's row locked. What follows
from the new state (events, alerts, its prompts' coverage) is written in the same transaction.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy import ColumnElement, null, select

from paragate.errors import ConflictError
from paragate.platforms import statuses
from paragate.services.core.alerts import clear_alerts, raise_alert
from paragate.services.core.audit import audit
from paragate.services.core.backend import Transaction
from paragate.services.intake.coverage import cover
from paragate.services.payments import events
from paragate.services.projects.options import ProjectOptions
from paragate.store.columns import without_nul
from paragate.store.statements import changing, locked
from paragate.store.tables import Appeal, Submission, Worker
from paragate.store.tables.work import State
from paragate_workers.evidence import Review
from paragate_workers.policy import Decision

SetVerdict = Review | Literal["implied"]  # honest, but for sets that a reviewer has found cheated

TIME_TO_RETURN = timedelta(days=5)  # the least that a platform asks workers to be given
AWAITS_POLICY: tuple[State, ...] = ("settling", "reopened", "unconfirmed", "paused")
UNDECIDED: tuple[State, ...] = ("open", "unverified", *AWAITS_POLICY, "held")

_DECIDED: tuple[State, ...] = ("held", "closed", "pay", "reject", "settled")
_NEXT: dict[State, tuple[State, ...]] = {
    "open": ("unverified", "settling", *_DECIDED),
    "unverified": ("settling",),
    "settling": ("unconfirmed", "paused", *_DECIDED),
    "unconfirmed": ("settling", "paused", *_DECIDED),
    "paused": ("settling", "unconfirmed", *_DECIDED),
    "held": ("reopened", *_DECIDED),
    "reopened": _DECIDED,
    "closed": ("reopened", *_DECIDED),
    "pay": ("closed", "settled"),
    "reject": ("pay", "settled"),  # paid only on appeal
    "settled": ("pay",),  # the same
}
_STATE_OF: dict[Decision, State] = {"hold": "held", "pay": "pay", "reject": "reject"}
_ENDED_BY_A_FINAL_DECISION = (
    "deadline",
    "never_received",
    "not_assessed",
    "job_failed",
    "closed_there",
    "return_ignored",
)
_NEVER_RECEIVED = (
    "The platform lists this submission, but its work has not reached this server."
    " A reviewer can pay it all the same."
)
_CHANGED_LATE = (
    "The results file has other text than was judged, and the decision is final."
    " The file's text is assessed and exported."
)


@dataclass(frozen=True, kw_only=True)
class Upcoming:
    """A decision that waits out its grace period, and can be undone until then."""

    decision: Decision
    reasons: Sequence[str]
    by: str  # policy or reviewer
    actor: str
    verdict: SetVerdict | None = None


def upcoming_of(submission: Submission) -> Upcoming | None:
    return Upcoming(**submission.upcoming) if submission.upcoming else None


# Intake


def begin(submission: Submission, abandon_at: datetime | None) -> None:
    submission.state, submission.decision, submission.reasons = "open", "pending", []
    submission.revision, submission.abandon_at = 0, abandon_at
    submission.missing_sets, submission.withdrawn = 0, False


def claim(submission: Submission, worker: str | None, external_id: str | None) -> None:
    submission.claimed_worker, submission.external_id = worker, external_id


def abandon(tx: Transaction, submission: Submission) -> None:
    submission.abandon_at = None
    tx.defer(cover, submission)


def verify(
    tx: Transaction, submission: Submission, worker: Worker, external_id: str, closed_as: str | None
) -> None:
    """`closed_as`: a status that the platform gave this id before anything was stored for it."""
    if submission.displaced:
        clear_alerts(tx, submission, "displaced")
    claim(submission, worker.external_id, external_id)
    submission.worker_id, submission.displaced = worker.id, False
    if closed_as and not submission.platform_status:
        submission.platform_status = closed_as
        submission.withdrawn = closed_as == statuses.WITHDRAWN
    if submission.state == "unverified" and submission.settles_at:
        # Assessed again, now with this worker's history, and decided with the rest of its batch.
        submission.assess_at, submission.would_have = tx.now, None
        submission.settles_at = max(submission.settles_at, tx.now)
        _start_settling(tx, submission)


def displace(tx: Transaction, submission: Submission, successor: Submission) -> None:
    """Its work never came, and the platform's id has gone to another session."""
    successor.listed_at = submission.listed_at
    submission.worker_id, submission.displaced = None, True
    abandon(tx, submission)
    clear_alerts(tx, submission, "never_received")


def lacks_work(submission: Submission) -> bool:
    """It may still be paid, and its work is not here."""
    is_closed = submission.platform_status in statuses.CLOSED
    return not (submission.submitted_at or is_closed or submission.decision in events.FINAL)


def expect(tx: Transaction, submission: Submission) -> None:
    """The platform has it finished, and its work is not here."""
    submission.listed_at = submission.listed_at or tx.now  # the platform's deadline runs from here
    raise_alert(tx, submission, "never_received", _NEVER_RECEIVED)


async def receive(
    tx: Transaction, submission: Submission, options: ProjectOptions, at: datetime, missing: int
) -> None:
    submission.submitted_at, submission.assess_at = at, tx.now
    submission.missing_sets, submission.abandon_at = missing, None
    move_window(tx, submission, options)
    await withdraw_upcoming(tx, submission, lapses="Its work arrived after the decision.")
    if submission.listed_at:
        clear_alerts(tx, submission, "never_received")
    if submission.state != "open":
        tx.defer(cover, submission)
    elif submission.worker_id:
        _start_settling(tx, submission)
    else:
        _move(tx, submission, "unverified")


async def replace_work(tx: Transaction, submission: Submission, missing: int) -> None:
    """The requester received other work than was judged, so whatever rested on that is void."""
    submission.missing_sets = missing
    submission.assess_at, submission.assess_attempts = tx.now, 0
    await withdraw_upcoming(tx, submission, lapses="An import changed the work that it was about.")
    tx.defer(cover, submission)
    if submission.decision in events.FINAL:
        raise_alert(tx, submission, "text_differs", _CHANGED_LATE)
    elif submission.decision == "pending":
        submission.first_decision = None
        _move(tx, submission, "settling")
    elif submission.state == "held" and submission.decided_by == "policy":
        _reopen(tx, submission)


def move_window(tx: Transaction, submission: Submission, options: ProjectOptions) -> None:
    if submission.submitted_at:
        ends_at = submission.submitted_at + timedelta(seconds=options.settle_seconds)
        submission.settles_at = max(ends_at, tx.now)


def join_batch(submission: Submission, batch_id: int) -> None:
    submission.batch_id = batch_id


# Assessment


def lease(submission: Submission, until: datetime) -> None:
    submission.assess_at = until
    submission.assess_attempts += 1


def assess_again(submission: Submission, at: datetime, *, afresh: bool = False) -> None:
    submission.assess_at = at
    if afresh:
        submission.assess_attempts = 0


def assessed(submission: Submission) -> None:
    submission.assess_at, submission.assess_attempts = None, 0


def foresee(tx: Transaction, submission: Submission, decision: Decision | None) -> None:
    """What the policy would decide, but for shadow mode or the lack of a verified worker."""
    submission.would_have = decision
    tx.defer(cover, submission)


# Decisions


def await_prompts(tx: Transaction, submission: Submission) -> None:
    _move(tx, submission, "unconfirmed" if submission.decision == "pending" else "held")


def pause(tx: Transaction, submission: Submission) -> None:
    """The breaker kept a hold from being made. It does not look at this one again."""
    submission.first_decision = "hold"
    _move(tx, submission, "paused")


def note_first_decision(tx: Transaction, submission: Submission, decision: Decision) -> None:
    submission.first_decision, submission.first_decided_at = decision, tx.now


def decide(
    tx: Transaction, submission: Submission, decision: Decision, reasons: Sequence[str], *, by: str
) -> None:
    """The decision and its events commit together. Only an appeal changes a final one."""
    overturns = (submission.decision, decision) == ("reject", "pay")
    is_same = decision == submission.decision
    if submission.decision in events.FINAL and not (by == "reviewer" and (overturns or is_same)):
        raise ConflictError(f"The decision to {submission.decision} this submission is final.")
    _record(tx, submission, decision, reasons, by)
    if overturns:
        submission.overturned = True
        if submission.platform_status in statuses.PAID:
            return
        submission.confirmed_at = None
    if submission.state == "closed" and decision == "hold":
        return
    was_closed = submission.state == "closed"
    _move(tx, submission, _STATE_OF[decision])
    if was_closed or not is_same:
        events.announce_submission(tx, submission, events.DECIDED)


def schedule(tx: Transaction, submission: Submission, upcoming: Upcoming, grace: int) -> None:
    """Nobody outside hears of it until the grace period ends."""
    submission.upcoming = asdict(upcoming) | {"reasons": _storable(upcoming.reasons)}
    submission.upcoming_at = tx.now + timedelta(seconds=grace)
    touch(submission)
    note = " ".join(upcoming.reasons)
    audit(tx, upcoming.actor, upcoming.decision, note=note, submission=submission)


async def withdraw_upcoming(tx: Transaction, submission: Submission, *, lapses: str = "") -> None:
    """An appeal that it upheld is open again. `lapses` says why, unless a person undoes it."""
    if not (upcoming := upcoming_of(submission)):
        touch(submission)
        return
    _drop_upcoming(submission)
    if lapses:
        note = f"{upcoming.actor}'s decision to {upcoming.decision}. {lapses}"
        audit(tx, "policy", "decision_lapsed", note=note, submission=submission)
    elif upcoming.by == "policy":
        submission.decided_by = "reviewer"  # a person chose the hold, so no second look ends it
    if upcoming.decision == "pay":
        upheld = changing(Appeal).filter_by(submission_id=submission.id, outcome="upheld")
        await tx.db.execute(upheld.values(outcome="open", answer=None, resolved_at=None))


async def appeal(tx: Transaction, submission: Submission) -> None:
    """A person must read the appeal before any rejection."""
    touch(submission)
    if (upcoming := upcoming_of(submission)) and upcoming.decision == "reject":
        await withdraw_upcoming(tx, submission, lapses="The worker appealed.")


async def reopen_holds(
    tx: Transaction, which: ColumnElement[bool], *, reviewer: str | None = None
) -> None:
    """The policy looks again at its own holds, which can only release them.

    A release that follows from a `reviewer`'s word waits out the grace period, as their own would.
    """
    holds = select(Submission.id).where(
        which,
        Submission.state.in_(("held", "reopened")),
        Submission.decided_by == "policy",
        Submission.upcoming_at.is_(None) | (Submission.upcoming["by"].as_string() == "policy"),
    )
    await tx.db.execute(
        changing(Submission)
        .where(Submission.id.in_(locked(holds.order_by(Submission.id), Submission).correlate(None)))
        .values(state="reopened", settles_at=tx.now, reopened_by=reviewer)
        .values(upcoming=null(), upcoming_at=None)
    )


async def reopen_releases(tx: Transaction, worker_id: int, reviewer: str) -> None:
    releases = Submission.upcoming["decision"].as_string() == "pay"
    await reopen_holds(tx, (Submission.worker_id == worker_id) & releases, reviewer=reviewer)


def touch(submission: Submission) -> None:
    """Whoever looked at it before this must look again before they act."""
    submission.revision += 1


# Deadlines


def warn_of_deadline(tx: Transaction, submission: Submission, due: datetime) -> None:
    submission.deadline_warned = True
    message = f"The platform pays this submission on {due:%Y-%m-%d} unless it is reviewed."
    raise_alert(tx, submission, "deadline", message)
    events.announce_submission(tx, submission, events.DEADLINE_NEAR, deadline=due.isoformat())


def request_return(tx: Transaction, submission: Submission, actor: str) -> None:
    """Ask the worker to withdraw, which costs them less than a rejection."""
    submission.return_requested, submission.return_due_at = True, tx.now + TIME_TO_RETURN
    touch(submission)
    audit(tx, actor, "request_return", submission=submission)
    events.announce_submission(tx, submission, events.RETURN_REQUESTED)


def stop_awaiting_return(submission: Submission) -> None:
    submission.return_due_at = None


# What the platform says


def confirm(submission: Submission, at: datetime | None) -> None:
    submission.confirmed_at = at


def is_news(submission: Submission, status: str | None, *, is_current: bool) -> bool:
    """An old download must not undo what is known, and nothing undoes a payment."""
    known = submission.platform_status
    if status in (None, known) or known in statuses.PAID:
        return False
    if status == statuses.REJECTED:
        # Our own rejection comes back in the platform's lists, also after an appeal is upheld.
        is_being_overturned = submission.decision == "reject" and submission.upcoming
        return not (submission.overturned or is_being_overturned)
    if is_current or status in statuses.PAID:
        return True
    if known in (statuses.REJECTED, statuses.WITHDRAWN):
        return False
    return status in statuses.CLOSED or known not in statuses.CLOSED


async def platform_reports(tx: Transaction, submission: Submission, status: str) -> None:
    """For a status that `is_news`."""
    submission.platform_status = status
    if settled := statuses.SETTLED.get(status):
        await withdraw_upcoming(tx, submission, lapses=listed_as(status))
        _settle(tx, submission, settled, status)
    elif status in statuses.CLOSED:
        submission.withdrawn |= status == statuses.WITHDRAWN
        await withdraw_upcoming(tx, submission, lapses=listed_as(status))
        _close(tx, submission)
    else:
        submission.withdrawn = False
        if submission.state == "closed":
            _unclose(tx, submission)


def listed_as(status: str | None) -> str:
    return f"The platform lists it as {str(status).lower()}."


def _settle(tx: Transaction, submission: Submission, settled: Decision, status: str) -> None:
    ours = submission.decision
    differs = f"{listed_as(status)} Our decision was {ours}."
    if ours not in events.FINAL:
        _record(tx, submission, settled, [listed_as(status)], "platform")
        if (ours, settled) == ("hold", "pay"):
            raise_alert(tx, submission, "settled_there", differs)
    elif ours != settled:
        raise_alert(tx, submission, "differs_there", differs)
    agrees = submission.decision == settled
    submission.confirmed_at = (submission.confirmed_at or tx.now) if agrees else None
    _move(tx, submission, "settled")


def _close(tx: Transaction, submission: Submission) -> None:
    clear_alerts(tx, submission, "never_received", "deadline", "return_ignored")
    if submission.state in ("open", "reject", "settled"):
        tx.defer(cover, submission)
        return
    _move(tx, submission, "closed")
    if submission.decision == "pending":
        _record(tx, submission, "hold", [], "platform")
        events.announce_submission(tx, submission, events.DECIDED, reasons=[why_closed(submission)])
    if submission.submitted_at and not submission.return_requested:
        raise_alert(tx, submission, "closed_there", why_closed(submission))


def why_closed(submission: Submission) -> str:
    result = "So it is paid only if the requester chooses."
    if submission.decision == "pay":
        was_sent = "It had already gone to be paid, and is not sent again."
        result = was_sent if submission.confirmed_at else f"Its payment was stopped. {result}"
    return f"{listed_as(submission.platform_status)} {result}"


def _unclose(tx: Transaction, submission: Submission) -> None:
    clear_alerts(tx, submission, "closed_there")
    if submission.decision == "pay":
        _move(tx, submission, "pay")
        events.announce_submission(tx, submission, events.DECIDED)
    elif submission.decided_by == "reviewer":
        _move(tx, submission, "held")
    else:
        _reopen(tx, submission)


def _start_settling(tx: Transaction, submission: Submission) -> None:
    _move(tx, submission, "settling")
    if submission.platform_status in statuses.CLOSED:
        _close(tx, submission)


def _reopen(tx: Transaction, submission: Submission) -> None:
    submission.settles_at, submission.reopened_by = tx.now, None
    _move(tx, submission, "reopened")


def _record(
    tx: Transaction, submission: Submission, decision: Decision, reasons: Sequence[str], by: str
) -> None:
    if decision != submission.decision:
        submission.decided_at = tx.now
        touch(submission)
    submission.decision, submission.decided_by = decision, by
    submission.reasons = _storable(reasons)
    _drop_upcoming(submission)
    if decision in events.FINAL:
        submission.return_due_at = None
        clear_alerts(tx, submission, *_ENDED_BY_A_FINAL_DECISION)


def _storable(reasons: Sequence[str]) -> list[str]:
    """They quote workers, and go to payment systems whose databases may refuse NUL too."""
    return list(map(without_nul, reasons))


def _drop_upcoming(submission: Submission) -> None:
    if submission.upcoming:
        submission.upcoming = submission.upcoming_at = None
        touch(submission)


def _move(tx: Transaction, submission: Submission, state: State) -> None:
    if state != submission.state and state not in _NEXT[submission.state]:
        raise AssertionError(f"A submission cannot go from {submission.state} to {state}.")
    submission.state = state
    tx.defer(cover, submission)
    if state in _DECIDED:
        events.withdraw_outdated(tx, submission)
