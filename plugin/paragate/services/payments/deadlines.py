"""Some platforms pay unreviewed work after a deadline. Warn before it, then act as chosen."""

from datetime import datetime, timedelta

from sqlalchemy import Select, exists, func, select

from paragate.platforms.prolific import CLOSED_UNPAID
from paragate.services.core.alerts import clear_alert, raise_alert
from paragate.services.core.backend import Backend, Transaction
from paragate.services.payments.decisions import record_decision
from paragate.services.payments.events import DEADLINE_NEAR, announce_submission
from paragate.services.projects.options import options_of
from paragate.services.review.rulings import request_return
from paragate.store.tables import Appeal, Project, Proposal, Submission

_PAID = "Nobody reviewed this work before the platform's deadline, so it is paid."
_UNVERIFIED = (
    "Work that you have not verified is near the platform's deadline."
    " Name its receipts, or import the results, so that it can be decided."
)
_FINISHED_AT = func.coalesce(Submission.listed_at, Submission.submitted_at)


async def watch_deadlines(backend: Backend) -> bool:
    handled = 0
    async with backend.write() as tx:
        for project in (await tx.db.scalars(select(Project))).all():
            if deadline := options_of(project).deadline:
                handled += await _act(tx, project, deadline) + await _warn(tx, project, deadline)
    return bool(handled)


def warning_lead(deadline: timedelta) -> timedelta:
    return min(timedelta(days=4), deadline / 2)


def deadline_of(submission: Submission, deadline: timedelta) -> datetime:
    return (submission.listed_at or submission.submitted_at or submission.opened_at) + deadline


async def _warn(tx: Transaction, project: Project, deadline: timedelta) -> int:
    near = _older_than(tx, project, deadline - warning_lead(deadline))
    unverified = near.where(Submission.worker_id.is_(None), tx.now - deadline < _FINISHED_AT)
    if await tx.db.scalar(unverified):
        await raise_alert(tx, project.id, "unverified_deadline", _UNVERIFIED)
    else:
        await clear_alert(tx, project.id, "unverified_deadline")
    unwarned = near.where(Submission.worker_id.is_not(None), Submission.deadline_warned.is_(False))
    submissions = (await tx.db.scalars(unwarned)).all()
    for submission in submissions:
        submission.deadline_warned = True
        due = deadline_of(submission, deadline)
        message = f"The platform pays this submission on {due:%Y-%m-%d} unless it is reviewed."
        await raise_alert(tx, project.id, "deadline", message, submission)
        await announce_submission(tx, submission, DEADLINE_NEAR, deadline=due.isoformat())
    return len(submissions)


async def _act(tx: Transaction, project: Project, deadline: timedelta) -> int:
    """Only on holds: pending work was never judged, and an outage pays nobody."""
    last_call = _older_than(tx, project, deadline - min(timedelta(days=2), deadline / 4)).where(
        Submission.decision == "hold",
        Submission.deadline_warned.is_(True),
        ~exists().where(Proposal.submission_id == Submission.id),
    )
    if not (pays := options_of(project).at_deadline == "pay"):
        appealed = exists().where(Appeal.submission_id == Submission.id, Appeal.outcome == "open")
        last_call = last_call.where(Submission.return_requested.is_(False), ~appealed)
    submissions = (await tx.db.scalars(last_call)).all()
    for submission in submissions:
        if pays:
            await record_decision(tx, submission, "pay", [_PAID], by="deadline")
        else:
            await request_return(tx, submission, "deadline")
    return len(submissions)


def _older_than(tx: Transaction, project: Project, age: timedelta) -> Select[Submission]:
    return (
        select(Submission)
        .where(
            Submission.project_id == project.id,
            Submission.decision.in_(("pending", "hold")),
            func.coalesce(Submission.platform_status, "").not_in(CLOSED_UNPAID),
            tx.now - age >= _FINISHED_AT,
        )
        .limit(100)
    )
