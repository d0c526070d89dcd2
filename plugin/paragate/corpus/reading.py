"""Read a results file of any format into sets."""

import re
from dataclasses import dataclass
from pathlib import Path

from paragate.corpus.answers import read_answers
from paragate.corpus.decoding import decode, read_bytes
from paragate.corpus.delimited import read_delimited
from paragate.corpus.entries import Entry
from paragate.corpus.grouping import group_answers
from paragate.corpus.json_objects import read_objects, table_of_objects
from paragate.corpus.layout import find_layout, header_score
from paragate.corpus.options import ReadOptions
from paragate.corpus.paraquality import is_paraquality, paraquality_entries
from paragate.corpus.table import Table, unpack_json
from paragate.corpus.workbook import read_workbook
from paragate.errors import InvalidInputError, MalformedInputError

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx; the old xls, or a password
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_NO_PARAPHRASES = "The file holds no paraphrases."


@dataclass(frozen=True, kw_only=True)
class Corpus:
    entries: list[Entry]  # in the file's order
    columns: dict[str, list[str]]  # the columns that were read, by what they hold


def read_corpus(path: Path, options: ReadOptions | None = None) -> Corpus:
    """All of the file, or an error that says what to change."""
    data = read_bytes(path)
    try:
        corpus = _corpus(data, path.suffix.lower(), options or ReadOptions())
        if not any(entry.places for entry in corpus.entries):
            raise InvalidInputError(_NO_PARAPHRASES)
    except (InvalidInputError, MalformedInputError) as error:
        raise type(error)(f"{path}: {error}") from error
    except RecursionError as error:
        raise MalformedInputError(f"{path}: The JSON is nested too deeply.") from error
    return corpus


def read_table(data: bytes, suffix: str, options: ReadOptions) -> Table | list[Entry]:
    """ParaQuality's JSON has no columns, so it comes as sets."""
    score = header_score(options)
    if data.startswith(_WORKBOOK_STARTS):
        return read_workbook(data, score, options.sheet)
    text = decode(data, options.encoding)
    if suffix not in _JSON_SUFFIXES and not re.match(r'\s*(\[\s*)?\{\s*"', text):
        return read_delimited(text, score)
    objects = read_objects(text)
    if not objects:
        raise InvalidInputError(_NO_PARAPHRASES)
    names_columns = options.source_columns or options.paraphrase_columns
    if is_paraquality(objects[0].fields) and not names_columns:
        return paraquality_entries([item.fields for item in objects])
    return table_of_objects(objects)


def _corpus(data: bytes, suffix: str, options: ReadOptions) -> Corpus:
    table = read_table(data, suffix, options)
    if not isinstance(table, Table):
        return Corpus(entries=table, columns={})
    if not table.lines:
        raise InvalidInputError(f"{_NO_PARAPHRASES} It has no rows under its header.")
    layout = find_layout(unpack_json(table).columns, options)
    read = {
        "source": [task.source for task in layout.tasks],
        "paraphrase": [column for task in layout.tasks for column in task.paraphrases],
        "worker": [layout.worker] if layout.worker else [],
    }
    return Corpus(
        entries=group_answers(read_answers(table, layout, options.date_order)),
        columns={role: [column.name for column in columns] for role, columns in read.items()},
    )
