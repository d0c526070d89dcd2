"""Where a prompt's slots stand in a paraphrase."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import TypedDict

import regex

# As in the check for missing slots: Latin words and numbers match whole, other scripts anywhere.
_UNIT = regex.compile(r"\p{Latin}+|\d+|[\p{L}\p{M}\p{N}]")
_NOT_INSIDE = r"(?!(?<=\p{Latin})\p{Latin}|(?<=\d)[.,]?\d|(?<=\d[.,])\d)"
_GAP = r"[^\p{L}\p{M}\p{N}]{0,3}"


class Span(TypedDict):
    slot: str
    start: int  # code points
    end: int


def slot_spans(text: str, slots: Sequence[str]) -> list[Span]:
    """In the text's order. They never overlap: the longer slot wins."""
    plain = _plain(text) if slots else text
    taken = bytearray(len(text))
    spans = []
    for slot in sorted(slots, key=len, reverse=True):
        for found in _pattern(slot).finditer(plain):
            start, end = found.span()
            if start < end and not any(taken[start:end]):
                taken[start:end] = b"x" * (end - start)
                spans.append(Span(slot=slot, start=start, end=end))
    return sorted(spans, key=lambda span: span["start"])


@lru_cache(maxsize=512)
def _pattern(slot: str) -> regex.Pattern[str]:
    """The slot as it is written, or else with other punctuation between its words."""
    plain = _plain(slot.strip())
    loosely = _GAP.join(map(regex.escape, _UNIT.findall(plain)))
    forms = "|".join(filter(None, [regex.escape(plain), loosely]))
    return regex.compile(f"{_NOT_INSIDE}(?:{forms}){_NOT_INSIDE}")


def _plain(text: str) -> str:
    """Without case and Latin accents, and of the same length."""
    if text.isascii():
        return text.lower()
    bases = (unicodedata.normalize("NFD", character)[0] for character in text)
    return "".join(
        (base if base.isascii() else character).lower()[0]
        for base, character in zip(bases, text, strict=True)
    )
