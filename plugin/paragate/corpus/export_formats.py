"""Exported rows as the text of a file, a page at a time. A new format is named in FORMATS."""

import csv
import io
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Sequence
from dataclasses import dataclass

from paragate.checks.results import SCORES
from paragate.corpus import rasa
from paragate.corpus.records import spreadsheet_text, write_json_lines
from paragate.corpus.slot_spans import slot_spans
from paragate.store.exported import ExportRow

Pages = AsyncIterable[Sequence[ExportRow]]

COLUMNS = (
    "source",
    "paraphrase",
    "slots",
    "origin",
    "accepted",
    "labels",
    "labelled_by",
    "decision",
    "worker",
    "submission",
    "submitted_at",
    "prompt_id",
    "unsure",
    "intent",
    "choice",
    "pasted",
)


@dataclass(frozen=True, kw_only=True)
class Format:
    suffixes: tuple[str, ...]
    media_type: str
    # Takes the pages, and whether they hold more than accepted rows.
    write: Callable[[Pages, bool], AsyncIterator[str]]


async def _csv(pages: Pages, _everything: bool) -> AsyncIterator[str]:
    yield _csv_lines([[*COLUMNS, *(f"score_{name}" for name in SCORES)]])
    async for page in pages:
        yield _csv_lines(
            [*map(_cell, _fields(row).values()), *map((row.scores or {}).get, SCORES)]
            for row in page
        )


async def _json_lines(pages: Pages, _everything: bool) -> AsyncIterator[str]:
    async for page in pages:
        text = io.StringIO()
        write_json_lines(
            text,
            (
                _fields(row)
                | {"scores": row.scores, "slot_spans": slot_spans(row.paraphrase, row.slots)}
                for row in page
            ),
        )
        yield text.getvalue()


async def _rasa(pages: Pages, everything: bool) -> AsyncIterator[str]:
    intents = rasa.Intents(with_labels=everything)
    yield rasa.HEADER
    async for page in pages:
        yield "".join(intents.lines(page))
    yield intents.end()


FORMATS = {
    "csv": Format(suffixes=(".csv",), media_type="text/csv", write=_csv),
    "jsonl": Format(suffixes=(".jsonl",), media_type="application/jsonl", write=_json_lines),
    "rasa": Format(suffixes=(".yml", ".yaml"), media_type="application/yaml", write=_rasa),
}


def _fields(row: ExportRow) -> dict[str, object]:
    at = row.submitted_at and row.submitted_at.isoformat(timespec="seconds")
    return {name: getattr(row, name) for name in COLUMNS} | {"submitted_at": at}


def _cell(value: object) -> object:
    match value:
        case bool():
            return str(value).lower()
        case tuple():
            return spreadsheet_text("|".join(value))
        case str():
            return spreadsheet_text(value)
    return value


def _csv_lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    # Quoted throughout, so that no spreadsheet starts a new cell at a text's own semicolon.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()
