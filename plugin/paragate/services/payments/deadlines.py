"""Some platforms pay unreviewed work after a deadline. Warn before it, then act as chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import Select, exists, func, select

from paragate.platforms.statuses import CLOSED
from paragate.services.core.alerts import clear_alerts, raise_alert
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.turns import take_turn
from paragate.services.payments import lifecycle
from paragate.services.payments.facts import facts_about
from paragate.services.payments.obstacles import IN_BATCH
from paragate.services.projects.options import ProjectOptions, options_of
from paragate.store.tables import Appeal, Project, Submission

_PAID = "Nobody reviewed this work before the platform's deadline, so it is paid."
_UNVERIFIED = (
    "Work that you have not verified is near the platform's deadline."
    " Name its receipts, or import the results, so that it can be decided."
)
_IGNORED = "The worker was asked to return this work and has not yet. Pay it or reject it."
_FINISHED_AT = func.coalesce(Submission.listed_at, Submission.submitted_at)
_APPEALED = exists().where(Appeal.submission_id == Submission.id, Appeal.outcome == "open")


@dataclass(frozen=True, kw_only=True)
class Leads:
    """How long before the deadline each step comes."""

    warn: timedelta
    act: timedelta  # a hold is paid, or the worker is asked to return it
    last_call: timedelta  # what was not returned goes back to a reviewer


def leads_of(options: ProjectOptions) -> Leads:
    deadline = options.deadline or timedelta(0)
    last_call = min(timedelta(days=2), deadline / 4)
    act = last_call
    if options.at_deadline == "return":
        act = min(last_call + lifecycle.TIME_TO_RETURN, 3 * deadline / 4)
    warn = min(act + last_call, (act + deadline) / 2)
    return Leads(warn=warn, act=act, last_call=last_call)


def deadline_of(submission: Submission, deadline: timedelta) -> datetime:
    return (submission.listed_at or submission.submitted_at or submission.opened_at) + deadline


async def watch_deadlines(backend: Backend) -> bool:
    now = backend.clock()
    async with backend.read() as tx:
        projects = (await tx.db.scalars(select(Project))).all()
    handled = 0
    for project in projects:
        is_overdue = Submission.return_due_at <= now
        if (options := options_of(project)).deadline:
            handled += await _watch(backend, project.id, options, options.deadline)
            is_overdue |= now - options.deadline + leads_of(options).last_call >= _FINISHED_AT
        ignored = _open_in(project.id).where(Submission.return_due_at.is_not(None), is_overdue)
        handled += await take_turn(backend, "deadline", ignored, _back_to_review)
    return bool(handled)


async def _watch(
    backend: Backend, project_id: str, options: ProjectOptions, deadline: timedelta
) -> int:
    now, leads = backend.clock(), leads_of(options)
    near = _open_in(project_id).where(now - deadline + leads.warn >= _FINISHED_AT)
    async with backend.write() as tx:
        unverified = near.where(Submission.worker_id.is_(None), now - deadline < _FINISHED_AT)
        if await tx.db.scalar(unverified.limit(1)):
            raise_alert(tx, project_id, "unverified_deadline", _UNVERIFIED)
        else:
            clear_alerts(tx, project_id, "unverified_deadline")
    unwarned = near.where(Submission.worker_id.is_not(None), Submission.deadline_warned.is_(False))
    warned = await take_turn(backend, "deadline", unwarned, partial(_warn, deadline))
    # Only holds: pending work was never judged, and an outage pays nobody.
    due = _open_in(project_id).where(
        now - deadline + leads.act >= _FINISHED_AT,
        Submission.state == "held",
        Submission.deadline_warned.is_(True),
        Submission.upcoming_at.is_(None),
        Submission.decided_by != "deadline",
        ~IN_BATCH,
    )
    if options.at_deadline == "return":
        due = due.where(Submission.return_requested.is_(False), ~_APPEALED)
    acted = await take_turn(backend, "deadline", due.params(now=now), partial(_act, options))
    return warned + acted


def _open_in(project_id: str) -> Select[Submission]:
    return select(Submission).where(
        Submission.project_id == project_id,
        Submission.state.in_(lifecycle.UNDECIDED),
        func.coalesce(Submission.platform_status, "").not_in(CLOSED),
    )


async def _warn(deadline: timedelta, tx: Transaction, submissions: Sequence[Submission]) -> None:
    for submission in submissions:
        lifecycle.warn_of_deadline(tx, submission, deadline_of(submission, deadline))


async def _act(options: ProjectOptions, tx: Transaction, submissions: Sequence[Submission]) -> None:
    for submission in submissions:
        if options.at_deadline == "return":
            lifecycle.request_return(tx, submission, "deadline")
        elif (await facts_about(tx, [submission]))[0].facts.repeated_sets:
            # Only a person pays the same work twice. A hold by the deadline is not due again.
            lifecycle.decide(tx, submission, "hold", submission.reasons, by="deadline")
        else:
            lifecycle.decide(tx, submission, "pay", [_PAID], by="deadline")


async def _back_to_review(tx: Transaction, submissions: Sequence[Submission]) -> None:
    for submission in submissions:
        lifecycle.stop_awaiting_return(submission)
        raise_alert(tx, submission, "return_ignored", _IGNORED)
