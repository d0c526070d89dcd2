"""Which prompts a session gets, so that each collects its wanted number of sets."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Select, bindparam, or_, select

from paragate import limits
from paragate.errors import InvalidInputError
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import NewPrompt
from paragate.services.core.turns import take_turn
from paragate.services.intake.coverage import NONE, coverage_of, note_deal
from paragate.services.payments import lifecycle
from paragate.services.projects.options import ProjectOptions
from paragate.services.projects.prompts import prompt_id_for
from paragate.store.statements import many
from paragate.store.tables import Deal, ProjectPrompt, Submission

Deals = dict[str, Deal]  # a session's, by prompt id and in their order

_DEALS = select(Deal).filter_by(submission_id=bindparam("submission")).order_by(Deal.position)
_CONFIRMED = select(ProjectPrompt.id, ProjectPrompt.text, ProjectPrompt.slots).where(
    ProjectPrompt.project_id == bindparam("project"), ProjectPrompt.confirmed.is_(True)
)
_NAMED = _CONFIRMED.where(ProjectPrompt.id.in_(many("ids")))
_FIRST = _CONFIRMED.limit(bindparam("count"))
_WANTED = _FIRST.where(ProjectPrompt.taken < bindparam("most")).order_by(
    ProjectPrompt.dealt, ProjectPrompt.position
)
_SEEN = (
    select(Deal.prompt_id)
    .join(Submission)
    .where(or_(Submission.submitted_at.is_not(None), Submission.abandon_at.is_not(None)))
)
_UNSEEN_BY_WORKER = _WANTED.where(
    ProjectPrompt.id.not_in(_SEEN.where(Submission.worker_id == bindparam("worker")))
)
_UNSEEN_BY_CLAIMANT = _WANTED.where(
    ProjectPrompt.id.not_in(_SEEN.where(Submission.claimed_worker == bindparam("worker")))
)
_NO_LIMIT = 2**31 - 1


async def deals_of(tx: Transaction, submission_id: int) -> Deals:
    return {
        one.prompt_id: one for one in await tx.db.scalars(_DEALS, {"submission": submission_id})
    }


async def deal_least_covered(
    tx: Transaction, submission: Submission, deals: Deals, options: ProjectOptions
) -> None:
    if options.sets_per_prompt and submission.worker_id:
        await tx.lock(f"dealing:{submission.project_id}")  # or two could take the last place
    wanted = {
        "project": submission.project_id,
        "count": options.prompts_per_task,
        "most": options.sets_per_prompt or _NO_LIMIT,
        "worker": submission.worker_id or submission.claimed_worker or "",
    }
    # Anyone can claim an id, so claims alone must not leave a worker without work.
    for query in [_UNSEEN_BY_WORKER] if submission.worker_id else [_UNSEEN_BY_CLAIMANT, _WANTED]:
        if found := await _as_deals(tx, query, wanted):
            await _add(tx, submission, deals, list(found.values()), required=True)
            return


async def deal_named(
    tx: Transaction, submission: Submission, deals: Deals, prompt_ids: Sequence[str]
) -> None:
    named = await confirmed_prompts(tx, submission.project_id, prompt_ids)
    await _add(tx, submission, deals, named, required=True)


async def deal_from_page(
    tx: Transaction, submission: Submission, deals: Deals, on_page: Sequence[NewPrompt]
) -> list[Deal]:
    """The page's prompts, in its order. It may hide some again, so none is required."""
    ids = [prompt_id_for(submission.project_id, prompt.text) for prompt in on_page]
    new = {"project": submission.project_id, "ids": [one for one in ids if one not in deals]}
    known = await _as_deals(tx, _NAMED, new) if new["ids"] else {}
    for key, prompt in zip(ids, on_page, strict=True):
        ours = known[key].slots if key in known else []
        shown = Deal(prompt_id=key, text=prompt.text, slots=ours or prompt.slots)
        await _add(tx, submission, deals, [shown], required=False, of_project=key in known)
    return [deals[key] for key in ids]


async def confirmed_prompts(
    tx: Transaction, project_id: str, prompt_ids: Sequence[str]
) -> list[Deal]:
    """As they would be dealt."""
    found = await _as_deals(tx, _NAMED, {"project": project_id, "ids": prompt_ids})
    if unknown := [prompt_id for prompt_id in prompt_ids if prompt_id not in found]:
        raise InvalidInputError(f"Unknown prompt {unknown[0]!r}: this project does not have it.")
    return [found[prompt_id] for prompt_id in prompt_ids]


async def prompts_up_to(tx: Transaction, project_id: str, count: int) -> int:
    return len((await tx.db.execute(_FIRST, {"project": project_id, "count": count})).all())


async def release_abandoned(backend: Backend) -> bool:
    overdue = select(Submission).where(Submission.abandon_at <= backend.clock())
    return bool(await take_turn(backend, "abandon", overdue, _abandon, size=100))


async def _abandon(tx: Transaction, submissions: Sequence[Submission]) -> None:
    for submission in submissions:
        lifecycle.abandon(tx, submission)


async def _as_deals(
    tx: Transaction, prompts: Select[str, str, list[str]], values: Mapping[str, object]
) -> Deals:
    rows = await tx.db.execute(prompts, values)
    return {key: Deal(prompt_id=key, text=text, slots=slots) for key, text, slots in rows}


async def _add(
    tx: Transaction,
    submission: Submission,
    deals: Deals,
    more: Sequence[Deal],
    *,
    required: bool,
    of_project: bool = True,
) -> None:
    coverage = await coverage_of(tx, submission) if of_project else NONE
    for deal in more:
        if earlier := deals.get(deal.prompt_id):
            earlier.slots = earlier.slots or deal.slots
        else:
            deal.submission_id, deal.position, deal.required = submission.id, len(deals), required
            deal.counted, deal.taken = coverage
            note_deal(tx, deal.prompt_id, coverage)
            deals[deal.prompt_id] = deal
            tx.db.add(deal)
    if len(deals) > limits.SETS_PER_SUBMISSION:
        raise InvalidInputError(f"A session takes at most {limits.SETS_PER_SUBMISSION} prompts.")
