"""Candidates as a file that `check` and `analyze` read."""

import csv
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path

from paragate.corpus.candidates.generating import Candidate
from paragate.corpus.records import spreadsheet_text, write_json_lines, written_whole


def write_candidates(path: Path, candidates: Sequence[Candidate]) -> None:
    rows = [asdict(one) | {"origin": "machine"} for one in candidates]
    with written_whole(path) as file:
        if path.suffix.lower() != ".csv":
            write_json_lines(file, rows)
            return
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow([*(field.name for field in fields(Candidate)), "origin"])
        writer.writerows(
            [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row.values()]
            for row in rows
        )
