"""Take finished work. It is committed before anything judges it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import Field, model_validator
from sqlalchemy import insert, select

from paragate import limits
from paragate.errors import ConflictError, ForbiddenError, InvalidInputError
from paragate.services.core.alerts import raise_alert
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import Id, NewPrompt, Texts, WorkerInput
from paragate.services.intake import dealing
from paragate.services.intake.sessions import Session, Ticket, session_of, submission_of
from paragate.services.intake.terms import missing_from_session
from paragate.services.payments import lifecycle
from paragate.services.projects.options import options_of
from paragate.services.projects.prompts import prompt_id_for
from paragate.store.statements import for_each_row, upserting
from paragate.store.tables import Deal, ProjectPrompt, StoredSet, Submission
from paragate_workers.pasting import Excuse, is_mostly_pasted, pasted_under

NEW_SET = insert(StoredSet)

_UNKNOWN_PROMPTS = (
    "Workers' pages show prompts that this project does not have."
    " Their work stays pending until you confirm those prompts."
)
_SETS_MISSING = (
    "A submission lacked prompts that the server dealt, so it will be held. If your own page shows"
    " the prompts, open its sessions with their prompt_ids, or with an empty list."
)
_SHORT_TASK = (
    "A page sent less than a whole task, so its work will be held. If that page is yours, set"
    " prompts_per_task and paraphrases_per_prompt to what it shows."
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
    paste_excuse: Excuse | None = Field(
        default=None, description="Why text from outside the page was let in."
    )

    @model_validator(mode="after")
    def _names_its_prompt(self) -> Self:
        if not (self.prompt_id or self.prompt):
            raise ValueError("prompt_id is missing")
        return self


class FinishedWork(WorkerInput):
    sets: list[FinishedSet] = Field(min_length=1, max_length=limits.SETS_PER_SUBMISSION)


async def submit(backend: Backend, ticket: Ticket, work: FinishedWork) -> Session:
    async with backend.write() as tx:
        submission = await submission_of(tx, ticket, lock=True)
        if submission.preview:
            raise ForbiddenError("This is a preview. Accept the task before you submit work.")
        sets = by_prompt(submission.project_id, work.sets)
        digest = content_digest({prompt_id: one.texts for prompt_id, one in sets.items()})
        deals = await dealing.deals_of(tx, submission.id)
        if submission.content_digest is None:
            await _store(tx, submission, deals, sets, ticket)
            submission.content_digest = digest
        elif submission.content_digest != digest:
            raise ConflictError("This session has already submitted other text.")
        return await session_of(tx, submission, deals)


def by_prompt(project_id: str, sets: Sequence[FinishedSet]) -> dict[str, FinishedSet]:
    found = {
        prompt_id_for(project_id, one.prompt.text) if one.prompt else str(one.prompt_id): one
        for one in sets
    }
    if len(found) < len(sets):
        raise InvalidInputError("Two sets name the same prompt.")
    return found


def content_digest(texts: Mapping[str, Sequence[str]]) -> str:
    return hashlib.sha256(json.dumps(sorted(texts.items())).encode()).hexdigest()


def set_row(
    submission: Submission, prompt_id: str, slots: Sequence[str], texts: Sequence[str]
) -> dict[str, Any]:
    """For NEW_SET."""
    return {
        "submission_id": submission.id,
        "prompt_id": prompt_id,
        "slots": list(slots),
        "texts": list(texts),
        "submitted_at": submission.submitted_at,
    }


async def _store(
    tx: Transaction,
    submission: Submission,
    deals: dealing.Deals,
    sets: Mapping[str, FinishedSet],
    ticket: Ticket,
) -> None:
    options = options_of(await tx.project(submission.project_id))
    dealt = {prompt_id for prompt_id, deal in deals.items() if deal.required}
    texts = {prompt_id: one.texts for prompt_id, one in sets.items()}
    missing = missing_from_session(submission, texts, dealt, by_code_alone=bool(options.platform))
    if dealt - sets.keys():
        raise_alert(tx, submission.project_id, "sets_missing", _SETS_MISSING)
    elif missing and options.platform and not dealt:
        raise_alert(tx, submission.project_id, "short_task", _SHORT_TASK)

    if on_page := [one.prompt for one in sets.values() if one.prompt]:
        await dealing.deal_from_page(tx, submission, deals, on_page)
    if undealt := [prompt_id for prompt_id in sets if prompt_id not in deals]:
        await dealing.deal_named(tx, submission, deals, undealt)
    await _record_page_prompts(tx, submission, [deals[key] for key in sets if key not in dealt])

    submission.late = submission.abandon_at is None or tx.now > ticket.expires_at
    await lifecycle.receive(tx, submission, options, tx.now, missing)
    rows = [
        set_row(submission, prompt_id, deals[prompt_id].slots, one.texts)
        | _how_written(submission, one)
        for prompt_id, one in sets.items()
    ]
    await for_each_row(tx.db, NEW_SET, rows)
    if submission.displaced:
        raise_alert(tx, submission, "displaced", _DISPLACED)


def _how_written(submission: Submission, one: FinishedSet) -> dict[str, Any]:
    typing, pasted = one.typing or Typing(), None
    if is_mostly_pasted(one.texts, typed=typing.typed, pasted=typing.pasted):
        pasted = pasted_under(submission.pasting, one.paste_excuse)
    return typing.model_dump() | {"mostly_pasted": pasted}


async def _record_page_prompts(tx: Transaction, submission: Submission, deals: list[Deal]) -> None:
    if not deals:
        return
    ids = [deal.prompt_id for deal in deals]
    known = set(await tx.db.scalars(select(ProjectPrompt.id).where(ProjectPrompt.id.in_(ids))))
    unknown = {deal.prompt_id: deal.text for deal in deals if deal.prompt_id not in known}
    if unknown:
        # One worker's page must not set the slots of everyone else.
        shared = {"project_id": submission.project_id, "slots": [], "confirmed": False}
        rows = [{"id": key, "text": unknown[key], **shared} for key in sorted(unknown)]
        await for_each_row(tx.db, upserting(tx.db, ProjectPrompt).on_conflict_do_nothing(), rows)
        raise_alert(tx, submission.project_id, "unconfirmed_prompts", _UNKNOWN_PROMPTS, again=True)
