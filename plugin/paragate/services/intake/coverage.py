"""How a submission's deals count for their prompts.

Any live deal makes its prompt the later choice for the next session. Only one that a stranger
could not have made uses up one of the prompt's wanted sets.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, exists, select

from paragate.services.core.backend import Transaction
from paragate.services.projects.options import options_of
from paragate.store.statements import changing, for_each_row, many
from paragate.store.tables import Deal, ProjectPrompt, Submission

_DEALS = select(Deal.submission_id, Deal.prompt_id, Deal.counted, Deal.taken).where(
    Deal.submission_id.in_(many("ids")),
    exists().where(ProjectPrompt.id == Deal.prompt_id),
)
_SET_DEAL = changing(Deal).filter_by(submission_id=bindparam("of"), prompt_id=bindparam("prompt"))
_ADD_TO_PROMPT = (
    changing(ProjectPrompt)
    .filter_by(id=bindparam("prompt"))
    .values(
        dealt=ProjectPrompt.dealt + bindparam("more_dealt"),
        taken=ProjectPrompt.taken + bindparam("more_taken"),
    )
)


class Coverage(NamedTuple):
    counted: bool
    taken: bool


NONE = Coverage(counted=False, taken=False)


async def coverage_of(tx: Transaction, submission: Submission) -> Coverage:
    if submission.state == "open":
        is_live = submission.abandon_at is not None
        return Coverage(counted=is_live, taken=is_live and submission.worker_id is not None)
    if submission.state == "unverified":
        # It may never be decided, and anyone can send it, so only good work keeps its prompts.
        # A platform with an API confirms its own workers, so the rest are strangers.
        platform = options_of(await tx.project(submission.project_id)).platform
        is_good = submission.would_have == "pay" and not platform
        return Coverage(counted=is_good or submission.would_have is None, taken=is_good)
    is_kept = submission.decision in ("pending", "pay") and not submission.withdrawn
    return Coverage(counted=is_kept, taken=is_kept)


async def cover(tx: Transaction, submissions: Sequence[Submission]) -> None:
    """Bring their deals in line with their state."""
    await _set(tx, {one.id: await coverage_of(tx, one) for one in set(submissions)})


async def uncover(tx: Transaction, submissions: Sequence[Submission]) -> None:
    """Call this before deleting submissions."""
    await _set(tx, {one.id: NONE for one in submissions})


def note_deal(tx: Transaction, prompt_id: str, now: Coverage, before: Coverage = NONE) -> None:
    if now != before:
        change = (prompt_id, now.counted - before.counted, now.taken - before.taken)
        tx.defer(_update_prompts, change)


async def _set(tx: Transaction, wanted: dict[int, Coverage]) -> None:
    changed: list[dict[str, Any]] = []
    for key, prompt_id, *flags in await tx.db.execute(_DEALS, {"ids": list(wanted)}):
        if (before := Coverage(*flags)) != wanted[key]:
            changed.append({"of": key, "prompt": prompt_id, **wanted[key]._asdict()})
            note_deal(tx, prompt_id, wanted[key], before)
    await for_each_row(tx.db, _SET_DEAL, changed)


async def _update_prompts(tx: Transaction, changes: Sequence[tuple[str, int, int]]) -> None:
    """Last and in order: every session on these prompts waits for their rows until the commit."""
    sums: dict[str, Counter[str]] = defaultdict(Counter)
    for prompt_id, dealt, taken in changes:
        sums[prompt_id]["more_dealt"] += dealt
        sums[prompt_id]["more_taken"] += taken
    rows = [{"prompt": prompt_id, **sums[prompt_id]} for prompt_id in sorted(sums)]
    await for_each_row(tx.db, _ADD_TO_PROMPT, rows)
