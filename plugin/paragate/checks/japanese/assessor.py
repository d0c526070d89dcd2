"""Scores Japanese sets. The head judges meaning; only a visible pattern counts as cheating."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from cachetools import LRUCache

from paragate.checks.context import Context, Timeline
from paragate.checks.deep.reading import Pair
from paragate.checks.japanese.head import Head
from paragate.checks.japanese.measures import COSINE_LIFT, Measures, is_swapped, meaning_shares
from paragate.checks.japanese.patterns import SplitSet, patterns_of
from paragate.checks.japanese.reader import Reader
from paragate.checks.japanese.verdicts import (
    chance_cheated,
    judge_text,
    meaning_hints,
    summary_of,
    without_idioms,
)
from paragate.checks.reading_cache import ReadingCache
from paragate.checks.results import EarlierSet, Hint, SetAssessment
from paragate.checks.set_hints import with_unrelated_hint
from paragate.checks.steps import Steps, chunks, pairs_of
from paragate_workers.text import words
from paragate_workers.work import Prompt, WrittenSet

_PAIRS_KEPT = 2_000
_IF_SWAPPED = 0.85


class JapaneseAssessor:
    """Not thread-safe: call it from one thread at a time."""

    def __init__(self, reader: Reader, head: Head) -> None:
        self._head = head
        self._measured: ReadingCache[Measures] = ReadingCache(reader.read, LRUCache(_PAIRS_KEPT))

    @classmethod
    def load(cls, models_folder: Path | None = None) -> "JapaneseAssessor":
        return cls(Reader(models_folder), Head.load())

    def assess(
        self,
        sets: Sequence[WrittenSet],
        earlier: Sequence[EarlierSet] = (),
        *,
        on_progress: Callable[[int], None] = lambda paraphrases: None,
    ) -> Iterator[SetAssessment]:
        """One result for each set. Both `sets` and `earlier` are in time order."""
        timeline = Timeline(SplitSet(one.written, one.summary) for one in earlier)
        for chunk in chunks(sets):
            measured = self.measure(chunk)
            on_progress(sum(len(written.texts) for written in chunk))
            for split in map(SplitSet, chunk):
                assessment = self._assess(split, timeline.context_of(split.written), measured)
                split.summary = assessment.summary
                timeline.add(split)
                yield assessment

    def deep_hints(self, prompt: Prompt, texts: Sequence[str]) -> list[list[Hint]]:
        measured = self.measure([WrittenSet(prompt=prompt, texts=tuple(texts))])
        measures = [measured.get((prompt.text, text)) for text in texts]
        hints = [meaning_hints(self._changed(one), prompt.accept) for one in measures]
        return with_unrelated_hint(hints, prompt, texts, _similarities(measures))

    def meaning_shares(self, pairs: Sequence[Pair]) -> list[dict[str, float]]:
        """For the corpus analysis: 0 to 1 on the dimensions that the encoders can tell."""
        sets = [WrittenSet(prompt=Prompt(text=source), texts=(text,)) for source, text in pairs]
        measured = self.measure(sets)
        return [meaning_shares(measured[pair]) if pair in measured else {} for pair in pairs]

    def measure(self, sets: Sequence[WrittenSet]) -> dict[Pair, Measures]:
        return self._measured.read(self.pairs_to_read(sets))

    def read_ahead(self, pairs: Sequence[Pair]) -> Steps[None]:
        return self._measured.read_ahead(pairs)

    def pairs_to_read(self, sets: Sequence[WrittenSet]) -> list[Pair]:
        return [pair for written in sets for pair in pairs_of(written) if all(map(words, pair))]

    def _changed(self, measures: Measures | None) -> float:
        if not measures:
            return 0.0
        # The rated pairs hold next to no swapped names or roles, so the head could not learn them.
        return max(self._head.chance(measures), _IF_SWAPPED * is_swapped(measures))

    def _assess(
        self, split: SplitSet, context: Context[SplitSet], measured: Mapping[Pair, Measures]
    ) -> SetAssessment:
        written = split.written
        measures = [measured.get((written.prompt.text, text)) for text in written.texts]
        found = patterns_of(split, context, _similarities(measures))
        patterns = without_idioms(found, [earlier.summary for earlier in context.history])
        judged = [
            judge_text(written, place, self._changed(one), patterns)
            for place, one in enumerate(measures)
        ]
        return SetAssessment(
            texts=tuple(text for text, _ in judged),
            findings=(*patterns, *(finding for _, findings in judged for finding in findings)),
            cheating=chance_cheated(written, patterns),
            summary=summary_of(found),
            model_version=self._head.version,
        )


def _similarities(measures: Sequence[Measures | None]) -> list[float]:
    return [one["cosine"] - COSINE_LIFT if one else 1.0 for one in measures]
