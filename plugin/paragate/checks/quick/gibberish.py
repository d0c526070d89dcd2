"""Tell mashed keys from words, by how English strings its letters together."""

from itertools import pairwise

import numpy as np

from paragate.checks.quick.keyboard import are_neighbours
from paragate.checks.quick.lexicon import Lexicon

_EDGE = "`"  # stands for a word's edge; the character just before "a"
_SYMBOLS = 27
_LETTERS_READ = 60

# Under 1 in 100 real misspellings and unlisted names reach this; 9 in 10 random strings do.
MASHED = 6.3


def _trigrams(text: str) -> np.ndarray:
    codes = np.frombuffer(text.encode(), np.uint8).astype(np.intp) - ord(_EDGE)
    return (codes[:-2] * _SYMBOLS + codes[1:-1]) * _SYMBOLS + codes[2:]


def _shares(counts: np.ndarray) -> np.ndarray:
    shares: np.ndarray = counts / counts.sum(axis=-1, keepdims=True)
    return shares


class LetterModel:
    def __init__(self, lexicon: Lexicon) -> None:
        text = _EDGE * 2 + (_EDGE * 2).join(lexicon.suggestible) + _EDGE
        triples = np.bincount(_trigrams(text), minlength=_SYMBOLS**3).reshape((_SYMBOLS,) * 3)
        # After two letters that English never joins, the second alone predicts the next.
        counts = triples + 3 * _shares(triples.sum(axis=0) + 0.1)
        self._bits = -np.log2(np.maximum(_shares(counts), 2**-12)).ravel()

    def surprise(self, word: str) -> float:
        """Bits a letter; 0 for a word that has letters outside a to z."""
        if not (word.isascii() and word.isalpha()):
            return 0.0
        return float(self._bits[_trigrams(f"{_EDGE * 2}{word[:_LETTERS_READ]}{_EDGE}")].mean())

    def mashing(self, word: str) -> float:
        return self.surprise(word) + 3 * neighbour_share(word)


def neighbour_share(word: str) -> float:
    """The share of keystrokes that stayed on or beside the key before."""
    word = word[:_LETTERS_READ]
    return sum(are_neighbours(*pair) for pair in pairwise(word)) / max(1, len(word) - 1)
