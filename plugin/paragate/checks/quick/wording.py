"""A prompt's words, arranged once for all the texts that are compared with it."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from paragate.checks.quick.slots import slot_values
from paragate.checks.quick.tokens import tokens
from paragate_workers.text import words
from paragate_workers.work import Prompt

EDGE = ""  # the neighbour of a text's first and last word


def _unaccented(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


@dataclass(frozen=True, kw_only=True)
class Wording:
    words: tuple[str, ...]
    vocabulary: frozenset[str]  # also the slots' words, and each word without "'s" or accents
    slot_words: frozenset[str]
    names: dict[str, str]  # folded word to the way the prompt writes it
    after: dict[str, set[str]]
    before: dict[str, set[str]]

    @classmethod
    @lru_cache(maxsize=64)  # few, since a long prompt's wording is large
    def of(cls, prompt: Prompt) -> "Wording":
        folded = words(prompt.text)
        written = tokens(prompt.text)
        stems = [token.key for token in written]
        slot_words = frozenset(words(" ".join(slot_values(prompt))))
        after, before = defaultdict(set), defaultdict(set)
        for left, right in zip([EDGE, *folded], [*folded, EDGE], strict=True):
            after[left].add(right)
            before[right].add(left)
        return cls(
            words=tuple(folded),
            vocabulary=slot_words.union(folded, stems, map(_unaccented, stems)),
            slot_words=slot_words,
            names={token.key: token.text for token in written if token.is_name},
            after=dict(after),
            before=dict(before),
        )
