"""The ten dimensions of McCarthy and McNamara's User-Language Paraphrase Challenge."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from paragate.checks.ratings import DIMENSIONS, HIGHEST, LOWEST
from paragate.corpus.analysis.garbage import garbage_share
from paragate.corpus.analysis.heads import Heads
from paragate.corpus.analysis.pairs import ReadPair
from paragate.corpus.analysis.syntax import dice, syntactic_similarity

# The entailment model is surer of itself than it has reason to be.
_ENTAILMENT_TEMPERATURE = 2.0
_UNRELATED_COSINE = 0.2
_LOST_BY_REVERSAL = 0.65  # a denial keeps its sentence's subject, and no more
_KEPT_PER_SLIP = 0.6
# The share of its quality that an exact copy keeps: it is faithful, and no paraphrase.
_COPY_QUALITY = 0.2


def on_scale(shares: dict[str, float]) -> dict[str, float | None]:
    """From shares of 0 to 1. A dimension that is not among them is not rated."""
    return {
        name: round(LOWEST + (HIGHEST - LOWEST) * _share(shares[name]), 2)
        if name in shares
        else None
        for name in DIMENSIONS
    }


def shares_of(pair: ReadPair, heads: Heads) -> dict[str, float]:
    garbage = _share(1.5 * garbage_share(pair.mended))
    legible = 1 - garbage
    states = pair.states.astype(np.float64)  # once for three heads: half precision converts slowly
    similarity = _similarity(pair, states, heads)
    writing = legible * _writing(pair, heads)
    entailed = expit(pair.odds("forward", "for") / _ENTAILMENT_TEMPERATURE)
    unrelated = expit((_UNRELATED_COSINE - pair.cosine) / 0.04) * (1 - similarity)
    lexical = dice(pair.source_words, pair.text_words)
    syntactic = syntactic_similarity(pair.source_words, pair.text_words)
    faithful = _share(heads.faithfulness.value(pair.measures, states))
    return {
        "garbage": garbage,
        "frozen_expression": pair.mended.is_frozen,
        "irrelevant": legible * unrelated,
        "elaboration": legible * (1 - unrelated) * (1 - entailed) * _says_more(pair, similarity),
        "writing_quality": writing,
        "semantic_similarity": similarity,
        "lexical_similarity": lexical,
        "entailment": legible * entailed,
        "syntactic_similarity": legible * syntactic,
        "paraphrase_quality": faithful * _polish(pair, writing) * legible * _novelty(pair),
    }


def shares_by_words(source: Sequence[str], text: Sequence[str]) -> dict[str, float]:
    """What holds in any language."""
    if text:
        return {"lexical_similarity": dice(source, text)}
    return dict.fromkeys(DIMENSIONS, 0.0) | {"garbage": 1.0}


def _similarity(pair: ReadPair, states: np.ndarray, heads: Heads) -> float:
    reversed_ = expit((heads.reversal.value(pair.measures, states) - 0.5) / 0.06)
    alike = _share(heads.similarity.value(pair.measures, states))
    return float(alike * (1 - _LOST_BY_REVERSAL * reversed_))


def _writing(pair: ReadPair, heads: Heads) -> float:
    grammar = float(expit((heads.grammar.value({}, pair.form_states) - 0.5) / 0.13))
    return 0.0 if pair.mended.is_foreign else grammar * _KEPT_PER_SLIP ** len(pair.mended.slips)


def _says_more(pair: ReadPair, similarity: float) -> float:
    """Enough that is new, in a text that neither restates its source nor just denies it."""
    new = expit((pair.measures["meaning.added_share"] - 0.3) / 0.07)
    return float(new * expit((0.7 - similarity) / 0.07))


def _polish(pair: ReadPair, writing: float) -> float:
    return (0.4 + 0.6 * writing) * (0.85 if pair.mended.is_frozen else 1.0)


def _novelty(pair: ReadPair) -> float:
    """Full marks once a third of the words are changed or moved."""
    return _COPY_QUALITY + (1 - _COPY_QUALITY) * _share(3 * pair.measures["wording.word_distance"])


def _share(value: float) -> float:
    return min(1.0, max(0.0, float(value)))
