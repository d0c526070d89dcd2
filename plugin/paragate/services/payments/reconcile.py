"""Take in a platform's record of a study, and surface where it differs from ours."""

from datetime import datetime, timedelta

import aiohttp
from sqlalchemy import exists, select

from paragate.errors import ConflictError
from paragate.platforms.protocol import Listing, Platform, PlatformError, Study
from paragate.platforms.statuses import SETTLED
from paragate.services.core.alerts import clear_alerts, raise_alert
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.turns import in_turns
from paragate.services.intake.importing import take_listing
from paragate.services.payments import lifecycle
from paragate.services.projects.options import options_of
from paragate.store.statements import locked
from paragate.store.tables import Delivery, Project, Submission

_EVERY = timedelta(minutes=5)
_ASKED_SINGLY = 50  # of the latest unsettled work that a study's list leaves out
_ROWS_A_TURN = 100


def approves_by_itself(platform: Platform) -> str:
    return (
        "A completion code of this study approves submissions by itself, so nothing can be held."
        f" Set it to manual review on {platform.title}."
    )


async def reconcile_next(backend: Backend, http: aiohttp.ClientSession) -> bool:
    due = select(Project).where(Project.reconcile_at <= backend.clock()).limit(1)
    async with backend.read() as tx:
        if not await tx.db.scalar(due):
            return False
    async with backend.write() as tx:
        if project := await tx.db.scalar(locked(due, Project, skip_busy=True)):
            project.reconcile_at = tx.now + _EVERY
    if project:
        await reconcile(backend, http, project)
    return project is not None


async def reconcile(backend: Backend, http: aiohttp.ClientSession, project: Project) -> None:
    options = options_of(project)
    if not (platform := options.connect(http)):
        raise ConflictError("This project names no study on a platform.")
    asked_at = backend.clock()
    async with backend.read() as tx:
        expected = await _unsettled_ids(tx, project.id)
    try:
        study, listing = await platform.study(), await platform.listing(expected)
    except PlatformError as error:
        async with backend.write() as tx:
            message = f"The study {options.study} could not be read. {error}"
            raise_alert(tx, project.id, "study_unreadable", message)
        return
    await _note_study(backend, project.id, platform, study)
    await take_listing(backend, project.id, listing, "platform")
    await _compare(backend, project.id, platform, listing, asked_at)


async def _unsettled_ids(tx: Transaction, project_id: str) -> list[str]:
    latest = (
        select(Submission.external_id)
        .where(Submission.project_id == project_id, Submission.state != "settled")
        .where(Submission.submitted_at.is_not(None))
        .order_by(Submission.id.desc())
        .limit(_ASKED_SINGLY)
    )
    return [external_id for external_id in await tx.db.scalars(latest) if external_id]


async def _note_study(backend: Backend, project_id: str, platform: Platform, study: Study) -> None:
    async with backend.write() as tx:
        clear_alerts(tx, project_id, "study_unreadable")
        if study.approves_by_itself:
            raise_alert(tx, project_id, "auto_approval", approves_by_itself(platform))
        else:
            clear_alerts(tx, project_id, "auto_approval")


async def _compare(
    backend: Backend, project_id: str, platform: Platform, listing: Listing, asked_at: datetime
) -> None:
    """What only a whole and current list can show: work that it lacks, and decisions undone."""
    theirs = {row.submission: row for row in listing.rows}
    was_sent = exists().where(
        Delivery.submission_id == Submission.id, Delivery.channel == platform.name
    )
    verified = select(Submission, was_sent).where(
        Submission.project_id == project_id,
        Submission.worker_id.is_not(None),
        Submission.state != "settled",
        Submission.opened_at < asked_at,
    )
    differences = []
    async with backend.read() as tx:
        for ours, sent in await tx.db.execute(verified):
            row = theirs.get(ours.external_id)
            confirmed_earlier = ours.confirmed_at and ours.confirmed_at < asked_at
            # One that was decided before the project had its study may be paid another way.
            is_done = ours.state in ("pay", "reject") and (confirmed_earlier or not sent)
            if row is None:
                if ours.submitted_at and not ours.platform_status:
                    message = "This submission was finished here, but the study does not list it."
                    differences.append((ours.id, "not_listed", message))
            elif row.worker != ours.claimed_worker:
                message = f"{platform.title} names another worker for this submission."
                differences.append((ours.id, "other_worker", message))
            elif is_done and SETTLED.get(row.status) != ours.decision:
                message = f"{lifecycle.listed_as(row.status)} Our decision was {ours.decision}."
                differences.append((ours.id, "differs_there", message))
    for turn in in_turns(differences, _ROWS_A_TURN):
        async with backend.write() as tx:
            named = select(Submission).where(Submission.id.in_([one[0] for one in turn]))
            rows = await tx.db.scalars(locked(named.order_by(Submission.id), Submission))
            submissions = {one.id: one for one in rows}
            for submission_id, kind, message in turn:
                if submission := submissions.get(submission_id):
                    raise_alert(tx, submission, kind, message)
                    if kind == "differs_there":
                        lifecycle.confirm(submission, None)
