"""JSON Lines, or one JSON list of objects."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from paragate.corpus.cells import Cell, quoted
from paragate.corpus.names import key
from paragate.corpus.table import JSON, Column, Table, cell_of
from paragate.errors import bad_rows

_BETWEEN_OBJECTS = re.compile(r"[\s,]*")
_LINE_END = re.compile(r"\r\n?")


@dataclass(frozen=True, kw_only=True)
class JsonObject:
    line: int
    fields: dict[str, Any]


def read_objects(text: str) -> list[JsonObject]:
    text = _LINE_END.sub("\n", text).rstrip()
    start = len(text) - len(text.lstrip())
    if not text.startswith("[", start):
        return list(_objects(text, start))
    objects = list(_objects(text.removesuffix("]"), start + 1))
    if not text.endswith("]"):
        raise bad_rows([(text.count("\n") + 1, "the list has no closing ]; the file is cut short")])
    return objects


def table_of_objects(objects: Sequence[JsonObject]) -> Table:
    names: dict[str, str] = {}
    cells: dict[str, list[Cell]] = {}
    for index, item in enumerate(objects):
        for name, value in item.fields.items():
            # Spellings of a name are one column, unless a single object has both.
            column = names.setdefault(key(name), name)
            if column in item.fields:
                column = name
            if column not in cells:
                cells[column] = [None] * len(objects)
            cells[column][index] = cell_of(value)
    return Table(
        lines=[item.line for item in objects],
        columns=[Column(name=name, cells=values) for name, values in cells.items()],
    )


def _objects(text: str, position: int) -> Iterator[JsonObject]:
    line, counted_to = 1, 0
    while (gap := _BETWEEN_OBJECTS.match(text, position)) and gap.end() < len(text):
        line += text.count("\n", counted_to, gap.end())
        counted_to = gap.end()
        try:
            fields, position = JSON.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, character {error.colno}"
            raise bad_rows([(line, f"this is not valid JSON ({error.msg}: {where})")]) from error
        except RecursionError as error:
            raise bad_rows([(line, "the JSON is nested too deeply")]) from error
        if not isinstance(fields, dict):
            raise bad_rows([(line, f"{quoted(fields)} is not a JSON object")])
        yield JsonObject(line=line, fields=fields)
