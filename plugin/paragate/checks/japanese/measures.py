"""The numbers that the head sees: entailment, likeness, and what a text has lost or added."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz
from scipy.special import expit, logsumexp

from paragate.checks.japanese.roles import has_swapped_roles
from paragate.checks.japanese.words import NAME, NUMBER, Word

Measures = dict[str, float]

# This encoder puts unrelated sentences nearer than the English one does.
COSINE_LIFT = 0.1

_ENTAILMENT, _NEUTRAL, _CONTRADICTION = range(3)
_LOST_IF_REVERSED = 0.75
_SAME_NAME = 70  # of 100: a foreign name has many spellings in katakana


@dataclass(frozen=True, kw_only=True)
class Embedded:
    sentence: np.ndarray
    words: list[Word]
    vectors: np.ndarray  # a row for each of the words


def measure(prompt: Embedded, text: Embedded, logits: np.ndarray) -> Measures:
    """`logits` are the entailment model's: a row with the prompt first, then one with the text."""
    lost, added = _unmatched(prompt, text), _unmatched(text, prompt)
    cosine = float(prompt.sentence @ text.sentence)

    def furthest(side: Sequence[tuple[Word, float]], subpart: str | None = None) -> float:
        return max((gap for word, gap in side if subpart in (None, word.subpart)), default=0.0)

    def swapped(subpart: str) -> float:
        return float(min(furthest(lost, subpart), furthest(added, subpart)) > 0)

    follows, covers = _odds(logits, _ENTAILMENT).tolist()
    return {
        "follows": follows,
        "covers": covers,
        "contradiction": float(_odds(logits, _CONTRADICTION).mean()),
        "cosine": cosine,
        "distance": float(np.sqrt(max(0.0, 1 - cosine))),
        "furthest_word": max(furthest(lost), furthest(added)),
        "replaced_word": min(furthest(lost), furthest(added)),
        "swapped_number": swapped(NUMBER),
        "swapped_name": swapped(NAME),
        "swapped_roles": float(has_swapped_roles(prompt.words, text.words)),
    }


def is_swapped(measures: Measures) -> bool:
    """Two names of one thing, as アメリカ and 米国, entail each other."""
    is_other_name = measures["swapped_name"] and max(measures["follows"], measures["covers"]) < 0
    return bool(is_other_name or measures["swapped_roles"])


def meaning_shares(measures: Measures) -> dict[str, float]:
    similarity = (measures["cosine"] - COSINE_LIFT) / (1 - COSINE_LIFT)
    # The model is too sure of itself, and the cosine is blind to a reversed sense.
    follows, contradicts = (
        float(expit(measures[name] / 2)) for name in ("follows", "contradiction")
    )
    reversal = max(contradicts, is_swapped(measures))
    return {
        "semantic_similarity": similarity * (1 - _LOST_IF_REVERSED * reversal),
        "entailment": follows * (1 - measures["swapped_roles"]),
        "irrelevant": float(expit((0.2 - similarity) / 0.04)),
    }


def _odds(logits: np.ndarray, label: int) -> np.ndarray:
    odds: np.ndarray = logits[:, label] - logsumexp(np.delete(logits, label, axis=1), axis=1)
    return odds


def _unmatched(one: Embedded, other: Embedded) -> list[tuple[Word, float]]:
    """The content words that `other` lacks in any spelling, and how far its nearest word is."""
    there = {form for word in other.words for form in (word.lemma, word.reading) if form}

    def is_there(word: Word) -> bool:
        if word.lemma in there or word.reading in there:
            return True
        is_long_name = word.subpart == NAME and len(word.key) > 3
        return is_long_name and any(fuzz.ratio(word.lemma, form) >= _SAME_NAME for form in there)

    nearest = (one.vectors @ other.vectors.T).max(axis=1, initial=0)
    return [
        (word, float(1 - cosine))
        for word, cosine in zip(one.words, nearest, strict=True)
        if word.is_content and not is_there(word)
    ]
