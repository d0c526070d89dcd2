"""A project's prompts. Adding one that workers' pages already named confirms it."""

import hashlib
from collections.abc import Sequence

from sqlalchemy import func, select

from paragate import limits
from paragate.errors import InvalidInputError
from paragate.services.core.alerts import clear_alerts
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import NewPrompt
from paragate.services.core.turns import in_turns
from paragate.services.intents.versions import note_change
from paragate.services.payments import lifecycle
from paragate.services.reputation.standing import rerate_writers
from paragate.store.statements import for_each_row, upserting
from paragate.store.tables import ProjectPrompt, StoredSet, Submission
from paragate_workers.work import Prompt

_PROMPTS_A_TURN = 2_000


def prompt_id_for(project_id: str, text: str) -> str:
    # A page's markup may space a prompt otherwise than the requester's file did.
    plain = " ".join(text.split())
    return hashlib.sha256(f"{project_id}\n{plain}".encode()).hexdigest()[:24]


def as_given(prompt: Prompt) -> NewPrompt:
    """A known prompt that a file gives again without slots or an intent keeps its own."""
    given = {"text": prompt.text, "slots": prompt.slots, "intent": prompt.intent}
    return NewPrompt.model_validate({name: value for name, value in given.items() if value})


async def add_prompts(backend: Backend, project_id: str, prompts: Sequence[NewPrompt]) -> list[str]:
    """Returns an id for each prompt, in order. The same text again is the same prompt."""
    ids = [prompt_id_for(project_id, prompt.text) for prompt in prompts]
    given: dict[str, NewPrompt] = {}
    for prompt_id, prompt in zip(ids, prompts, strict=True):
        given.setdefault(prompt_id, prompt)
    async with backend.read() as tx:
        await tx.project(project_id)
        await check_room(tx, project_id, list(given))
    for turn in in_turns(list(given), _PROMPTS_A_TURN):
        async with backend.write(f"prompts:{project_id}") as tx:
            await _add(tx, project_id, {prompt_id: given[prompt_id] for prompt_id in turn})
            note_change(tx, project_id)
    return ids


async def check_room(tx: Transaction, project_id: str, ids: Sequence[str]) -> None:
    count = select(func.count()).where(ProjectPrompt.project_id == project_id)
    total = (await tx.db.scalar(count) or 0) + len(ids)
    for some in in_turns(ids, _PROMPTS_A_TURN) if total > limits.PROMPTS_PER_PROJECT else ():
        total -= await tx.db.scalar(select(func.count()).where(ProjectPrompt.id.in_(some))) or 0
    if total > limits.PROMPTS_PER_PROJECT:
        raise InvalidInputError(f"A project takes at most {limits.PROMPTS_PER_PROJECT:,} prompts.")


async def _add(tx: Transaction, project_id: str, given: dict[str, NewPrompt]) -> None:
    last = select(func.max(ProjectPrompt.position)).filter_by(project_id=project_id, confirmed=True)
    start = (await tx.db.scalar(last) or 0) + 1
    named = select(ProjectPrompt).where(ProjectPrompt.id.in_(given))
    stored = (await tx.db.scalars(named)).all()
    if unconfirmed := [one.id for one in stored if not one.confirmed]:
        await _count_their_sets(tx, project_id, unconfirmed)
    for one in stored:
        prompt = given.pop(one.id)
        one.confirmed = True
        if "slots" in prompt.model_fields_set:
            one.slots = prompt.slots
        if "intent" in prompt.model_fields_set:
            one.intent = prompt.intent
    rows = [
        {"id": prompt_id, "position": position, **prompt.model_dump()}
        for position, (prompt_id, prompt) in enumerate(given.items(), start)
    ]
    new = upserting(tx.db, ProjectPrompt).values(project_id=project_id, confirmed=True)
    # A worker's page may have named it since the query above.
    confirm = {"confirmed": True, "slots": new.excluded.slots, "intent": new.excluded.intent}
    await for_each_row(tx.db, new.on_conflict_do_update(index_elements=["id"], set_=confirm), rows)


async def _count_their_sets(tx: Transaction, project_id: str, confirmed: Sequence[str]) -> None:
    on_them = StoredSet.prompt_id.in_(confirmed)
    answering = Submission.id.in_(select(StoredSet.submission_id).where(on_them))
    await lifecycle.reopen_holds(tx, answering)
    await rerate_writers(tx, on_them, reopen_holds=False)
    others = select(ProjectPrompt.id).filter_by(project_id=project_id, confirmed=False)
    if not await tx.db.scalar(others.where(ProjectPrompt.id.not_in(confirmed)).limit(1)):
        clear_alerts(tx, project_id, "unconfirmed_prompts")
