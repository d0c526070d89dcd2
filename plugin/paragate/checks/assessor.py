"""Scores sets of paraphrases. The server, `check` and `evaluate` all go through these steps."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cachetools import LRUCache

from paragate.checks.context import Context, Timeline
from paragate.checks.deep.advice import advise
from paragate.checks.deep.model import SHIPPED, Model
from paragate.checks.deep.observing import Columns, Numbered, Observed, observe, pairs_to_read
from paragate.checks.deep.probes import SCORES
from paragate.checks.deep.reader import Reader
from paragate.checks.deep.reading import Pair, Reading
from paragate.checks.deep.scoring import assessments
from paragate.checks.deep.table import Summary, tabulate
from paragate.checks.quick.proofreader import shared_proofreader
from paragate.checks.results import EarlierSet, Hint, SetAssessment
from paragate_workers.work import Prompt, WrittenSet

_CHUNK_CHARACTERS = 16_000  # about 200 short pairs: a second or two
_LEAST_PAIR_CHARACTERS = 60
_CACHE_BYTES = 64 * 2**20


class Assessor:
    """Not thread-safe: call it from one thread at a time."""

    def __init__(self, reader: Reader, model: Model) -> None:
        self._reader = reader
        self._model = model
        # A draft comes again with each change to a sibling, and once more when it is submitted.
        self._readings: LRUCache[Pair, Reading] = LRUCache(
            _CACHE_BYTES, lambda reading: 30_000 + reading.word_states.nbytes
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
        summaries = [one.summary for one in earlier]
        timeline = Timeline(
            Numbered(written=one.written, number=number) for number, one in enumerate(earlier)
        )
        for chunk in _chunks(sets):
            contexts = []
            for number, written in enumerate(chunk, len(summaries)):
                contexts.append(timeline.context_of(written))
                timeline.add(Numbered(written=written, number=number))
            observed, columns, new = self._tabulate(chunk, contexts, summaries)
            summaries += new
            on_progress(sum(len(written.texts) for written in chunk))
            yield from assessments(self._model, observed, columns, new)

    def deep_hints(self, prompt: Prompt, texts: Sequence[str]) -> list[list[Hint]]:
        """A list for each text. Each is judged alone, so a hint stays put while siblings change."""
        drafts = [WrittenSet(prompt=prompt, texts=(text,)) for text in texts]
        observed, columns, _ = self._tabulate(drafts, [Context()] * len(drafts), ())
        rows = self._model.alone.scores(columns).tolist() if columns else []
        hints = [
            advise(text, dict(zip(SCORES, scores, strict=True)), self._model.probes)
            for text, scores in zip(observed.texts, rows, strict=True)
        ]
        return [hints[draft.rows[0]] if draft.rows else [] for draft in observed.sets]

    def _tabulate(
        self,
        sets: Sequence[WrittenSet],
        contexts: Sequence[Context[Numbered]],
        earlier: Sequence[Summary],
    ) -> tuple[Observed, Columns, list[Summary]]:
        pairs = [pair for written in sets for pair in pairs_to_read(written).values()]
        readings = {pair: self._readings[pair] for pair in pairs if pair in self._readings}
        fresh = self._reader.read([pair for pair in pairs if pair not in readings])
        self._readings.update(fresh)
        observed = observe(sets, contexts, readings | fresh)
        probed = self._model.probes.apply([text.reading for text in observed.texts])
        return observed, *tabulate(observed, probed, earlier)


def _chunks(sets: Sequence[WrittenSet]) -> Iterator[list[WrittenSet]]:
    chunk: list[WrittenSet] = []
    characters = 0
    for written in sets:
        chunk.append(written)
        prompt = len(written.prompt.text)
        characters += sum(max(_LEAST_PAIR_CHARACTERS, prompt + len(text)) for text in written.texts)
        if characters >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
