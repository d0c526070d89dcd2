"""One cell's content as a text, an id or slots, within the stated limits."""

import ast
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeAlias

from paragate import limits

# Lists and objects come from JSON. None is a cell that the row does not have at all.
Cell: TypeAlias = "str | list[Cell] | dict[str, Cell] | None"

_NO_VALUE = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_ROUNDED_NUMBER = re.compile(r"-?\d[.,]\d+E\+\d+", re.IGNORECASE)


class CellError(ValueError):
    """What is wrong with a cell. The reader adds where it stands."""


def quoted(value: object) -> str:
    """A value for a message: short, and with no control character."""
    text = str(value)
    return repr(text if len(text) <= 120 else text[:119] + "…")


def read_text(cell: Cell) -> str:
    if isinstance(cell, list | dict):
        raise CellError(f"{quoted(cell)} is not a text")
    text = unicodedata.normalize("NFC", (cell or "").strip("\0").strip())
    if len(text) > limits.TEXT_CHARACTERS:
        raise CellError(
            f"{len(text):,} characters are over the limit of {limits.TEXT_CHARACTERS:,}"
        )
    if _SURROGATE.search(text):
        raise CellError(f"{quoted(text)} holds half of a character")
    return text


def read_texts(cell: Cell) -> list[str]:
    return [read_text(item) for item in (cell or [""] if isinstance(cell, list) else [cell])]


def read_optional(cell: Cell) -> str | None:
    """None for the ways that spreadsheets and data frames write a missing value."""
    text = read_text(cell)
    return None if text.casefold() in _NO_VALUE else text


def read_id(cell: Cell) -> str | None:
    text = read_optional(cell)
    if text and len(text) > limits.ID_CHARACTERS:
        raise CellError(f"an id has at most {limits.ID_CHARACTERS} characters")
    # Rounding gives several workers one id, and so one reputation.
    if text and _ROUNDED_NUMBER.fullmatch(text):
        raise CellError(f"a spreadsheet has rounded the id to {text}; use the original export")
    # A data frame turns a column of whole numbers into 17.0 when one of them is missing.
    return text and re.sub(r"^(\d+)\.0$", r"\1", text)


def distinct_slots(slots: Iterable[str]) -> tuple[str, ...]:
    """Each slot once, in its first spelling."""
    first: dict[str, str] = {}
    for slot in filter(None, slots):
        first.setdefault(slot.casefold(), slot)
    return tuple(first.values())


def read_slots(cell: Cell) -> tuple[str, ...]:
    """Takes `a|b`, a list of values, of [name, value] or of {"value": …}, or names to values."""
    content: object = cell
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "{")):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            content = ast.literal_eval(cell.strip())
    if isinstance(content, dict):
        content = list(content.values())
    if not isinstance(content, list):
        content = (read_optional(cell) or "").split("|")
    slots = distinct_slots(map(_slot_value, content))
    if len(slots) > limits.SLOTS_PER_PROMPT:
        raise CellError(f"{len(slots)} slots are over the limit of {limits.SLOTS_PER_PROMPT}")
    return slots


def _slot_value(item: object) -> str:
    match item:
        case {"value": str() | int() | float() as value} | [_, str() | int() | float() as value]:
            return read_text(str(value))
        case str() | int() | float():
            return read_text(str(item))
    raise CellError(f"{quoted(item)} is not a slot")
