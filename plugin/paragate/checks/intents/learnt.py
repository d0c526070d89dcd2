"""A project's intents as learnt so far, and how texts compare with them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paragate.checks.intents.chances import Comparison, Fit, fit_of
from paragate.checks.intents.lessons import REQUESTER, Intent, Lessons, voice_of
from paragate.checks.intents.nearness import Nearness, nearness
from paragate.checks.intents.vectors import Vectors, pack, unit, unpack
from paragate.checks.quick.proofreader import shared_proofreader
from paragate.checks.steps import Steps
from paragate_workers.text import words
from paragate_workers.work import WrittenSet

_SHORTLIST = 8  # intents, by their means; only these are compared example by example
_MEANS_AT_ONCE = 8_000
_TEXTS_A_STEP = 100


class _Examples(NamedTuple):
    vectors: tuple[bytes, ...] = ()
    voices: tuple[int, ...] = ()


class _Text(NamedTuple):
    vector: bytes
    voice: int
    intent: Intent
    prompt: bytes


class Intents:
    """Not thread-safe, as its `Vectors` are not."""

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors
        self._examples: dict[Intent, _Examples] = {}
        self._names: list[Intent] = []
        self._means: list[bytes] = []

    @classmethod
    def learn(cls, lessons: Lessons, vectors: Vectors) -> Steps["Intents"]:
        learnt, read = cls(vectors), 0
        for intent, examples in lessons:
            known = []
            for example in examples:
                known.append(vectors.of(example.text))
                if (read := read + 1) % _TEXTS_A_STEP == 0:
                    yield
            learnt._examples[intent] = _Examples(tuple(known), tuple(one.voice for one in examples))
            learnt._names.append(intent)
            learnt._means.append(pack(unit(unpack(known).sum(axis=0))) if known[1:] else known[0])
        return learnt

    def fits(self, sets: Sequence[WrittenSet]) -> Steps[list[list[Fit]]]:
        """For each set, one for each text. What the encoder cannot read is not doubted."""
        compared = iter((yield from self.compare(sets)))
        return [
            [
                fit_of(one) if is_english and words(text) else Fit()
                for text, one in zip(written.texts, compared, strict=False)
            ]
            for written in sets
            for is_english in [shared_proofreader().is_english(written.prompt)]
        ]

    def compare(self, sets: Sequence[WrittenSet]) -> Steps[list[Comparison]]:
        """One for each text of the sets, in order."""
        texts = [(written, text) for written in sets for text in written.texts]
        found: list[Comparison] = []
        for start in range(0, len(texts), _TEXTS_A_STEP):
            if start:
                yield
            some = texts[start : start + _TEXTS_A_STEP]
            found += self._compare([self._read(*one) for one in some])
        return found

    def _read(self, written: WrittenSet, text: str) -> _Text:
        vector, prompt = map(self._vectors.of, (text, written.prompt.text))
        return _Text(vector, voice_of(written.worker, text), Intent.of(written.prompt), prompt)

    def _compare(self, texts: Sequence[_Text]) -> list[Comparison]:
        as_rival: dict[Intent, list[int]] = defaultdict(list)
        as_own: dict[tuple[Intent, bytes], list[int]] = defaultdict(list)
        for place, (text, shortlist) in enumerate(zip(texts, self._shortlists(texts), strict=True)):
            as_own[text.intent, text.prompt].append(place)
            for intent in shortlist:
                if intent != text.intent:
                    as_rival[intent].append(place)

        found = {}
        for (intent, prompt), places in as_own.items():
            near = _nearness([texts[place] for place in places], self._with_prompt(intent, prompt))
            for place, most, weight in zip(places, near.most, near.weight, strict=True):
                found[place] = Comparison(own=float(most), own_weight=float(weight))
        for intent, places in as_rival.items():
            near = _nearness([texts[place] for place in places], self._examples[intent])
            for place, least, weight in zip(places, near.least, near.weight, strict=True):
                if least >= found[place].other:
                    found[place] = found[place]._replace(
                        rival=intent, other=float(least), other_weight=float(weight)
                    )
        return [found[place] for place in range(len(texts))]

    def _with_prompt(self, intent: Intent, prompt: bytes) -> _Examples:
        """The prompt may be newer than what was learnt, or left out of the sample."""
        known = self._examples.get(intent, _Examples())
        if (prompt, REQUESTER) in zip(*known, strict=True):
            return known
        return _Examples((*known.vectors, prompt), (*known.voices, REQUESTER))

    def _shortlists(self, texts: Sequence[_Text]) -> list[list[Intent]]:
        if len(self._names) <= _SHORTLIST:
            return [self._names] * len(texts)
        vectors = unpack(one.vector for one in texts)
        cosines = np.hstack(
            [
                vectors @ unpack(self._means[start : start + _MEANS_AT_ONCE]).T
                for start in range(0, len(self._means), _MEANS_AT_ONCE)
            ]
        )
        best = (np.argpartition(row, -_SHORTLIST)[-_SHORTLIST:] for row in cosines)
        return [[self._names[index] for index in indexes] for indexes in best]


def _nearness(texts: Sequence[_Text], examples: _Examples) -> Nearness:
    vectors, writers = unpack(one.vector for one in texts), [one.voice for one in texts]
    return nearness(vectors, writers, unpack(examples.vectors), examples.voices)
