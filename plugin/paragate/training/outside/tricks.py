"""Fills a set's fields the way a cheater does."""

from collections.abc import Callable, Sequence
from random import Random
from string import ascii_lowercase

# From the prompt's words, the place in the set, and a sentence on another subject.
Trick = Callable[[list[str], int, str, Random], str]


def _copy(words: list[str], place: int, _other: str, _random: Random) -> str:
    return " ".join(words) + ("", ".", "!")[place]


def _drop_words(words: list[str], place: int, _other: str, _random: Random) -> str:
    return " ".join(words[min(place + 1, len(words) - 1) :])


def _cut_short(words: list[str], place: int, _other: str, _random: Random) -> str:
    return " ".join(words[: max(1, len(words) * (3 - place) // 5)])


def _shuffle(words: list[str], _place: int, _other: str, random: Random) -> str:
    return " ".join(random.sample(words, len(words)))


def _stray_letters(words: list[str], _place: int, _other: str, random: Random) -> str:
    text = " ".join(words)
    at = random.randrange(len(text) + 1)
    return text[:at] + "".join(random.choices(ascii_lowercase, k=random.randint(1, 3))) + text[at:]


def _mash(words: list[str], _place: int, _other: str, random: Random) -> str:
    keys = random.choice(("asdfg", "hjkl", "qwert", "zxcvbn"))
    mashed = "".join(random.choices(keys, k=random.randint(6, 14)))
    return " ".join([*words[-2:] * random.randint(0, 1), mashed])


def _unrelated(_words: list[str], _place: int, other: str, _random: Random) -> str:
    return other


_TRICKS: tuple[Trick, ...] = (
    *(_copy, _drop_words, _cut_short, _shuffle),
    *(_stray_letters, _mash, _unrelated, _unrelated),
)


def cheated_texts(prompt: str, others: Sequence[str], random: Random) -> list[str]:
    """One text for each of up to three sentences on other subjects, all by one trick."""
    trick = random.choice(_TRICKS)
    return [trick(prompt.split(), place, other, random) for place, other in enumerate(others)]
