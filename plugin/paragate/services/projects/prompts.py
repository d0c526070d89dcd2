"""A project's prompts. Adding one that workers' pages already named confirms it."""

import hashlib
from collections.abc import Sequence

from sqlalchemy import func, insert, select

from paragate import limits
from paragate.errors import InvalidInputError
from paragate.services.core.alerts import clear_alert
from paragate.services.core.backend import Transaction
from paragate.services.core.fields import NewPrompt
from paragate.services.reputation.standing import rerate
from paragate.store.tables import ProjectPrompt, StoredSet, Submission, Worker

_IDS_PER_QUERY = 5_000


def prompt_id_for(project_id: str, text: str) -> str:
    # A page's markup may space a prompt otherwise than the requester's file did.
    plain = " ".join(text.split())
    return hashlib.sha256(f"{project_id}\n{plain}".encode()).hexdigest()[:24]


async def add_prompts(tx: Transaction, project_id: str, prompts: Sequence[NewPrompt]) -> list[str]:
    """Returns an id for each prompt, in order. The same text again is the same prompt."""
    ids = [prompt_id_for(project_id, prompt.text) for prompt in prompts]
    new: dict[str, NewPrompt] = {}
    for prompt_id, prompt in zip(ids, prompts, strict=True):
        new.setdefault(prompt_id, prompt)

    count = select(func.count()).where(ProjectPrompt.project_id == project_id)
    existing = await tx.db.scalar(count) or 0
    for start in range(0, len(ids) if existing else 0, _IDS_PER_QUERY):
        named = ProjectPrompt.id.in_(ids[start : start + _IDS_PER_QUERY])
        for stored in await tx.db.scalars(select(ProjectPrompt).where(named)):
            if given := new.pop(stored.id, None):
                await _confirm(tx, stored, given)

    if existing + len(new) > limits.PROMPTS_PER_PROJECT:
        raise InvalidInputError(f"A project takes at most {limits.PROMPTS_PER_PROJECT:,} prompts.")
    rows = [
        {"id": prompt_id, "text": prompt.text, "slots": prompt.slots, "position": position}
        for position, (prompt_id, prompt) in enumerate(new.items(), start=existing)
    ]
    if rows:
        shared = insert(ProjectPrompt).values(project_id=project_id, confirmed=True)
        await (await tx.db.connection()).execute(shared, rows)
    return ids


async def _confirm(tx: Transaction, stored: ProjectPrompt, given: NewPrompt) -> None:
    if "slots" in given.model_fields_set:
        stored.slots = given.slots
    if stored.confirmed:
        return
    stored.confirmed = True
    waiting = select(Submission).join(StoredSet).where(StoredSet.prompt_id == stored.id)
    for submission in await tx.db.scalars(waiting.where(StoredSet.worker_id.is_not(None))):
        held_by_policy = (submission.decision, submission.decided_by) == ("hold", "policy")
        submission.awaits_policy = submission.decision == "pending" or held_by_policy
        await rerate(tx, await tx.db.get_one(Worker, submission.worker_id))
    others = select(ProjectPrompt.id).filter_by(project_id=stored.project_id, confirmed=False)
    if not await tx.db.scalar(others.limit(1)):
        await clear_alert(tx, stored.project_id, "unconfirmed_prompts")
