"""A pair as the analysis sees it. Only this file knows how the assessment's encoders read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from paragate.checks.deep import embedding, entailment
from paragate.checks.deep.changes import Changes
from paragate.checks.deep.measures import meaning_measures, wording_measures
from paragate.checks.deep.reading import CHARACTERS_READ, Pair, Reading
from paragate.checks.quick.frozen import opening_length
from paragate.checks.quick.proofreader import shared_proofreader
from paragate.checks.quick.spelling import SURE, Slip
from paragate.checks.quick.wording import Wording
from paragate_workers.text import words
from paragate_workers.work import Prompt

Read = Callable[[Sequence[Pair]], Mapping[Pair, Reading]]

# Stored with the heads, which hold only for the states that they were fitted on.
ENCODERS = repr((entailment.MODEL, entailment.POOLS, embedding.MODEL))
_FORM_POOLS = 5  # the first pools are of the text's own tokens
_ODDS = [
    f"odds.{order}_{verdict}"
    for order in ("forward", "backward")
    for verdict in ("against", "for", "neutral")
]


@dataclass(frozen=True, kw_only=True)
class Mended:
    """A text with its sure slips corrected and its frozen opening cut, so that meaning shows."""

    source: str
    typed: str
    text: str
    slips: tuple[Slip, ...]  # the misspellings
    is_frozen: bool
    is_foreign: bool

    @classmethod
    def of(cls, source: str, typed: str) -> "Mended":
        text = typed[:CHARACTERS_READ]
        proofread = shared_proofreader().read(text, words(text), Wording.of(Prompt(text=source)))
        slips = [slip for slip in proofread.slips if slip.suggestions and slip.evidence >= SURE]
        mended, at = "", 0
        for slip in slips:
            if slip.start >= at:
                mended, at = mended + text[at : slip.start] + slip.suggestions[0], slip.end
        mended += text[at:]
        if (opening := opening_length(source, mended)) and words(mended[opening:]):
            mended = mended[opening:].lstrip(' ,:;."“')
        return cls(
            source=source,
            typed=typed,
            text=typed if mended == text else mended,
            slips=tuple(slips),
            is_frozen=opening > 0,
            is_foreign=proofread.language.foreign,
        )


@dataclass(frozen=True, kw_only=True)
class ReadPair:
    mended: Mended
    source_words: list[str]
    text_words: list[str]  # of the mended text
    measures: dict[str, float]
    states: np.ndarray  # of the source beside the mended text
    form_states: np.ndarray  # of the text as it was typed
    typed_cosine: float

    @property
    def cosine(self) -> float:
        return self.measures["meaning.similarity"]

    def odds(self, order: str, verdict: str) -> float:
        """The entailment model's log odds: "forward" or "backward", "for", "against", "neutral"."""
        return self.measures[f"odds.{order}_{verdict}"]


def is_readable(source: str, text: str) -> bool:
    """One English side is enough: a sentence full of foreign names can pass for foreign."""
    sides = source[:CHARACTERS_READ], text[:CHARACTERS_READ]
    is_english = shared_proofreader().is_english
    return all(map(words, sides)) and any(is_english(Prompt(text=side)) for side in sides)


def read_pairs(pairs: Sequence[Pair], read: Read) -> list[ReadPair]:
    return read_mended([Mended.of(*pair) for pair in pairs], read)


def both_forms(mended: Sequence[Mended]) -> list[Pair]:
    """Only a text that needed mending is read a second time."""
    pairs = ((one.source, text) for one in mended for text in (one.typed, one.text))
    return list(dict.fromkeys(pairs))


def read_mended(mended: Sequence[Mended], read: Read) -> list[ReadPair]:
    readings = read(both_forms(mended))
    return [
        _read_pair(one, readings[one.source, one.text], readings[one.source, one.typed])
        for one in mended
    ]


def _read_pair(mended: Mended, reading: Reading, as_typed: Reading) -> ReadPair:
    changes = Changes.of((mended.source, mended.text), reading)
    measures = {**wording_measures(changes), **meaning_measures(changes, reading)}
    chances = reading.entailment
    odds = chances - np.logaddexp(chances[:, [1, 0, 0]], chances[:, [2, 2, 1]])  # the other two
    measures.update(zip(_ODDS, odds.ravel().tolist(), strict=True))
    return ReadPair(
        mended=mended,
        source_words=words(mended.source[:CHARACTERS_READ]),
        text_words=words(mended.text[:CHARACTERS_READ]),
        measures={name: float(value) for name, value in measures.items()},
        states=reading.states.ravel(),
        form_states=as_typed.states[:_FORM_POOLS].ravel(),
        typed_cosine=float(as_typed.similarity),
    )
