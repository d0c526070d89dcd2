"""Open a session: check identity and standing, record the prompts, issue a token."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated

from pydantic import Field, StringConstraints
from sqlalchemy import select

from paragate import limits
from paragate.errors import ForbiddenError, NotFoundError, WorkerBlockedError
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import Id, NewPrompt, RequesterInput, WorkerInput
from paragate.services.core.links import name_of, refusal_status_path
from paragate.services.core.lookup import find_by_receipt, find_verified, project_named
from paragate.services.intake import dealing
from paragate.services.intake.identity import find_displaced, new_receipt, verify
from paragate.services.intake.sessions import Session, describe_session
from paragate.services.projects.options import options_of
from paragate.services.reputation.standing import ensure_worker, mark_of, rerate
from paragate.store.tables import Project, Submission

_REFUSAL = "You cannot take this task at the moment. The status page says why, and takes an appeal."


class NamedWorker(RequesterInput):
    worker: Id
    submission: Id
    prompt_ids: list[Id] | None = Field(default=None, max_length=limits.SETS_PER_SUBMISSION)


class Claim(WorkerInput):
    """What a page says of its visitor. Anyone can say it."""

    project: Id
    worker: Id | None = None
    submission: Id | None = None
    receipt: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{22,64}$")] | None = None
    preview: bool = False
    prompts: list[NewPrompt] | None = Field(default=None, max_length=limits.SETS_PER_SUBMISSION)


@dataclass(frozen=True, kw_only=True)
class Admission:
    token: str
    session: Session


async def project_with_public_key(backend: Backend, public_key: str, origin: str | None) -> Project:
    async with backend.read() as tx:
        project = await tx.db.scalar(select(Project).where(Project.public_key == public_key))
    if project is None:
        raise NotFoundError("No project has this public key. Check the script's data-project.")
    allowed = options_of(project).origins
    if allowed and origin and origin not in allowed:
        raise ForbiddenError(f"This project does not list {origin} among its origins.")
    return project


async def admit_named(backend: Backend, project_id: str, named: NamedWorker) -> Admission:
    """The requester's key vouches for the worker."""
    async with backend.write() as tx:
        project = await project_named(tx, project_id)
        if not (refusal := await _refusal(tx, project, named.worker, named.submission)):
            opened = await _open_verified(
                tx, project, named.worker, named.submission, new_receipt()
            )
            return await _deal_and_admit(tx, project, opened, prompt_ids=named.prompt_ids)
    raise refusal  # after the commit: the appeal link needs the worker's row


async def admit_claim(
    backend: Backend,
    project: Project,
    claim: Claim,
    *,
    confirmed: bool = False,
    finished: bool = False,
) -> Admission:
    """`confirmed`: the platform vouches for the ids. `finished`: the work is done, so take it."""
    believed = (confirmed or options_of(project).trust_url_ids) and not claim.preview
    worker = claim.worker if believed else None
    async with backend.write() as tx:
        receipt = claim.receipt or new_receipt()
        opened = await find_by_receipt(tx, project.id, receipt)
        if opened and opened.preview != claim.preview:
            opened, receipt = None, new_receipt()
        external_id = claim.submission or receipt
        if worker and not opened and not confirmed:
            # An old link must not take an id back from the worker who has it now.
            opened = await find_displaced(tx, project.id, worker, external_id)
        refusal = None
        if worker and not opened and not finished:
            refusal = await _refusal(tx, project, worker, external_id)
        if not refusal:
            if worker and not opened:
                opened = await _open_verified(tx, project, worker, external_id, receipt)
            elif not opened:
                opened = _opened(tx, project, receipt, preview=claim.preview)
                opened.claimed_worker, opened.external_id = claim.worker, claim.submission
                tx.db.add(opened)
                await tx.db.flush()
            return await _deal_and_admit(tx, project, opened, on_page=claim.prompts)
    raise refusal


async def _refusal(
    tx: Transaction, project: Project, worker_id: str, external_id: str
) -> WorkerBlockedError | None:
    if await _rejoined(tx, project, worker_id, external_id):
        return None  # work under way is never cut off
    worker = await ensure_worker(tx, worker_id)
    only_watching = options_of(project).shadow and mark_of(tx, worker) != "blocked"
    if (await rerate(tx, worker)).standing != "blocked" or only_watching:
        return None
    path = refusal_status_path(tx.signer, worker, project.id)
    return WorkerBlockedError(_REFUSAL, status_path=path)


async def _rejoined(
    tx: Transaction, project: Project, worker_id: str, external_id: str
) -> Submission | None:
    earlier = await find_verified(tx, project.id, external_id)
    return earlier if earlier and earlier.claimed_worker == worker_id else None


async def _open_verified(
    tx: Transaction, project: Project, worker_id: str, external_id: str, receipt: str
) -> Submission:
    if not (submission := await _rejoined(tx, project, worker_id, external_id)):
        submission = _opened(tx, project, receipt, preview=False)
        await verify(tx, submission, worker_id, external_id)
    return submission


def _opened(tx: Transaction, project: Project, receipt: str, *, preview: bool) -> Submission:
    abandon_at = tx.now + timedelta(seconds=options_of(project).abandon_seconds)
    return Submission(
        project_id=project.id,
        receipt=receipt,
        preview=preview,
        opened_at=tx.now,
        abandon_at=None if preview else abandon_at,
    )


async def _deal_and_admit(
    tx: Transaction,
    project: Project,
    submission: Submission,
    *,
    prompt_ids: Sequence[str] | None = None,
    on_page: Sequence[NewPrompt] | None = None,
) -> Admission:
    fresh = not submission.submitted_at and not await dealing.deals_of(tx, submission.id)
    first = []
    if on_page is not None:
        first = await dealing.deal_from_page(tx, submission, on_page)
    elif fresh and prompt_ids is not None:
        await dealing.deal_named(tx, submission, prompt_ids)
    elif fresh:
        await dealing.deal_least_covered(tx, submission, options_of(project))
    expires_at = tx.now + timedelta(seconds=tx.settings.session_seconds)
    return Admission(
        token=tx.signer.sign("session", name_of(tx.signer, submission), expires_at),
        session=await describe_session(tx, submission, first),
    )
