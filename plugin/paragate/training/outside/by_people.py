"""Examples whose labels come from their data set's own raters."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from paragate.training.examples import Example
from paragate.training.outside.labelling import Labelled, doubtful, example_of, labelled
from paragate.training.outside.tables import (
    PARANLU,
    PAWS,
    STSB,
    mean_rating,
    parabank_halves,
    read_rows,
)
from paragate_workers.text import normalise

_PARABANK_TEXTS = 6  # for each source sentence
_STSB_PAIRS = 400  # alike, and as many that differ
_PAWS_PAIRS = 300
_FORM = frozenset({"linguistic", "misspelling", "answering", "translation"})


def paranlu(folder: Path) -> dict[str, list[Example]]:
    """A second crowd, by domain. It marks texts valid or not; the few with no mark are left out."""
    sets: dict[tuple[str, str, str], list[Labelled]] = defaultdict(list)
    for row in read_rows(folder / PARANLU, "source", "paraphrase", "worker", "domain", "valid"):
        if row["valid"]:
            text = labelled(row["paraphrase"], *["semantic"] * (row["valid"] == "0"))
            sets[row["domain"], row["source"], row["worker"]].append(text)
    found = defaultdict(list)
    for (domain, source, worker), texts in sets.items():
        example = doubtful(source, texts)
        written = replace(example.written, worker=worker)
        found[domain].append(replace(example, written=written, unknown=example.unknown | _FORM))
    return found


def parabank(folder: Path, random: Random) -> Iterator[Example]:
    """Only clear ratings are kept. A machine's mistakes count as honest ones."""
    by_source: dict[str, list[Labelled]] = defaultdict(list)
    for row in parabank_halves(folder)[0]:
        meaning, grammar = mean_rating(row["meaning_0_100"]), mean_rating(row["grammar_0_2"])
        if (
            meaning is None
            or grammar is None
            or normalise(row["source"]) == normalise(row["target"])
        ):
            continue
        labels = ["semantic"] * (meaning < 60) + ["linguistic"] * (grammar < 1.5)
        if labels or (meaning >= 85 and grammar >= 1.9):
            by_source[row["source"]].append(labelled(row["target"], *labels))
    for source, texts in by_source.items():
        chosen = random.sample(texts, min(_PARABANK_TEXTS, len(texts)))
        for start in range(0, len(chosen), 3):
            yield doubtful(source, chosen[start : start + 3])


def stsb(folder: Path, random: Random) -> Iterator[Example]:
    rows = read_rows(folder / STSB, "source", "target", "score", "split")
    for least, most, labels in ((4.6, 5.0, ()), (2.4, 3.4, ("semantic",))):
        fitting = [
            row
            for row in rows
            if row["split"] == "train" and least <= float(row["score"]) <= most
            if normalise(row["source"]) != normalise(row["target"])
        ]
        for row in random.sample(fitting, min(_STSB_PAIRS, len(fitting))):
            yield doubtful(row["source"], [labelled(row["target"], *labels)])


def paws(folder: Path, random: Random) -> Iterator[Example]:
    """Pairs that share nearly all their words, so that only the order tells."""
    rows = read_rows(folder / PAWS, "source", "target", "label")
    short = [row for row in rows if len(row["source"].split()) <= 18]
    for row in random.sample(short, min(_PAWS_PAIRS, len(short))):
        source, target = (_untokenised(row[side]) for side in ("source", "target"))
        if normalise(source) != normalise(target):
            yield example_of(source, [labelled(target, *["semantic"] * (row["label"] == "0"))])


def _untokenised(text: str) -> str:
    for mark in (",", ".", ")", "'s"):
        text = text.replace(f" {mark}", mark)
    return text.replace("( ", "(")
