"""Everything about some sets that can be known before any trained head is applied."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paragate.checks.context import Context
from paragate.checks.deep.changes import Changes
from paragate.checks.deep.measures import (
    PeerWords,
    meaning_measures,
    peer_vocabulary,
    sibling_measures,
    wording_measures,
)
from paragate.checks.deep.reading import CHARACTERS_READ, Pair, Reading
from paragate.checks.quick.features import proofread_set
from paragate.checks.quick.proofreader import shared_proofreader
from paragate_workers.patterns import patterns_of
from paragate_workers.patterns.case import Case
from paragate_workers.text import words
from paragate_workers.work import Accept, Finding, WrittenSet

Columns = dict[str, np.ndarray]  # by name, a number for each text that was read

# The heads learnt from sets of three, so a text of a larger set is compared with two neighbours.
WINDOW = 3
# The patterns that the heads were trained with. Others need no retraining, since no head sees them.
LEARNT_PATTERNS = (
    *("keyboard_mashing", "copied_prompt", "repeated_text", "word_dropping", "random_characters"),
    *("shuffled_words", "filler", "reused_template", "copied_text", "unrelated_text"),
)


@dataclass(frozen=True, kw_only=True)
class Numbered:
    """A set, and where its summary is among those of all the sets so far."""

    written: WrittenSet
    number: int

    # A set is a peer of some fifty later ones, and is split into words once for them all.
    @cached_property
    def case(self) -> Case:
        return Case(written=self.written)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return peer_vocabulary(self.written)


@dataclass(frozen=True, kw_only=True)
class ObservedText:
    reading: Reading
    changes: Changes
    accept: Accept
    window: tuple[int, ...]  # its own row, then its siblings'
    measures: dict[str, float]


@dataclass(frozen=True, kw_only=True)
class ObservedSet:
    written: WrittenSet
    context: Context[Numbered]
    rows: dict[int, int]  # from a text's place in the set to its row; not every text is read
    patterns: tuple[Finding, ...]
    proofreading: tuple[tuple[Finding, ...], ...]


@dataclass(frozen=True, kw_only=True)
class Observed:
    sets: tuple[ObservedSet, ...]
    texts: tuple[ObservedText, ...]
    columns: Columns


def pairs_to_read(written: WrittenSet) -> dict[int, Pair]:
    """By place, the texts that the encoders can judge: they know only English."""
    prompt = written.prompt
    if not (words(prompt.text) and shared_proofreader().is_english(prompt)):
        return {}
    return {
        place: (prompt.text, text)
        for place, text in enumerate(written.texts)
        if words(text[:CHARACTERS_READ])
    }


def observe(
    sets: Sequence[WrittenSet],
    contexts: Sequence[Context[Numbered]],
    readings: Mapping[Pair, Reading],
) -> Observed:
    observed_sets = []
    texts: list[ObservedText] = []
    for written, context in zip(sets, contexts, strict=True):
        observed_set, its_texts = _observe_set(written, context, readings, first_row=len(texts))
        observed_sets.append(observed_set)
        texts += its_texts
    columns = {
        name: np.array([text.measures[name] for text in texts], np.float64)
        for name in (texts[0].measures if texts else ())
    }
    return Observed(sets=tuple(observed_sets), texts=tuple(texts), columns=columns)


def _observe_set(
    written: WrittenSet,
    context: Context[Numbered],
    readings: Mapping[Pair, Reading],
    first_row: int,
) -> tuple[ObservedSet, list[ObservedText]]:
    pairs = pairs_to_read(written)
    read = [(Changes.of(pair, readings[pair]), readings[pair]) for pair in pairs.values()]
    similarities = [
        float(readings[pairs[place]].similarity) if place in pairs else 1.0
        for place in range(len(written.texts))
    ]
    case = Case(
        written=written,
        history=[earlier.case for earlier in context.history],
        peers=[earlier.case for earlier in context.peers],
        similarities=similarities if pairs else None,
        is_english=bool(pairs),
    )
    patterns = patterns_of(case)
    proofread = proofread_set(written)
    peer_words = PeerWords([peer.vocabulary for peer in context.peers])
    texts = []
    for index, (place, (changes, reading)) in enumerate(zip(pairs, read, strict=True)):
        start = max(0, min(index - index % WINDOW, len(read) - WINDOW))
        siblings = [other for other in range(len(read))[start : start + WINDOW] if other != index]
        measures = {
            **{f"proof.{name}": value for name, value in proofread[place].features.items()},
            **wording_measures(changes),
            **meaning_measures(changes, reading),
            **sibling_measures(read[index], [read[other] for other in siblings], index - start),
            **peer_words.measures(changes),
            **_pattern_measures(patterns, place),
        }
        window = tuple(first_row + other for other in (index, *siblings))
        texts.append(
            ObservedText(
                reading=reading,
                changes=changes,
                accept=written.prompt.accept,
                window=window,
                measures=measures,
            )
        )
    observed = ObservedSet(
        written=written,
        context=context,
        rows={place: first_row + index for index, place in enumerate(pairs)},
        patterns=tuple(patterns),
        proofreading=tuple(one.findings for one in proofread),
    )
    return observed, texts


def _pattern_measures(patterns: Sequence[Finding], place: int) -> dict[str, float]:
    measures = {f"pattern.{kind}": 0.0 for kind in LEARNT_PATTERNS}
    for finding in patterns:
        if finding.kind in LEARNT_PATTERNS and finding.text_index in (None, place):
            measures[f"pattern.{finding.kind}"] = 1.0 if finding.text_index is None else 0.5
    return measures
