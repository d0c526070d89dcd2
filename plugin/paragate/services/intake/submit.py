"""Take finished work. It is committed before anything judges it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Self

from pydantic import Field, model_validator
from sqlalchemy import select

from paragate import limits
from paragate.errors import ConflictError, ForbiddenError, InvalidInputError
from paragate.services.core.alerts import clear_alert, raise_alert
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import Id, NewPrompt, Texts, WorkerInput
from paragate.services.intake import dealing
from paragate.services.intake.sessions import Session, Ticket, describe_session, submission_of
from paragate.services.projects.options import ProjectOptions, options_of
from paragate.services.projects.prompts import prompt_id_for
from paragate.store.tables import Deal, Project, ProjectPrompt, StoredSet, Submission

_UNKNOWN_PROMPTS = (
    "Workers' pages show prompts that this project does not have."
    " Their work stays pending until you confirm those prompts."
)
_SETS_MISSING = (
    "A submission lacked prompts that the server dealt, so it will be held. If your own page shows"
    " the prompts, open its sessions with their prompt_ids, or with an empty list."
)
_DISPLACED = (
    "Work has arrived for a submission id that had passed to another worker."
    " To pay it, name its receipt under an id of its own in the gate call."
)


class Typing(WorkerInput):
    seconds: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    typed: int | None = Field(default=None, ge=0, lt=2**31)
    pasted: int | None = Field(default=None, ge=0, lt=2**31)


class FinishedSet(WorkerInput):
    prompt_id: Id | None = None
    prompt: NewPrompt | None = Field(default=None, description="In place of `prompt_id`.")
    texts: Texts
    typing: Typing | None = None

    @model_validator(mode="after")
    def _names_its_prompt(self) -> Self:
        if not (self.prompt_id or self.prompt):
            raise ValueError("prompt_id is missing")
        return self


class FinishedWork(WorkerInput):
    sets: list[FinishedSet] = Field(min_length=1, max_length=limits.SETS_PER_SUBMISSION)


async def submit(backend: Backend, ticket: Ticket, work: FinishedWork) -> Session:
    async with backend.write() as tx:
        submission = await submission_of(tx, ticket)
        if submission.preview:
            raise ForbiddenError("This is a preview. Accept the task before you submit work.")
        sets = by_prompt(submission.project_id, work.sets)
        if submission.content_digest is None:
            submission.late = submission.abandon_at is None or tx.now > ticket.expires_at
            await store_work(tx, submission, sets)
        elif submission.content_digest != content_digest(sets):
            raise ConflictError("This session has already submitted other text.")
        return await describe_session(tx, submission)


def by_prompt(project_id: str, sets: Sequence[FinishedSet]) -> dict[str, FinishedSet]:
    found = {
        prompt_id_for(project_id, one.prompt.text) if one.prompt else str(one.prompt_id): one
        for one in sets
    }
    if len(found) < len(sets):
        raise InvalidInputError("Two sets name the same prompt.")
    return found


def content_digest(sets: Mapping[str, FinishedSet]) -> str:
    content = sorted((prompt_id, one.texts) for prompt_id, one in sets.items())
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


async def store_work(
    tx: Transaction, submission: Submission, sets: Mapping[str, FinishedSet]
) -> None:
    options = options_of(await tx.db.get_one(Project, submission.project_id))
    submission.missing_sets = await _count_missing(tx, submission, options, sets)
    deals = await _deals_for(tx, submission, sets)
    await _record_page_prompts(tx, submission, [deals[prompt_id] for prompt_id in sets])

    submission.submitted_at = submission.assess_at = tx.now
    submission.settles_at = tx.now + timedelta(seconds=options.settle_seconds)
    submission.content_digest, submission.abandon_at = content_digest(sets), None
    tx.db.add_all(
        StoredSet(
            submission_id=submission.id,
            prompt_id=prompt_id,
            slots=deals[prompt_id].slots,
            texts=one.texts,
            submitted_at=tx.now,
            **(one.typing or Typing()).model_dump(),
        )
        for prompt_id, one in sets.items()
    )
    await dealing.count_deals(tx, submission.id, counted=True)
    await clear_alert(tx, submission.project_id, "never_received", submission)
    if submission.displaced:
        await raise_alert(tx, submission.project_id, "displaced", _DISPLACED, submission)


def is_answered(texts: Sequence[str], options: ProjectOptions) -> bool:
    """At least half filled in."""
    fields = options.paraphrases_per_prompt if options.pays_by_code else 1
    return 2 * sum(bool(text.strip()) for text in texts) >= max(fields, len(texts))


async def _count_missing(
    tx: Transaction,
    submission: Submission,
    options: ProjectOptions,
    sets: Mapping[str, FinishedSet],
) -> int:
    written = {prompt_id for prompt_id, one in sets.items() if is_answered(one.texts, options)}
    dealt = {deal.prompt_id for deal in await dealing.deals_of(tx, submission.id) if deal.required}
    if dealt:
        if dealt - sets.keys():
            await raise_alert(tx, submission.project_id, "sets_missing", _SETS_MISSING)
        return len(dealt - written)
    return max(0, await dealing.sets_owed(tx, submission.project_id, options) - len(written))


async def _deals_for(
    tx: Transaction, submission: Submission, sets: Mapping[str, FinishedSet]
) -> dict[str, Deal]:
    if on_page := [one.prompt for one in sets.values() if one.prompt]:
        await dealing.deal_from_page(tx, submission, on_page)
    deals = {deal.prompt_id: deal for deal in await dealing.deals_of(tx, submission.id)}
    if undealt := [prompt_id for prompt_id in sets if prompt_id not in deals]:
        return await dealing.deal_named(tx, submission, undealt)
    return deals


async def _record_page_prompts(tx: Transaction, submission: Submission, deals: list[Deal]) -> None:
    ids = [deal.prompt_id for deal in deals]
    known = set(await tx.db.scalars(select(ProjectPrompt.id).where(ProjectPrompt.id.in_(ids))))
    unknown = [deal for deal in deals if deal.prompt_id not in known]
    tx.db.add_all(
        ProjectPrompt(
            id=deal.prompt_id,
            project_id=submission.project_id,
            text=deal.text,
            slots=[],  # one worker's page must not set the slots of everyone else
            confirmed=False,
        )
        for deal in unknown
    )
    if unknown:
        await raise_alert(
            tx, submission.project_id, "unconfirmed_prompts", _UNKNOWN_PROMPTS, again=True
        )
