"""The labels that stand on a paraphrase: a reviewer's where there are any, else the model's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Select, exists, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import aliased

from paragate.store.tables import TextLabel
from paragate_workers.filters import Filtered

Labels = tuple[str, ...]  # empty means correct
Opinions = dict[str, Labels]  # by reviewer; the latest to speak comes last
TextPlace = tuple[int, int]  # the set's id and the text's index

_undoing = aliased(TextLabel)
STANDS = ~exists().where(
    _undoing.set_id == TextLabel.set_id, _undoing.step == TextLabel.step, _undoing.undoes
)


async def opinions_on(
    db: AsyncSession, set_ids: Iterable[int] | Select[int]
) -> dict[TextPlace, Opinions]:
    """Each reviewer's latest labels that are not undone."""
    rows = select(TextLabel.set_id, TextLabel.text_index, TextLabel.actor, TextLabel.labels)
    rows = rows.where(TextLabel.set_id.in_(set_ids), STANDS).order_by(TextLabel.id)
    found: dict[TextPlace, Opinions] = defaultdict(dict)
    for set_id, index, actor, labels in await db.execute(rows):
        found[set_id, index].pop(actor, None)
        found[set_id, index][actor] = tuple(labels)
    return dict(found)


def standing_labels(
    set_id: int, by_model: Sequence[Filtered], opinions: Mapping[TextPlace, Opinions]
) -> list[Labels]:
    """One for each of an assessed set's texts."""
    return [
        next(reversed(opinions.get((set_id, index), {}).values()), text.labels)
        for index, text in enumerate(by_model)
    ]


def is_cheated(labels_of_set: Sequence[Labels]) -> bool:
    return 2 * sum("cheating" in labels for labels in labels_of_set) > len(labels_of_set)
