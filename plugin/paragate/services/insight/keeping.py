"""What each filter would keep of a project's paid texts, and where the doubtful ones are."""

from dataclasses import dataclass
from typing import get_args

from sqlalchemy import func, select

from paragate.services.core.backend import Transaction
from paragate.services.projects.counting import tallies
from paragate.services.projects.options import options_of
from paragate.store.tables import Project, ProjectPrompt
from paragate.store.tables.rescue import DoubtState
from paragate_workers.filters import FilterName

MOST_INTENTS = 100


@dataclass(frozen=True, kw_only=True)
class Kept:
    texts: int  # repeats included
    error_share: float | None  # expected from the scores; what people have judged is known


@dataclass(frozen=True, kw_only=True)
class IntentDoubts:
    intent: str | None
    prompt_id: str | None  # of a prompt with no intent, which is its own
    title: str
    undecided: int


@dataclass(frozen=True, kw_only=True)
class Keeping:
    filter: FilterName
    paid_texts: int
    filters: dict[FilterName, Kept]
    states: dict[DoubtState, int]
    intents: list[IntentDoubts]  # the first 100 that have undecided texts, in the prompts' order
    recounting: bool  # after a change of filter, these figures are still catching up


async def keeping_of(tx: Transaction, project: Project) -> Keeping:
    counts = await tallies(tx, project.id, "paid", "kept", "errors", "doubts")
    kept, errors = counts["kept"], counts["errors"]
    return Keeping(
        filter=options_of(project).filter,
        paid_texts=counts["paid"]["texts"],
        filters={
            name: Kept(
                texts=kept[name],
                error_share=errors[name] / 1000 / kept[name] if kept[name] else None,
            )
            for name in get_args(FilterName)
        },
        states={state: counts["doubts"][state] for state in get_args(DoubtState)},
        intents=await _intents(tx, project.id),
        recounting=project.recount_after is not None,
    )


async def _intents(tx: Transaction, project_id: str) -> list[IntentDoubts]:
    prompt, first = ProjectPrompt, func.min(ProjectPrompt.position)
    waiting = (prompt.project_id == project_id, prompt.confirmed.is_(True), prompt.doubts > 0)
    named = select(first, prompt.intent, func.sum(prompt.doubts)).where(prompt.intent.is_not(None))
    named = named.where(*waiting).group_by(prompt.intent).order_by(first).limit(MOST_INTENTS)
    alone = select(prompt.position, prompt.id, prompt.text, prompt.doubts).filter_by(intent=None)
    alone = alone.where(*waiting).order_by(prompt.position).limit(MOST_INTENTS)
    placed = [
        (at, IntentDoubts(intent=name, prompt_id=None, title=str(name), undecided=count))
        for at, name, count in await tx.db.execute(named)
    ] + [
        (at, IntentDoubts(intent=None, prompt_id=key, title=text, undecided=count))
        for at, key, text, count in await tx.db.execute(alone)
    ]
    return [one for _, one in sorted(placed, key=lambda pair: pair[0])][:MOST_INTENTS]
