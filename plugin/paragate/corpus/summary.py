"""What `check` tells a person about a file."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from paragate.checks.results import LABELS
from paragate.corpus.judging import DecidedSubmission, Judgement
from paragate.corpus.reading import Corpus
from paragate.corpus.records import Record
from paragate_workers.wording import counted

_REASONS_SHOWN = 3
_DIRECTION_OVERRIDES = {*map(chr, range(0x202A, 0x202F)), *map(chr, range(0x2066, 0x206A))}


def plain(text: str, style: str = "") -> Text:
    """Workers' words as they are: no markup is read, and a control character shows as its code."""
    return Text("".join(map(_visible, text)), style=style)


def summary(
    corpus: Corpus, records: Sequence[Record], judgement: Judgement
) -> Iterator[RenderableType]:
    yield plain(
        f"Checked {counted(len(records), 'paraphrase')} in {counted(len(corpus.entries), 'set')} "
        f"by {counted(len(judgement.reputations), 'named worker')}."
    )
    for role, names in corpus.columns.items():
        if names and names != [role]:
            yield plain(f"Read as {role}: {', '.join(names)}")
    yield _labels(records)
    yield from _holds(judgement)
    for prompt in sorted(judgement.prompts_at_fault):
        yield plain(f"Most good workers failed this prompt, so it counts against nobody: {prompt}")


def _visible(character: str) -> str:
    if unicodedata.category(character) in ("Cc", "Zl", "Zp") or character in _DIRECTION_OVERRIDES:
        return character.encode("unicode_escape").decode()
    return character


def _labels(records: Sequence[Record]) -> RenderableType:
    counts = Counter(label for record in records for label in record["labels"])
    counts["incorrect"] = sum(record["incorrect"] for record in records)
    table = Table("Label", box=None, pad_edge=False)
    table.add_column("Paraphrases", justify="right")
    table.add_column("Share", justify="right")
    for label in ("incorrect", *LABELS):
        table.add_row(label, f"{counts[label]:,}", f"{counts[label] / len(records):.1%}")
    return Padding(table, (1, 0), expand=False)


def _holds(judgement: Judgement) -> Iterator[RenderableType]:
    totals = Counter(one.worker for one in judgement.submissions)
    held: dict[str | None, list[DecidedSubmission]] = {}
    for one in judgement.submissions:
        if one.verdict.decision != "pay":
            held.setdefault(one.worker, []).append(one)
    unnamed = held.pop(None, [])
    count = len(unnamed) + sum(map(len, held.values()))
    yield plain(
        f"Would hold {count:,} of {counted(totals.total(), 'submission')}, "
        f"from {counted(len(held), 'worker')}"
        + (f" and {len(unnamed):,} with no worker named." if unnamed else "."),
        "bold",
    )
    for worker, own in sorted(held.items(), key=lambda item: -len(item[1])):
        yield Text("\n") + plain(f"{worker}: {len(own):,} of {totals[worker]:,} held", "bold")
        for reason in own[-1].verdict.reasons[:_REASONS_SHOWN]:
            yield Text("  ") + plain(reason)
