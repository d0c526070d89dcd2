"""Whether the corpus keeps a text, once its work is paid.

A person's choice outranks a reviewer's labels, and those outrank the model's.
"""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Row, Select, select
from sqlalchemy.ext.asyncio import AsyncSession

from paragate.store.evidence import LATEST_REVIEW
from paragate.store.labels import Labels, Opinions, TextPlace, opinions_on, standing_labels
from paragate.store.tables import StoredSet, TextChoice
from paragate.store.tables.rescue import Choice, DoubtState
from paragate_workers.filters import Filter, FilterName

JUDGED = (  # what `outcomes_of` reads
    *(StoredSet.id, StoredSet.texts, StoredSet.text_results, StoredSet.findings),
    LATEST_REVIEW.label("verdict"),
)
UNDECIDED: tuple[DoubtState, ...] = ("unsure", "wrong")

SetRow = Row[*tuple[Any, ...]]


class Said(NamedTuple):
    """By people, about some sets."""

    opinions: dict[TextPlace, Opinions]
    choices: dict[TextPlace, Choice | None]


class Outcome(NamedTuple):
    labels: Labels
    is_reviewed: bool  # the labels are a person's
    choice: Choice | None
    kept: bool
    doubt: DoubtState | None  # None: every filter keeps it, or it is blank
    chance_wrong: float  # a choice does not move it

    def kept_by(self, name: FilterName) -> bool:
        return name == "sure" if self.doubt == "unsure" else self.kept


async def said_about(db: AsyncSession, set_ids: Collection[int] | Select[int]) -> Said:
    rows = select(TextChoice.set_id, TextChoice.text_index, TextChoice.choice)
    found = await db.execute(rows.where(TextChoice.set_id.in_(set_ids)).order_by(TextChoice.id))
    choices = {(set_id, index): choice for set_id, index, choice in found}
    return Said(await opinions_on(db, set_ids), choices)


def outcomes_of(stored: SetRow, said: Said, text_filter: Filter) -> list[Outcome]:
    """One for each text, and none until the set is assessed."""
    by_model = text_filter.apply(stored.text_results, stored.findings)
    outcomes = []
    for index, labels in enumerate(standing_labels(stored.id, by_model, said.opinions)):
        is_reviewed = (stored.id, index) in said.opinions
        if stored.verdict == "cheated" and not is_reviewed:  # said of the set as a whole
            labels, is_reviewed = tuple(dict.fromkeys(("cheating", *labels))), True
        left_out = text_filter.leaves_out(labels)
        scores = stored.text_results[index]["scores"]
        chance = float(left_out) if is_reviewed else text_filter.chance_wrong(scores)
        choice = said.choices.get((stored.id, index))
        doubt: DoubtState | None
        if not stored.texts[index].strip():
            kept, doubt = False, None
        elif choice:
            kept, doubt = (True, "kept") if choice == "keep" else (False, "dropped")
        elif by_model[index].unsure and not is_reviewed:
            kept, doubt = not left_out, "unsure"
        else:
            kept, doubt = not left_out, "wrong" if left_out else None
        outcomes.append(Outcome(labels, is_reviewed, choice, kept, doubt, chance))
    return outcomes
