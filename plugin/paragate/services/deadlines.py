"""Some platforms pay unreviewed work after a deadline. Warn before it, then act as chosen."""

from datetime import timedelta

from sqlalchemy import Select, exists, func, or_, select

from paragate.platforms.prolific import CLOSED_UNPAID
from paragate.services.alerts import raise_alert
from paragate.services.backend import Backend, Transaction
from paragate.services.decisions import record_decision
from paragate.services.events import DEADLINE_NEAR, announce_submission
from paragate.services.options import options_of
from paragate.services.review import request_return
from paragate.store.tables import Alert, Project, Proposal, Submission

_PAID = "Nobody reviewed this work before the platform's deadline, so it is paid."


async def watch_deadlines(backend: Backend) -> bool:
    handled = 0
    async with backend.write() as tx:
        for project in (await tx.db.scalars(select(Project))).all():
            if deadline := options_of(project).deadline:
                handled += await _act(tx, project, deadline) + await _warn(tx, project, deadline)
    return bool(handled)


def warning_lead(deadline: timedelta) -> timedelta:
    return min(timedelta(days=4), deadline / 2)


async def _warn(tx: Transaction, project: Project, deadline: timedelta) -> int:
    near = _older_than(tx, project, deadline - warning_lead(deadline))
    unwarned = near.where(Submission.deadline_step.is_(None))
    submissions = (await tx.db.scalars(unwarned)).all()
    for submission in submissions:
        submission.deadline_step = "warned"
        due = (submission.submitted_at or submission.opened_at) + deadline
        message = f"The platform pays this submission on {due:%Y-%m-%d} unless it is reviewed."
        await raise_alert(tx, project.id, "deadline", message, submission)
        await announce_submission(tx, submission, DEADLINE_NEAR, deadline=due.isoformat())
    return len(submissions)


async def _act(tx: Transaction, project: Project, deadline: timedelta) -> int:
    """Only on holds: pending work was never judged, and an outage pays nobody."""
    last_call = _older_than(tx, project, deadline - min(timedelta(days=2), deadline / 4)).where(
        Submission.decision == "hold",
        Submission.deadline_step == "warned",
        ~exists().where(Proposal.submission_id == Submission.id),
    )
    submissions = (await tx.db.scalars(last_call)).all()
    for submission in submissions:
        if options_of(project).at_deadline == "pay":
            await record_decision(tx, submission, "pay", [_PAID], by="deadline")
        else:
            await request_return(tx, submission, "deadline")
    return len(submissions)


def _older_than(tx: Transaction, project: Project, age: timedelta) -> Select[Submission]:
    listed_there = exists().where(
        Alert.submission_id == Submission.id, Alert.kind == "never_received"
    )
    return (
        select(Submission)
        .where(
            Submission.project_id == project.id,
            Submission.decision.in_(("pending", "hold")),
            Submission.worker_id.is_not(None),
            or_(Submission.submitted_at.is_not(None), listed_there),
            func.coalesce(Submission.platform_status, "").not_in(CLOSED_UNPAID),
            func.coalesce(Submission.submitted_at, Submission.opened_at) <= tx.now - age,
        )
        .limit(100)
    )
