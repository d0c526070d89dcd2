"""Which prompts a session gets, so that each collects its wanted number of sets."""

from collections.abc import Sequence

from sqlalchemy import Select, bindparam, or_, select

from paragate import limits
from paragate.errors import InvalidInputError
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import NewPrompt
from paragate.services.projects.options import ProjectOptions, options_of
from paragate.services.projects.prompts import prompt_id_for
from paragate.store.statements import changing
from paragate.store.tables import Deal, Project, ProjectPrompt, Submission

_OF_SUBMISSION = Deal.submission_id == bindparam("submission")
_DEALS = select(Deal).where(_OF_SUBMISSION).order_by(Deal.position)
_COUNT = (
    changing(Deal)
    .where(_OF_SUBMISSION, Deal.counted != bindparam("count"))
    .where(select(ProjectPrompt.id).where(ProjectPrompt.id == Deal.prompt_id).exists())
    .values(counted=bindparam("count"))
    .returning(Deal.prompt_id)
)
_COVER = (
    changing(ProjectPrompt)
    .where(ProjectPrompt.id.in_(bindparam("prompts", expanding=True)))
    .values(dealt=ProjectPrompt.dealt + bindparam("more"))
)


async def deals_of(tx: Transaction, submission_id: int) -> list[Deal]:
    return list(await tx.db.scalars(_DEALS, {"submission": submission_id}))


async def deal_least_covered(
    tx: Transaction, submission: Submission, options: ProjectOptions
) -> None:
    wanted = _confirmed(submission.project_id).order_by(ProjectPrompt.dealt, ProjectPrompt.position)
    if options.sets_per_prompt:
        wanted = wanted.where(ProjectPrompt.dealt < options.sets_per_prompt)
    unseen = wanted.where(ProjectPrompt.id.not_in(_seen_by(submission)))
    prompts = (await tx.db.scalars(unseen.limit(options.prompts_per_task))).all()
    if not prompts and submission.worker_id is None:
        # Anyone can claim an id, so claims alone must not leave a worker without work.
        prompts = (await tx.db.scalars(wanted.limit(options.prompts_per_task))).all()
    await _add(tx, submission, [deal_for(prompt) for prompt in prompts], required=True)


async def deal_named(
    tx: Transaction, submission: Submission, prompt_ids: Sequence[str]
) -> dict[str, Deal]:
    prompts = await confirmed_prompts(tx, submission.project_id, prompt_ids)
    return await _add(tx, submission, [deal_for(prompt) for prompt in prompts], required=True)


async def deal_from_page(
    tx: Transaction, submission: Submission, on_page: Sequence[NewPrompt]
) -> list[Deal]:
    """The page's prompts, in its order. It may hide some again, so none is required."""
    ids = [prompt_id_for(submission.project_id, prompt.text) for prompt in on_page]
    known = await tx.db.scalars(_confirmed(submission.project_id).where(ProjectPrompt.id.in_(ids)))
    slots = {prompt.id: prompt.slots for prompt in known}
    deals = [
        Deal(prompt_id=prompt_id, text=prompt.text, slots=slots.get(prompt_id) or prompt.slots)
        for prompt_id, prompt in zip(ids, on_page, strict=True)
    ]
    dealt = await _add(tx, submission, deals, required=False)
    return [dealt[prompt_id] for prompt_id in ids]


async def confirmed_prompts(
    tx: Transaction, project_id: str, prompt_ids: Sequence[str]
) -> list[ProjectPrompt]:
    named = _confirmed(project_id).where(ProjectPrompt.id.in_(prompt_ids))
    found = {prompt.id: prompt for prompt in await tx.db.scalars(named)}
    if unknown := [prompt_id for prompt_id in prompt_ids if prompt_id not in found]:
        raise InvalidInputError(f"Unknown prompt {unknown[0]!r}: this project does not have it.")
    return [found[prompt_id] for prompt_id in prompt_ids]


async def sets_owed(tx: Transaction, project_id: str, options: ProjectOptions) -> int:
    """How many sets a session owes when its page, not the server, chose the prompts."""
    if not options.pays_by_code:
        return 1
    # The code is the same for everyone, so a page of the worker's own must not earn it cheaply.
    full_task = _confirmed(project_id).limit(options.prompts_per_task)
    return max(1, len((await tx.db.scalars(full_task)).all()))


def deal_for(prompt: ProjectPrompt) -> Deal:
    return Deal(prompt_id=prompt.id, text=prompt.text, slots=prompt.slots)


async def count_deals(tx: Transaction, submission_id: int, *, counted: bool) -> None:
    """Count a session's prompts as covered, or hand them back to be dealt again."""
    changed = await tx.db.scalars(_COUNT, {"submission": submission_id, "count": counted})
    if prompt_ids := changed.all():
        await tx.db.execute(_COVER, {"prompts": prompt_ids, "more": 1 if counted else -1})


async def release_abandoned(backend: Backend) -> bool:
    async with backend.write() as tx:
        overdue = select(Submission).where(Submission.abandon_at <= tx.now).limit(100)
        abandoned = (await tx.db.scalars(overdue)).all()
        for submission in abandoned:
            submission.abandon_at = None
            await count_deals(tx, submission.id, counted=False)
    return bool(abandoned)


async def _add(
    tx: Transaction, submission: Submission, deals: Sequence[Deal], *, required: bool
) -> dict[str, Deal]:
    dealt = {deal.prompt_id: deal for deal in await deals_of(tx, submission.id)}
    for deal in deals:
        if deal.prompt_id in dealt:
            dealt[deal.prompt_id].slots = dealt[deal.prompt_id].slots or deal.slots
        else:
            deal.submission_id, deal.position, deal.required = submission.id, len(dealt), required
            dealt[deal.prompt_id] = deal
            tx.db.add(deal)
    if len(dealt) > limits.SETS_PER_SUBMISSION:
        raise InvalidInputError(f"A session takes at most {limits.SETS_PER_SUBMISSION} prompts.")
    # Prolific confirms its own participants, so a stranger with the link reserves nothing.
    project = await tx.db.get_one(Project, submission.project_id)
    if submission.abandon_at and (submission.worker_id or not options_of(project).prolific_study):
        await count_deals(tx, submission.id, counted=True)
    return dealt


def _confirmed(project_id: str) -> Select[ProjectPrompt]:
    return select(ProjectPrompt).where(
        ProjectPrompt.project_id == project_id, ProjectPrompt.confirmed.is_(True)
    )


def _seen_by(submission: Submission) -> Select[str]:
    if submission.worker_id:
        same_worker = Submission.worker_id == submission.worker_id
    else:
        same_worker = Submission.claimed_worker == (submission.claimed_worker or "")
    live = or_(Submission.submitted_at.is_not(None), Submission.abandon_at.is_not(None))
    return select(Deal.prompt_id).join(Submission).where(same_worker, live)
