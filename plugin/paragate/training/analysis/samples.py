"""Fixed samples of the public data sets, each split for fitting, choosing and measuring."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from paragate.corpus.analysis.plain import plain_form
from paragate.corpus.paraquality import read_paraquality
from paragate.training.outside.tables import (
    PAWS,
    STSB,
    mean_rating,
    parabank_halves,
    read_rows,
)
from paragate_workers.text import normalise

Split = Literal["train", "dev", "test"]

TASK_SETS = {
    "compression_google": "compression",
    "compression_bnc": "compression",
    "simplification_turkcorpus": "simplification",
    "simplification_simplewiki": "simplification",
    "style_paradetox": "style_transfer",
    "style_bible": "style_transfer",
    "caption_mscoco": "recaptioning",
    "entailment_med": "entailment",
    "entailment_sick": "entailment",
}
MEASURE_ONLY = "entailment_sick"
_PAIRS_PER_TASK = {"train": 700, "dev": 200, "test": 300}


@dataclass(frozen=True, kw_only=True)
class Rated:
    source: str
    text: str
    value: float
    weight: float = 1.0  # in fitting

    @property
    def pair(self) -> tuple[str, str]:
        return self.source, self.text


def split_of(source: str) -> Split:
    """By the source's letters alone, so that a sentence falls on one side in every data set."""
    lot = _lot(normalise(plain_form(source)).replace(" ", "")) % 10
    return "train" if lot < 6 else "dev" if lot < 8 else "test"


def stsb(folder: Path, split: Split) -> list[Rated]:
    rows = read_rows(folder / STSB, "source", "target", "score", "split")
    rated = (_rated(row, float(row["score"]) / 5) for row in rows if row["split"] == split)
    return _sample(rated, {"train": 3000, "dev": 750, "test": None}[split])


def sick(folder: Path, split: Literal["dev", "test"]) -> list[Rated]:
    rows = read_rows(folder / "meaning/sick.tsv", "source", "target", "label")
    rated = (_rated(row, row["label"] == "ENTAILMENT") for row in rows)
    return _sample(_within(rated, split), {"dev": 500, "test": 1500}[split])


def paws(folder: Path, split: Split) -> list[Rated]:
    rows = read_rows(folder / PAWS, "source", "target", "label")
    rated = (_rated(row, row["label"] == "1") for row in rows)
    return _sample(_within(rated, split), {"train": 600, "dev": 300, "test": 800}[split])


def parabank(folder: Path, split: Split, scale: Literal["grammar", "meaning"]) -> list[Rated]:
    """The same pairs for either scale, with the mean rating from 0 to 1."""
    trained, measured = parabank_halves(folder)
    rated = []
    for row in measured if split == "test" else trained:
        grammar, meaning = mean_rating(row["grammar_0_2"]), mean_rating(row["meaning_0_100"])
        if grammar is not None and meaning is not None:
            rated.append(_rated(row, grammar / 2 if scale == "grammar" else meaning / 100))
    if split != "test":
        rated = [one for one in rated if (split_of(one.source) == "dev") == (split == "dev")]
    return _sample(rated, {"train": 1200, "dev": 300, "test": 1000}[split])


def cola(folder: Path, split: Literal["dev", "test"]) -> list[Rated]:
    """CoLA has single sentences, so each is its own source. Its published test is its dev set."""
    rows = read_rows(folder / "language/cola.tsv", "text", "acceptable", "split")
    rated = (
        Rated(source=row["text"], text=row["text"], value=float(row["acceptable"]))
        for row in rows
        if row["split"].endswith("_dev") == (split == "test")
    )
    return _sample(rated, {"dev": 500, "test": None}[split])


def paraquality(folder: Path, split: Split, label: str = "incorrect") -> list[Rated]:
    """Half of the prompts are for measuring. The value is 1 where the text lacks the label."""
    corpus = read_paraquality(folder / "paraquality/para-quality.json")
    prompts = sorted({entry.written.prompt.text for entry in corpus.entries})
    order: tuple[Split, ...] = ("train", "test", "train", "test", "train", "test", "dev", "test")
    wanted = {prompt for at, prompt in enumerate(prompts) if order[at % len(order)] == split}
    return [
        Rated(source=entry.written.prompt.text, text=text, value=float(label not in labels))
        for entry, its_labels in zip(corpus.entries, corpus.labels, strict=True)
        if entry.written.prompt.text in wanted
        for text, labels in zip(entry.written.texts, its_labels, strict=True)
    ]


def task_pairs(
    folder: Path, name: str, split: Split, *, whole: bool = False
) -> list[tuple[str, str]]:
    """In plain form. Unless `whole`, every task has as many pairs, shared among its data sets."""
    rows = read_rows(folder / "tasks" / f"{name}.tsv", "source", "target")
    rated = (
        Rated(source=plain_form(row["source"]), text=plain_form(row["target"]), value=0)
        for row in rows
        if split_of(row["source"]) == split
    )
    changed = {one for one in rated if normalise(one.text) not in ("", normalise(one.source))}
    count = _PAIRS_PER_TASK[split] // list(TASK_SETS.values()).count(TASK_SETS[name])
    return [one.pair for one in _sample(changed, None if whole else count)]


def _rated(row: dict[str, str], value: float) -> Rated:
    return Rated(source=row["source"], text=row["target"], value=float(value))


def _within(rated: Iterable[Rated], split: Split) -> list[Rated]:
    return [one for one in rated if split_of(one.source) == split]


def _sample(rated: Iterable[Rated], count: int | None) -> list[Rated]:
    return sorted(rated, key=lambda one: _lot(*one.pair))[:count]


def _lot(*texts: str) -> int:
    return int.from_bytes(hashlib.sha256(repr(texts).encode()).digest()[:8])
