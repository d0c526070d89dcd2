"""Labelled sets, and the same after everything that needs no label has been worked out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paragate.checks.context import Timeline
from paragate.checks.deep.observing import Columns, Numbered, Observed, observe, pairs_to_read
from paragate.checks.deep.probes import CHEATING_BY_INTENT, TARGETS, flat_states
from paragate.checks.deep.reading import Pair, Reading
from paragate.checks.results import SCORES
from paragate.corpus.entries import time_order
from paragate.corpus.paraquality import LabelledCorpus
from paragate_workers.work import WrittenSet

OUTSIDE_WEIGHT = 0.3  # what a text from another source counts beside a crowd's


@dataclass(frozen=True, kw_only=True)
class Example:
    written: WrittenSet
    labels: tuple[frozenset[str], ...]  # for each text, those of SCORES that apply
    from_crowd: bool = False  # only the main corpus's labels set thresholds and are tested on
    unknown: frozenset[str] = frozenset()  # the scores that its source says nothing about
    # It shows the probes what right and wrong look like, but its mix of the two is unlike the main
    # corpus's. The heads that decide what is kept and paid would lose their calibration on it.
    probes_only: bool = False


def crowd_examples(corpus: LabelledCorpus) -> list[Example]:
    """In time order."""
    return [
        Example(written=corpus.entries[index].written, labels=corpus.labels[index], from_crowd=True)
        for index in time_order(corpus.entries)
    ]


def pairs_of(examples: Sequence[Example]) -> list[Pair]:
    pairs = (pair for example in examples for pair in pairs_to_read(example.written).values())
    return list(dict.fromkeys(pairs))


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """Its arrays have a row for each text that was read."""

    examples: Sequence[Example]
    readings: Mapping[Pair, Reading]
    observed: Observed

    @classmethod
    def of(cls, examples: Sequence[Example], readings: Mapping[Pair, Reading]) -> "Dataset":
        timeline: Timeline[Numbered] = Timeline()
        contexts = []
        for number, example in enumerate(examples):
            contexts.append(timeline.context_of(example.written))
            timeline.add(Numbered(written=example.written, number=number))
        sets = [example.written for example in examples]
        return cls(examples=examples, readings=readings, observed=observe(sets, contexts, readings))

    @cached_property
    def set_of(self) -> np.ndarray:
        sizes = [len(one.rows) for one in self.observed.sets]
        return np.repeat(np.arange(len(sizes)), sizes)

    @cached_property
    def states(self) -> np.ndarray:
        return flat_states(self.observed).astype(np.float32)

    @cached_property
    def truths(self) -> Columns:
        """For each of TARGETS."""
        labels = [
            example.labels[place]
            for example, one in zip(self.examples, self.observed.sets, strict=True)
            for place in one.rows
        ]
        truths = {name: np.array([name in own for own in labels]) for name in SCORES}
        return truths | {CHEATING_BY_INTENT: truths["cheating"]}

    @cached_property
    def is_labelled(self) -> Columns:
        """For each of TARGETS, the rows that can teach it."""
        found = {
            name: self.by_row([name not in example.unknown for example in self.examples])
            for name in TARGETS
        }
        # Cheating changes the meaning too, but is never labelled so.
        return found | {"semantic": found["semantic"] & ~self.truths["cheating"]}

    @cached_property
    def from_crowd(self) -> np.ndarray:
        return self.by_row([example.from_crowd for example in self.examples])

    @cached_property
    def prompts(self) -> np.ndarray:
        """Each prompt's place among the sorted prompts."""
        texts = [example.written.prompt.text for example in self.examples]
        places = {text: place for place, text in enumerate(sorted(set(texts)))}
        return self.by_row([places[text] for text in texts])

    def by_row(self, by_set: Sequence[object]) -> np.ndarray:
        values: np.ndarray = np.array(by_set)[self.set_of]
        return values
