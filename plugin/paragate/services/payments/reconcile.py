"""Compare our record of a study with Prolific's, and surface every difference."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import select

from paragate.errors import ConflictError
from paragate.platforms.prolific import (
    CLOSED_UNPAID,
    PAID,
    Prolific,
    ProlificError,
    ProlificSubmission,
)
from paragate.services.core.alerts import clear_alert, raise_alert
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.lookup import find_verified
from paragate.services.intake.admit import Claim
from paragate.services.intake.identity import expect_work, note_never_received, verify
from paragate.services.payments.decisions import record_decision
from paragate.services.payments.events import FINAL
from paragate.services.projects.options import options_of
from paragate.store.tables import Delivery, Project, Submission
from paragate_workers.policy import Decision

_EVERY = timedelta(minutes=5)
_SETTLED: dict[str, Decision] = {**dict.fromkeys(PAID, "pay"), "REJECTED": "reject"}
_AUTO_APPROVAL = (
    "A completion code of this study approves submissions automatically, so nothing can be held."
    " Set it to manual review on Prolific."
)


async def confirms_claim(prolific: Prolific, project: Project, claim: Claim) -> bool:
    """With Prolific away the worker still works, and reconciling verifies them later."""
    study = options_of(project).prolific_study
    if not study or not claim.worker or not claim.submission or claim.preview:
        return False
    try:
        theirs = await prolific.submission(claim.submission)
    except ProlificError:
        return False
    return (theirs.study_id, theirs.participant) == (study, claim.worker)


async def lease_study(backend: Backend) -> Project | None:
    due = select(Project).where(Project.reconcile_at <= backend.clock()).limit(1)
    async with backend.read() as tx:
        if not await tx.db.scalar(due):
            return None
    async with backend.write() as tx:
        if project := await tx.db.scalar(due):
            project.reconcile_at = tx.now + _EVERY
        return project


async def reconcile(backend: Backend, prolific: Prolific, project: Project) -> None:
    study = options_of(project).prolific_study
    if not study:
        raise ConflictError("This project has no prolific_study.")
    asked_at = backend.clock()
    try:
        approves = await prolific.approves_by_itself(study)
        listed = await prolific.submissions(study)
    except ProlificError as error:
        async with backend.write() as tx:
            message = f"The study {study} could not be read. {error}"
            await raise_alert(tx, project.id, "study_unreadable", message)
        return
    async with backend.write() as tx:
        await clear_alert(tx, project.id, "study_unreadable")
        if approves:
            await raise_alert(tx, project.id, "auto_approval", _AUTO_APPROVAL)
        else:
            await clear_alert(tx, project.id, "auto_approval")
        changed = await _changed_since_last_time(tx, project, listed, asked_at)
    for start in range(0, len(changed), 50):  # short transactions let submissions in
        async with backend.write() as tx:
            for theirs in changed[start : start + 50]:
                if ours := await _our_side(tx, project.id, theirs):
                    await _compare(tx, ours, theirs.status, asked_at)


async def _changed_since_last_time(
    tx: Transaction, project: Project, listed: Sequence[ProlificSubmission], asked_at: datetime
) -> list[ProlificSubmission]:
    unmatched = {theirs.id: theirs for theirs in listed}
    verified = select(Submission).filter_by(project_id=project.id)
    for ours in await tx.db.scalars(verified.where(Submission.worker_id.is_not(None))):
        theirs = unmatched.get(str(ours.external_id))
        if theirs is None and ours.submitted_at and ours.opened_at < asked_at:
            message = "This submission was finished here, but the study does not list it."
            await raise_alert(tx, project.id, "not_listed", message, ours)
        elif theirs and ours.platform_status == theirs.status and theirs.status in _SETTLED:
            del unmatched[theirs.id]
    return list(unmatched.values())


async def _our_side(
    tx: Transaction, project_id: str, theirs: ProlificSubmission
) -> Submission | None:
    ours = await find_verified(tx, project_id, theirs.id)
    if ours and ours.claimed_worker == theirs.participant and ours.submitted_at:
        return ours
    claims = select(Submission).filter_by(
        project_id=project_id,
        external_id=theirs.id,
        claimed_worker=theirs.participant,
        worker_id=None,
    )
    finished = claims.where(Submission.submitted_at.is_not(None))
    try:
        if claim := await tx.db.scalar(finished.order_by(Submission.submitted_at.desc()).limit(1)):
            await verify(tx, claim, theirs.participant, theirs.id)
            return claim
        if ours and ours.claimed_worker == theirs.participant:
            return ours
        if theirs.status == "AWAITING REVIEW" or theirs.status in PAID:
            return await expect_work(tx, project_id, theirs.participant, theirs.id)
    except ConflictError as conflict:
        if ours:
            await raise_alert(tx, project_id, "other_worker", str(conflict), ours)
    return None


async def _compare(tx: Transaction, ours: Submission, status: str, asked_at: datetime) -> None:
    ours.platform_status = status
    settled = _SETTLED.get(status)
    confirmed_earlier = ours.confirmed_at and ours.confirmed_at < asked_at
    differs = f"This submission is {status} on Prolific, but our decision was {ours.decision}."
    if settled and ours.decision not in FINAL:
        await raise_alert(tx, ours.project_id, "settled_there", differs, ours)
        await record_decision(tx, ours, settled, [f"It is {status} on Prolific."], by="platform")
    elif settled == ours.decision:
        ours.confirmed_at = ours.confirmed_at or tx.now
    elif settled or confirmed_earlier or await _was_never_sent(tx, ours):
        ours.confirmed_at = None
        await raise_alert(tx, ours.project_id, "differs_there", differs, ours)
    elif status == "AWAITING REVIEW" and not ours.submitted_at and ours.decision not in FINAL:
        await note_never_received(tx, ours)
    elif status in CLOSED_UNPAID and ours.submitted_at and not ours.return_requested:
        message = f"The work was finished here, but is {status} on Prolific and so goes unpaid."
        await raise_alert(tx, ours.project_id, "closed_there", message, ours)


async def _was_never_sent(tx: Transaction, ours: Submission) -> bool:
    """Decided before the project had its study. It may have been paid another way, so only tell."""
    sent = select(Delivery.id).filter_by(submission_id=ours.id, channel="prolific").limit(1)
    return ours.decision in FINAL and not await tx.db.scalar(sent)
