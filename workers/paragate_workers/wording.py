"""Pieces of the sentences that requesters and workers read."""

from collections.abc import Iterable, Sequence

_QUOTE_CHARACTERS = 60
_LIST_ITEMS = 4


def quoted(text: str | Sequence[str]) -> str:
    joined = text if isinstance(text, str) else " ".join(text)
    if len(joined) > _QUOTE_CHARACTERS:
        joined = joined[: _QUOTE_CHARACTERS - 1] + "…"
    return f"“{joined}”"


def listed(items: Iterable[str]) -> str:
    *first, last = items
    if len(first) >= _LIST_ITEMS:
        first, last = first[: _LIST_ITEMS - 1], f"{len(first) - _LIST_ITEMS + 2} more"
    return f"{', '.join(first)} and {last}" if first else last


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def in_brief(sentences: Iterable[str]) -> str:
    every = list(sentences)
    if len(every) > _LIST_ITEMS:
        every[_LIST_ITEMS - 1 :] = [f"{len(every) - _LIST_ITEMS + 1} more are like these."]
    return " ".join(every)
