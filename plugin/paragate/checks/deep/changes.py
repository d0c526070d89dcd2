"""What a paraphrase lost, added, swapped or negated, word by word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from paragate.checks.deep.reading import Pair, Reading, Span, word_spans
from paragate.checks.quick.proofreader import shared_proofreader
from paragate_workers.text import normalise

_NEGATIONS = frozenset(
    {"no", "not", "never", "none", "nothing", "nobody", "neither", "without", "cannot"}
    | {"dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "werent", "cant", "couldnt"}
    | {"wont", "wouldnt", "shouldnt", "mustnt", "hasnt", "havent", "hadnt", "aint"}
)
_ARTICLES = frozenset({"a", "an", "the", "my", "your", "our"})
_FUNCTION_WORD_WEIGHT = 0.7


@dataclass(frozen=True, kw_only=True)
class Side:
    """One of the two sentences, and how far each of its words is from any word of the other."""

    text: str
    spans: list[Span]
    words: list[str]
    weights: np.ndarray  # rarer words say more
    markers: dict[str, str]  # for a content word, what leads to it: "from" in "from the bank"
    distances: np.ndarray
    gaps: np.ndarray  # the distances, weighted

    @classmethod
    def of(cls, text: str, cosines: np.ndarray) -> "Side":
        spans, words, weights, markers = _sentence(text, len(cosines))
        distances = 1 - cosines
        return cls(
            text=text,
            spans=spans,
            words=words,
            weights=weights,
            markers=markers,
            distances=distances,
            gaps=weights * distances,
        )

    @property
    def negations(self) -> list[Span]:
        return [at for at, word in zip(self.spans, self.words, strict=True) if word in _NEGATIONS]


@dataclass(frozen=True, kw_only=True)
class Changes:
    prompt: Side
    text: Side

    @classmethod
    def of(cls, pair: Pair, reading: Reading) -> "Changes":
        return cls(prompt=Side.of(pair[0], reading.kept), text=Side.of(pair[1], reading.grounded))

    @property
    def negation_differs(self) -> bool:
        return _NEGATIONS.isdisjoint(self.prompt.words) != _NEGATIONS.isdisjoint(self.text.words)

    @property
    def swapped(self) -> tuple[str, str] | None:
        """Two words that took each other's role, as in "from B to A" for "from A to B"."""
        before, after = self.prompt.markers, self.text.markers
        moves = {
            (marker, after[word]): word
            for word, marker in before.items()
            if after.get(word, marker) != marker
        }
        swaps = ((word, moves[move[::-1]]) for move, word in moves.items() if move[::-1] in moves)
        return next(swaps, None)


def weights_of(words: Sequence[str]) -> np.ndarray:
    zipf = shared_proofreader().lexicon.zipf
    return np.array([min(3.0, max(0.1, 6.8 - zipf(word))) for word in words])


@lru_cache(maxsize=256)  # a prompt comes again with each of its paraphrases
def _sentence(text: str, length: int) -> tuple[list[Span], list[str], np.ndarray, dict[str, str]]:
    """The spans, words, weights and markers of a text's first `length` words."""
    spans = word_spans(text)[:length]
    words = [normalise(text[start:end]) for start, end in spans]
    weights = weights_of(words)
    weight = dict(zip(words, weights.tolist(), strict=True))
    markers = {
        word: marker
        for marker, word in pairwise(word for word in words if word not in _ARTICLES)
        if weight[marker] < _FUNCTION_WORD_WEIGHT <= weight[word]
    }
    return spans, words, weights, markers
