"""One small word that changes what is asked: another number, or a word's opposite."""

from paragate.checks.deep.changes import Changes, Side
from paragate.checks.deep.reading import Span

_NUMBER_WORDS = {  # not "one", which is as often a pronoun
    word: str(value)
    for value, word in enumerate(
        ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"), start=2
    )
} | {"twelve": "12", "twenty": "20", "thirty": "30", "forty": "40", "fifty": "50"}
_PAIRS = (("on", "off"), ("up", "down"), ("before", "after"), ("more", "less"), ("over", "under"))
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}


def replaced_word(changes: Changes) -> tuple[Span, Span] | None:
    """Where it stands in the prompt, and where its replacement stands in the text."""
    lost, added = _only_in(changes.prompt, changes.text), _only_in(changes.text, changes.prompt)
    for word, span in lost.items():
        for other, other_span in added.items():
            if _OPPOSITES.get(word) == other or _are_other_numbers(word, other):
                return span, other_span
    return None


def _are_other_numbers(first: str, second: str) -> bool:
    if not all(word.isdecimal() and len(word) < 20 for word in (first, second)):
        return False
    low, high = sorted((int(first), int(second)))
    return 0 < low != high and not (high == low + 12 <= 24)  # "6 pm" is "18:00"


def _only_in(side: Side, other: Side) -> dict[str, Span]:
    others = {_NUMBER_WORDS.get(word, word) for word in other.words}
    own = zip((_NUMBER_WORDS.get(word, word) for word in side.words), side.spans, strict=True)
    return {word: span for word, span in own if word not in others}
