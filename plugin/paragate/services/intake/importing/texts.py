"""A file's texts into their submissions, in place of any that differ."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import insert, select

from paragate.platforms.result_rows import ResultRow
from paragate.services.core.audit import audit
from paragate.services.core.backend import Transaction
from paragate.services.intake.coverage import coverage_of, note_deal
from paragate.services.intake.importing.content import sets_of
from paragate.services.intake.importing.matching import Match
from paragate.services.intake.submit import NEW_SET, set_row
from paragate.store.statements import for_each_row
from paragate.store.tables import Deal, ProjectPrompt, StoredSet, Submission
from paragate_workers.work import WrittenSet

_HOW_WRITTEN = ("seconds", "typed", "pasted", "mostly_pasted")


def sets_to_store(project_id: str, row: ResultRow) -> dict[str, WrittenSet]:
    """An unanswered prompt is missing, which holds the pay but says nothing of the worker."""
    sets = sets_of(project_id, row)
    return {key: one for key, one in sets.items() if any(one.texts)} or sets


async def store_texts(
    tx: Transaction, rows: Sequence[tuple[Submission, Match]], actor: str
) -> None:
    """The submissions are flushed already."""
    wanted = {one.id: sets_to_store(one.project_id, match.named.row) for one, match in rows}
    known = {one.id: (one, match) for one, match in rows if match.identity.submission}
    typing = await _drop_replaced(tx, known, wanted, actor)
    shown: dict[int, dict[str, list[str]]] = defaultdict(dict)
    for deal in await tx.db.scalars(select(Deal).where(Deal.submission_id.in_(known))):
        shown[deal.submission_id][deal.prompt_id] = deal.slots
    prompts = ProjectPrompt.id.in_({key for sets in wanted.values() for key in sets})
    ours = await tx.db.execute(select(ProjectPrompt.id, ProjectPrompt.slots).where(prompts))
    slots_by_prompt = dict(ours.all())

    sets, deals = [], []
    for submission, _ in rows:
        dealt, coverage = shown[submission.id], await coverage_of(tx, submission)
        for key, one in wanted[submission.id].items():
            slots = dealt.get(key, slots_by_prompt[key]) or list(one.prompt.slots)
            untimed = dict.fromkeys(_HOW_WRITTEN) | {"seconds": one.seconds}
            timed = typing.get((submission.id, key), untimed)
            sets.append(set_row(submission, key, slots, one.texts) | timed)
            if key not in dealt:
                place = {"submission_id": submission.id, "prompt_id": key, "position": len(dealt)}
                prompt = {"text": one.prompt.text, "slots": slots, "required": False}
                deals.append(place | prompt | coverage._asdict())
                dealt[key] = slots
                note_deal(tx, key, coverage)
    await for_each_row(tx.db, NEW_SET, sets)
    await for_each_row(tx.db, insert(Deal), deals)


async def _drop_replaced(
    tx: Transaction,
    known: dict[int, tuple[Submission, Match]],
    wanted: dict[int, dict[str, WrittenSet]],
    actor: str,
) -> dict[tuple[int, str], dict[str, Any]]:
    """A set that is the same stays, with its reviews, and leaves `wanted`.

    One that goes is kept in the audit trail. Returns how each of those was typed.
    """
    typing = {}
    stored = select(StoredSet).where(StoredSet.submission_id.in_(known)).order_by(StoredSet.id)
    for old in (await tx.db.scalars(stored)).all():
        (submission, match), key = known[old.submission_id], old.prompt_id
        if key in wanted[submission.id] and match.given[key] == match.stored[key]:
            del wanted[submission.id][key]
        elif key in wanted[submission.id] or match.named.is_whole:
            typing[submission.id, key] = {name: getattr(old, name) for name in _HOW_WRITTEN}
            audit(tx, actor, "replace_text", note=repr(old.texts), submission=submission)
            await tx.db.delete(old)
    await tx.db.flush()  # before new sets take the same prompts
    return typing
