"""Rows under a header, whatever format they came in."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from paragate.corpus.cells import Cell
from paragate.corpus.names import key

# How many of the columns that we look for a row names. It tells a header from a title.
HeaderScore = Callable[[Sequence[str]], int]

HEADER_SEARCH_ROWS = 50

# Numbers stay as written: an id of 007 or of twenty digits is not a quantity.
JSON = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)


@dataclass(frozen=True, kw_only=True, slots=True)
class TextRow:
    line: int
    cells: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Column:
    name: str
    cells: Sequence[Cell]


@dataclass(frozen=True, kw_only=True)
class Table:
    lines: Sequence[int]
    columns: Sequence[Column]
    may_use_decimal_comma: bool = False


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def header_rank(row: TextRow, score: HeaderScore) -> tuple[int, int]:
    return score(row.cells), sum(bool(cell.strip()) for cell in row.cells)


def find_header(rows: Sequence[TextRow], score: HeaderScore) -> int:
    """The header's index. Titles and notes may stand above it."""
    ranks = [header_rank(row, score) for row in rows[:HEADER_SEARCH_ROWS]]
    if max(ranks)[0]:
        return ranks.index(max(ranks))
    return next((index for index, (_, width) in enumerate(ranks) if width > 1), 0)


def table_of(header: TextRow, rows: Sequence[TextRow]) -> Table:
    # Qualtrics's header has two more rows: the questions, then their ids.
    if len(rows) > 1 and rows[1].cells[0].startswith('{"ImportId"'):
        rows = rows[2:]
    # Files that were joined end to end repeat their header.
    rows = [row for row in rows if row.cells != header.cells]
    return Table(
        lines=[row.line for row in rows],
        columns=[
            Column(
                name=name.strip(),
                cells=[row.cells[index] if index < len(row.cells) else None for row in rows],
            )
            for index, name in enumerate(header.cells)
        ],
    )


def cell_of(value: Any) -> Cell:
    """A value from `JSON`, as a cell."""
    match value:
        case list():
            return [cell_of(item) for item in value]
        case dict():
            return {name: cell_of(item) for name, item in value.items()}
        case bool():
            return str(value).lower()
    return "" if value is None else str(value)


def unpack_json(table: Table) -> Table:
    """Read the columns that hold JSON. An object's fields become columns named `column.field`."""
    columns = [part for column in table.columns for part in _unpacked(column)]
    return replace(table, columns=columns)


def _unpacked(column: Column) -> list[Column]:
    try:
        cells = [_json_in(cell) for cell in column.cells]
    except (ValueError, RecursionError):
        return [column]
    has_lists = any(isinstance(cell, list) and len(cell) > 1 for cell in cells)
    if key(column.name) in ("source", "paraphrase") and not has_lists:
        return [column]  # a worker's text that only looks like JSON
    columns = [Column(name=column.name, cells=cells)]
    # MTurk wraps its one object in a list.
    contents = [cell[0] if isinstance(cell, list) and len(cell) == 1 else cell for cell in cells]
    if any(content and not isinstance(content, dict) for content in contents):
        return columns
    objects = [content if isinstance(content, dict) else {} for content in contents]
    for field in dict.fromkeys(field for fields in objects for field in fields):
        values = [fields.get(field, "") for fields in objects]
        columns += _unpacked(Column(name=f"{column.name}.{field}", cells=values))
    return columns


def _json_in(cell: Cell) -> Cell:
    if not cell or not isinstance(cell, str):
        return cell
    if not cell.lstrip().startswith(("[", "{")):
        raise ValueError("plain text")
    return cell_of(JSON.decode(cell))
