"""A file's sets, assessed and rated in one pass."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import cast

from paragate.checks.balance import balanced
from paragate.checks.intents.vectors import Vectors
from paragate.checks.ratings import RatedPair, Ratings
from paragate.checks.results import SetAssessment
from paragate.checks.steps import pairs_of
from paragate.corpus.analysis.analyst import Rate
from paragate.corpus.entries import Entry, time_order
from paragate.corpus.judging import decided_records
from paragate.corpus.records import Record
from paragate_workers.filters import Filter
from paragate_workers.work import WrittenSet

Assess = Callable[[Sequence[WrittenSet]], Iterator[SetAssessment]]


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """Both lists are in the file's order."""

    records: list[Record]
    pairs: list[RatedPair]

    def rated_records(self, indexes: Sequence[int] | None = None) -> Iterator[Record]:
        for index in range(len(self.records)) if indexes is None else indexes:
            yield cast(Record, {**self.records[index], **asdict(self.pairs[index].ratings)})

    def balanced(self, per_range: int | None) -> list[int]:
        """Indexes, drawn from the correct pairs whose payment would not be held."""
        kept = [
            index
            for index, record in enumerate(self.records)
            if record["decision"] == "pay" and not record["incorrect"]
        ]
        overlaps = [self.pairs[index].ratings.overlap for index in kept]
        return [kept[place] for place in balanced(overlaps, per_range)]


def analyse(
    entries: Sequence[Entry],
    assess: Assess,
    rate: Rate,
    on_progress: Callable[[int], None],
    text_filter: Filter,
    vectors: Vectors | None = None,
) -> Analysis:
    order = time_order(entries)
    assessed: dict[int, SetAssessment] = {}
    rated: dict[int, Ratings] = {}
    # Each set is rated as its assessment arrives, while the assessor still has its readings.
    for index, assessment in zip(order, assess([entries[at].written for at in order]), strict=True):
        entry = entries[index]
        assessed[index] = assessment
        rated.update(zip(entry.places, rate(pairs_of(entry.written)), strict=True))
        on_progress(len(entry.places))
    assessments = [assessed[index] for index in range(len(entries))]
    _, records = decided_records(entries, assessments, text_filter, vectors)
    pairs = [
        RatedPair(
            source=record["source"],
            text=record["paraphrase"],
            is_correct=not record["incorrect"],
            ratings=rated[place],
        )
        for record, place in zip(records, sorted(rated), strict=True)
    ]
    return Analysis(records=records, pairs=pairs)
