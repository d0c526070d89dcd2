"""Scores sets of paraphrases. The server, `check` and `evaluate` all go through these steps."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from pathlib import Path

from cachetools import LRUCache

from paragate.checks.context import Context, Timeline
from paragate.checks.correction import Correction
from paragate.checks.deep.advice import hints_for
from paragate.checks.deep.correcting import corrected
from paragate.checks.deep.model import SHIPPED, Model
from paragate.checks.deep.observing import Numbered, observe, pairs_to_read
from paragate.checks.deep.reader import Reader
from paragate.checks.deep.reading import Pair, Reading, Reads
from paragate.checks.deep.scoring import assessments
from paragate.checks.deep.table import Summary, Table, tabulate
from paragate.checks.quick.proofreader import shared_proofreader
from paragate.checks.reading_cache import ReadingCache
from paragate.checks.results import EarlierSet, Hint, SetAssessment
from paragate.checks.set_hints import with_unrelated_hint
from paragate.checks.steps import Steps, chunks
from paragate_workers.work import Prompt, WrittenSet

_CACHE_BYTES = 64 * 2**20


class Assessor:
    """Not thread-safe: call it from one thread at a time."""

    def __init__(self, reader: Reads, model: Model) -> None:
        self._model = model
        self._taught: tuple[Correction, Assessor] | None = None
        self._readings: ReadingCache[Reading] = ReadingCache(
            reader.read, LRUCache(_CACHE_BYTES, lambda reading: 30_000 + reading.word_states.nbytes)
        )

    @classmethod
    def load(cls, models_folder: Path | None = None, *, trained: Path = SHIPPED) -> "Assessor":
        reader = Reader(models_folder)
        shared_proofreader()  # built now, so that the first call is not the slow one
        return cls(reader, Model.load(trained))

    def assess(
        self,
        sets: Sequence[WrittenSet],
        earlier: Sequence[EarlierSet] = (),
        *,
        on_progress: Callable[[int], None] = lambda paraphrases: None,
    ) -> Iterator[SetAssessment]:
        """One result for each set. Both `sets` and `earlier` are in time order."""
        for table in self.tables(sets, earlier):
            on_progress(sum(len(one.written.texts) for one in table.observed.sets))
            yield from assessments(self._model, table)

    def tables(self, sets: Sequence[WrittenSet], earlier: Sequence[EarlierSet]) -> Iterator[Table]:
        """The heads' inputs, for a run of sets at a time."""
        summaries = [one.summary for one in earlier]
        timeline = Timeline(
            Numbered(written=one.written, number=number) for number, one in enumerate(earlier)
        )
        for chunk in chunks(sets):
            contexts = []
            for number, written in enumerate(chunk, len(summaries)):
                contexts.append(timeline.context_of(written))
                timeline.add(Numbered(written=written, number=number))
            table = self._tabulate(chunk, contexts, summaries)
            summaries += table.summaries
            yield table

    def taught(self, correction: Correction) -> "Assessor":
        """Shares the encoders and their readings. A correction to another model is left out."""
        if correction.base != self._model.version:
            return self
        if not self._taught or self._taught[0] != correction:
            other = copy(self)
            other._model, other._taught = corrected(self._model, correction), None
            self._taught = correction, other
        return self._taught[1]

    def deep_hints(self, prompt: Prompt, texts: Sequence[str]) -> list[list[Hint]]:
        """A list for each text. Each is judged alone, so a hint stays put while siblings change."""
        drafts = [WrittenSet(prompt=prompt, texts=(text,)) for text in texts]
        table = self._tabulate(drafts, [Context()] * len(drafts), ())
        similarities = [
            float(table.observed.texts[one.rows[0]].reading.similarity) if one.rows else 1.0
            for one in table.observed.sets
        ]
        return with_unrelated_hint(hints_for(self._model, table), prompt, texts, similarities)

    def read(self, pairs: Sequence[Pair]) -> dict[Pair, Reading]:
        """Recent readings are kept, so the corpus analysis does not pay for them again."""
        return self._readings.read(pairs)

    def read_ahead(self, pairs: Sequence[Pair]) -> Steps[None]:
        return self._readings.read_ahead(pairs)

    def pairs_to_read(self, sets: Sequence[WrittenSet]) -> list[Pair]:
        return [pair for written in sets for pair in pairs_to_read(written).values()]

    def _tabulate(
        self,
        sets: Sequence[WrittenSet],
        contexts: Sequence[Context[Numbered]],
        earlier: Sequence[Summary],
    ) -> Table:
        observed = observe(sets, contexts, self.read(self.pairs_to_read(sets)))
        return tabulate(observed, self._model.probes.apply(observed), earlier)
