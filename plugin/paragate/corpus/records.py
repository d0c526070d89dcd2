"""Result records, one for each paraphrase, and writing them as JSON Lines or CSV."""

import csv
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO, TypedDict

from paragate.checks.results import SCORES, SetAssessment
from paragate.corpus.entries import Entry
from paragate.errors import InvalidInputError
from paragate_workers.filters import Filter

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


class Record(TypedDict):
    source: str
    intent: str | None
    paraphrase: str
    worker: str | None
    incorrect: bool
    unsure: bool
    labels: list[str]
    scores: dict[str, float]
    findings: list[dict[str, str]]
    decision: str


def result_records(
    entries: Sequence[Entry],
    assessments: Sequence[SetAssessment],
    decisions: Sequence[str],
    text_filter: Filter,
) -> list[Record]:
    """Takes an assessment and a decision for each entry. Gives records in the input's order."""
    placed: dict[int, Record] = {}
    for entry, assessment, decision in zip(entries, assessments, decisions, strict=True):
        filtered = assessment.filtered(text_filter)
        for index, (place, text) in enumerate(zip(entry.places, assessment.texts, strict=True)):
            placed[place] = Record(
                source=entry.written.prompt.text,
                intent=entry.written.prompt.intent,
                paraphrase=entry.written.texts[index],
                worker=entry.written.worker,
                incorrect=filtered[index].incorrect,
                unsure=filtered[index].unsure,
                labels=list(filtered[index].labels),
                scores={name: round(float(text.scores[name]), 6) for name in SCORES},
                findings=[
                    {"kind": finding.kind, "message": finding.message}
                    | ({"other_account": finding.other_account} if finding.other_account else {})
                    for finding in assessment.findings
                    if finding.text_index in (None, index)
                ],
                decision=decision,
            )
    return [placed[place] for place in sorted(placed)]


def check_output(path: Path, *, source: Path, suffixes: Sequence[str] = (".jsonl", ".csv")) -> None:
    """Raise now what writing would raise after the slow work."""
    if path.suffix.lower() not in suffixes:
        raise InvalidInputError(
            f"Cannot write {path}: the name must end in {' or '.join(suffixes)}."
        )
    try:
        if path.is_dir():
            raise InvalidInputError(f"Cannot write {path}: it is a folder.")
        if path.exists() and source.exists() and path.samefile(source):
            raise InvalidInputError(f"Cannot write {path}: it is the input. Choose another name.")
        _partial(path).touch()
        _partial(path).unlink()
    except OSError as error:
        raise _unwritable(path, error) from error


def write_records(path: Path, records: Iterable[Record]) -> None:
    with written_whole(path) as file:
        (_write_csv if path.suffix.lower() == ".csv" else write_json_lines)(file, records)


@contextmanager
def written_whole(path: Path) -> Iterator[TextIO]:
    """Write all of the file or, on any failure, leave the path as it was."""
    is_csv = path.suffix.lower() == ".csv"
    partial = _partial(path)
    try:
        # Excel reads a CSV as UTF-8 only after a byte-order mark.
        with partial.open("w", encoding="utf-8-sig" if is_csv else "utf-8", newline="") as file:
            yield file
        partial.replace(path.resolve())
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        partial.unlink(missing_ok=True)


def spreadsheet_text(text: str) -> str:
    """Keep a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _partial(path: Path) -> Path:
    return path.resolve().with_name(f".{path.name}.{os.getpid()}.partial")


def _unwritable(path: Path, error: OSError) -> InvalidInputError:
    return InvalidInputError(f"Cannot write {path}: {error.strerror}.")


def write_json_lines(file: TextIO, records: Iterable[Mapping[str, object]]) -> None:
    # JSON may hold these raw, but some readers end a line at them.
    line_ends = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    for record in records:
        file.write(json.dumps(record, ensure_ascii=False).translate(line_ends) + "\n")


def _write_csv(file: TextIO, records: Iterable[Record]) -> None:
    # Quoted throughout, so that no spreadsheet starts a new cell at a text's own semicolon.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    names = ["number", "source", "paraphrase", "worker", "incorrect", "labels", "decision"]
    records = list(records)
    rated = _ratings(records[0]) if records else {}
    score_names = [f"score_{name}" for name in SCORES]
    writer.writerow([*names, "findings", *score_names, *rated, "unsure", "intent"])
    for number, record in enumerate(records, 1):
        texts = [
            record["source"],
            record["paraphrase"],
            record["worker"] or "",
            "true" if record["incorrect"] else "false",
            "|".join(record["labels"]),
            record["decision"],
            " | ".join(f"{found['kind']}: {found['message']}" for found in record["findings"]),
        ]
        scores = [record["scores"][name] for name in SCORES]
        writer.writerow(
            [
                number,
                *map(spreadsheet_text, texts),
                *scores,
                *_ratings(record).values(),
                str(record["unsure"]).lower(),
                spreadsheet_text(record["intent"] or ""),
            ]
        )


def _ratings(record: Mapping[str, Any]) -> dict[str, object]:
    """The columns that `analyze` adds."""
    if "dimensions" not in record:
        return {}
    return {**record["dimensions"], "overlap": record["overlap"], "task_type": record["task_type"]}
