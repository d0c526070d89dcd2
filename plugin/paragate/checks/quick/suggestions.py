"""What a misspelt word was meant to be, found through an index of the dictionary."""

import re
from collections import defaultdict
from collections.abc import Sequence
from string import ascii_lowercase

from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from paragate.checks.quick.lexicon import Lexicon

LONGEST_WORD = 24
_WEIGHED = 12  # candidates whose cost is worked out in full

_DOUBLED = re.compile(r"([a-z])\1+")
_SOUNDS = [
    (re.compile(letters, re.MULTILINE), sound)
    for letters, sound in [
        ("ph", "f"),
        ("^kn", "n"),
        ("^wr", "r"),
        ("ght", "t"),
        ("[tsc]i(?=[ao])|c(?=[eiy])|z", "s"),
        ("[cq]", "k"),
        ("x", "ks"),
        ("^[aeiou]", "A"),
        (r"\B[aeiouyhw]", ""),
    ]
]


def _sound(text: str) -> str:
    for letters, sound in _SOUNDS:
        text = letters.sub(sound, text)
    return _DOUBLED.sub(r"\1", text)


class Suggester:
    def __init__(self, lexicon: Lexicon) -> None:
        self._zipf = lexicon.zipf
        vocabulary = lexicon.suggestible
        self._sound_of = dict(zip(vocabulary, _sound("\n".join(vocabulary)).split(), strict=True))
        self._by_shape: dict[tuple[str, int], list[str]] = defaultdict(list)
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        for word in sorted(vocabulary, key=self._zipf, reverse=True):
            self._by_shape[word[0], len(word)].append(word)
            self._by_sound[self._sound_of[word]].append(word)

    def costs(self, word: str) -> dict[str, float]:
        """Dictionary words near `word`, each with how unlikely that slip is, in Zipf units."""
        if len(word) > LONGEST_WORD:
            return {}
        sound = _sound(word)
        edits = {near: OSA.distance(word, near) for near in self._near(word, sound) if near != word}
        likeliest = sorted(edits, key=lambda near: (2 * edits[near] - self._zipf(near), near))
        return {
            near: _cost(word, near, edits[near], self._sound_of[near] == sound)
            for near in likeliest[:_WEIGHED]
        }

    def _near(self, word: str, sound: str) -> set[str]:
        edits = 1 if len(word) < 4 else 2
        found = _within(edits + 1 + len(word) // 8, word, self._by_sound.get(sound, ()))
        for length in range(len(word) - edits, len(word) + edits + 1):
            found |= _within(edits, word, self._by_shape.get((word[0], length), ()))
        # The index is by first letter, so slips in that letter are undone by trying each.
        restarts = {letter + rest for letter in ascii_lowercase for rest in (word, word[1:])}
        restarts |= {word[1:], word[1::-1] + word[2:]}
        return found | (restarts & self._sound_of.keys())


def _within(edits: int, word: str, choices: Sequence[str]) -> set[str]:
    found = process.extract(word, choices, scorer=OSA.distance, score_cutoff=edits, limit=None)
    return {near for near, _, _ in found}


def _cost(word: str, meant: str, edits: int, sounds_alike: bool) -> float:
    """The weights are from a conditional logit fitted on half of Norvig's real misspellings."""
    return (
        1.5
        + 1.1 * edits
        + 0.45 * Indel.distance(word, meant)
        + 0.85 * (word[0] != meant[0])
        + 0.3 * (word[-1] != meant[-1])
        - 0.7 * (len(meant) - len(word))
        - 1.4 * sounds_alike
        - 0.65 * (_DOUBLED.sub(r"\1", word) == _DOUBLED.sub(r"\1", meant))
        - 0.85 * (sorted(word) == sorted(meant))
    )
