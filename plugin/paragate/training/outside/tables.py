"""The public data sets, as tab-separated files with a header under one folder."""

import csv
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from paragate.corpus.decoding import decode, read_bytes
from paragate.errors import InvalidInputError

PARAQUALITY = "paraquality/para-quality.json"
CLINC = "utterances/clinc150.tsv"
PARABANK = "meaning/parabank.tsv"
STSB = "meaning/stsb.tsv"
PAWS = "meaning/paws.tsv"
CHATGPT = "utterances/chatgpt.tsv"
PARANLU = "crowd/paranlu.tsv"
TRAINED_ON = (CLINC, CHATGPT, PARANLU, PARABANK, STSB, PAWS)

Row = dict[str, str]


def read_rows(path: Path, *columns: str) -> list[Row]:
    lines = decode(read_bytes(path)).split("\n")
    reader = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    if missing := [name for name in columns if name not in (reader.fieldnames or ())]:
        raise InvalidInputError(f"{path} lacks the columns {', '.join(missing)}.")
    return list(reader)


def mean_rating(cell: str) -> float | None:
    """ParaBank lists each rater's number, or a blank."""
    ratings = [float(rating) for rating in cell.split(",") if rating]
    return fmean(ratings) if ratings else None


def parabank_halves(folder: Path) -> tuple[list[Row], list[Row]]:
    """The rows to train on and the rows to measure on. They share no source sentence."""
    rows = read_rows(folder / PARABANK, "source", "target", "meaning_0_100", "grammar_0_2")
    trained = set(_sources(rows)[::2])
    return (
        [row for row in rows if row["source"] in trained],
        [row for row in rows if row["source"] not in trained],
    )


def _sources(rows: Sequence[Row]) -> list[str]:
    return sorted({row["source"] for row in rows})
