"""Open a session: check identity and standing, record the prompts, issue a token."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Annotated

import aiohttp
from pydantic import Field, StringConstraints
from sqlalchemy import bindparam, select

from paragate import limits
from paragate.errors import ConflictError, ForbiddenError, NotFoundError, WorkerBlockedError
from paragate.platforms.protocol import PlatformError
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import Id, NewPrompt, RequesterInput, WorkerInput
from paragate.services.core.links import name_of, refusal_status_path
from paragate.services.intake import dealing
from paragate.services.intake.identity import (
    Identities,
    Name,
    locks_for,
    new_receipt,
    new_submission,
    receipt_lock,
)
from paragate.services.intake.sessions import Session
from paragate.services.intake.terms import fix_terms
from paragate.services.payments import lifecycle
from paragate.services.projects.options import options_of
from paragate.services.reputation.standing import mark_of, rerate
from paragate.store.statements import locked
from paragate.store.tables import Project, Submission

_REFUSAL = "You cannot take this task at the moment. The status page says why, and takes an appeal."
_BY_RECEIPT = locked(
    select(Submission).filter_by(project_id=bindparam("project"), receipt=bindparam("receipt")),
    Submission,
)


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
    name = Name(worker=named.worker, submission=named.submission)
    async with backend.write(*locks_for(project_id, [name])) as tx:
        project = await tx.project(project_id)
        identities = await Identities.load(tx, project_id, [name], lock=True)
        if not (refusal := await _refusal(tx, project, identities, name)):
            opened = await _open_verified(tx, project, identities, name)
            return await _deal_and_admit(tx, project, opened, prompt_ids=named.prompt_ids)
    raise refusal  # after the commit: the appeal link needs the worker's row


async def platform_confirms(http: aiohttp.ClientSession, project: Project, claim: Claim) -> bool:
    """With the platform away the worker still works, and reconciling verifies them later."""
    platform = options_of(project).connect(http)
    if not platform or not claim.worker or not claim.submission or claim.preview:
        return False
    try:
        theirs = await platform.submission(claim.submission)
    except PlatformError:
        return False
    return theirs is not None and theirs.worker == claim.worker


async def admit_claim(
    backend: Backend,
    project: Project,
    claim: Claim,
    *,
    confirmed: bool = False,
    finished: bool = False,
) -> Admission:
    """`confirmed`: the platform vouches for the ids. `finished`: the work is done, so take it."""
    receipt, name = claim.receipt or new_receipt(), None
    if claim.worker and (confirmed or options_of(project).trust_url_ids) and not claim.preview:
        name = Name(worker=claim.worker, submission=claim.submission or receipt, receipt=receipt)
    locks = locks_for(project.id, [name]) if name else [receipt_lock(project.id, receipt)]
    async with backend.write(*locks) as tx:
        opened = await tx.db.scalar(_BY_RECEIPT, {"project": project.id, "receipt": receipt})
        if opened and opened.preview != claim.preview:
            opened, receipt = None, new_receipt()
        refusal = None
        if name and not opened:
            name = replace(name, receipt=receipt)
            identities = await Identities.load(tx, project.id, [name], lock=True)
            # An old link must not take an id back from the worker who has it now.
            opened = None if confirmed else identities.displaced(name)
            if not opened and not finished:
                refusal = await _refusal(tx, project, identities, name)
            if not opened and not refusal:
                opened = await _open_verified(tx, project, identities, name)
        if not refusal:
            opened = opened or _open_claimed(tx, project, claim, receipt)
            return await _deal_and_admit(tx, project, opened, on_page=claim.prompts)
    raise refusal


async def _refusal(
    tx: Transaction, project: Project, identities: Identities, name: Name
) -> WorkerBlockedError | None:
    if identities.own(name):
        return None  # work under way is never cut off
    worker = await identities.worker(name.worker)
    only_watching = options_of(project).shadow and mark_of(tx, worker) != "blocked"
    # Time only lifts a block, and whatever could bring one rates the worker at once.
    if worker.standing != "blocked" or only_watching:
        return None
    if (await rerate(tx, worker)).standing != "blocked":
        return None
    path = refusal_status_path(tx.signer, worker, project.id)
    return WorkerBlockedError(_REFUSAL, status_path=path)


async def _open_verified(
    tx: Transaction, project: Project, identities: Identities, name: Name
) -> Submission:
    identity = identities.match(name, "session")
    if identity.refusal:
        raise ConflictError(identity.refusal)
    return await identities.verify(identity, abandon_at=_abandon_at(tx, project))


def _open_claimed(tx: Transaction, project: Project, claim: Claim, receipt: str) -> Submission:
    abandon_at = None if claim.preview else _abandon_at(tx, project)
    submission = new_submission(project, receipt, tx.now, abandon_at)
    submission.preview = claim.preview
    lifecycle.claim(submission, claim.worker, claim.submission)
    tx.db.add(submission)
    return submission


def _abandon_at(tx: Transaction, project: Project) -> datetime:
    return tx.now + timedelta(seconds=options_of(project).abandon_seconds)


async def _deal_and_admit(
    tx: Transaction,
    project: Project,
    submission: Submission,
    *,
    prompt_ids: Sequence[str] | None = None,
    on_page: Sequence[NewPrompt] | None = None,
) -> Admission:
    is_new, options = submission.id is None, options_of(project)
    await tx.db.flush()
    deals = {} if is_new else await dealing.deals_of(tx, submission.id)
    if is_fresh := not submission.submitted_at and not deals:
        fix_terms(submission, project)
        if submission.full_task and (on_page is not None or prompt_ids == []):
            owed = await dealing.prompts_up_to(tx, project.id, submission.full_task)
            submission.full_task = max(1, owed)
    first = []
    if on_page is not None:
        first = await dealing.deal_from_page(tx, submission, deals, on_page)
    elif is_fresh and prompt_ids is not None:
        await dealing.deal_named(tx, submission, deals, prompt_ids)
    elif is_fresh:
        await dealing.deal_least_covered(tx, submission, deals, options)
    expires_at = tx.now + timedelta(seconds=tx.settings.session_seconds)
    rest = [deal for deal in deals.values() if deal not in first]
    return Admission(
        token=tx.signer.sign("session", name_of(tx.signer, submission), expires_at),
        session=Session(submission=submission, options=options, deals=[*first, *rest]),
    )
