"""Parts of speech, and how alike two sentences are in them."""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

from rapidfuzz.distance import Levenshtein
from textblob.en import parser

from paragate.checks.quick.proofreader import shared_proofreader

Item = TypeVar("Item", bound=Hashable)

PARTS = ("NN", "VB", "JJ", "RB", "PR", "DT", "IN", "TO", "CC", "CD", "MD", "WH", "other")
_BY_INITIAL = {"W": "WH"}


def parts_of_speech(words: Sequence[str]) -> list[str]:
    """One of PARTS for each folded word: its commonest tag, or a guess from its ending."""
    return list(map(_part, words))


def syntactic_similarity(source: Sequence[str], text: Sequence[str]) -> float:
    """From 0 to 1: the mean of the tags' agreement in sequence, and in neighbouring pairs."""
    first, second = parts_of_speech(source), parts_of_speech(text)
    neighbours = dice(pairwise(["", *first, ""]), pairwise(["", *second, ""]))
    return (Levenshtein.normalized_similarity(first, second) + neighbours) / 2


def dice(first: Iterable[Hashable], second: Iterable[Hashable]) -> float:
    ours, theirs = list(first), list(second)
    return 2 * (len(ours) - len(without(ours, theirs))) / max(1, len(ours) + len(theirs))


def without(items: Iterable[Item], others: Iterable[Item]) -> list[Item]:
    """What is left when each of `others` cancels one equal item. Counter is slow on so few."""
    spare: dict[Item, int] = {}
    for item in others:
        spare[item] = spare.get(item, 0) + 1
    left = []
    for item in items:
        if spare.get(item):
            spare[item] -= 1
        else:
            left.append(item)
    return left


@lru_cache(maxsize=2**16)
def _part(word: str) -> str:
    written = "I" if word == "i" else shared_proofreader().lexicon.spelling(word)
    tag: str = parser.find_tags([written])[0][1]
    return tag[:2] if tag[:2] in PARTS else _BY_INITIAL.get(tag[0], "other")
