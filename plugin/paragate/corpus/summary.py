"""What `check` tells a person about a file."""

import io
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from paragate.checks.results import LABELS
from paragate.corpus.judging import Judgement
from paragate.corpus.reading import Corpus
from paragate.corpus.records import Record
from paragate_workers.wording import counted

_REASONS_SHOWN = 3
_DIRECTION_OVERRIDES = {*map(chr, range(0x202A, 0x202F)), *map(chr, range(0x2066, 0x206A))}


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """Of one submission."""

    worker: str | None
    decision: str
    reasons: Sequence[str]


def print_parts(parts: Iterable[RenderableType]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a worker's script
    console = Console(soft_wrap=True)
    for part in parts:
        console.print(part)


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
    outcomes = [
        Outcome(worker=one.worker, decision=one.verdict.decision, reasons=one.verdict.reasons)
        for one in judgement.submissions
    ]
    yield from holds(outcomes, "Would hold")
    for prompt in sorted(judgement.prompts_at_fault):
        yield plain(f"Most good workers failed this prompt, so it counts against nobody: {prompt}")


def holds(outcomes: Sequence[Outcome], verb: str) -> Iterator[RenderableType]:
    """The workers with held submissions, most first, and the reasons for each one's latest."""
    totals = Counter(outcome.worker for outcome in outcomes)
    held: dict[str | None, list[Outcome]] = {}
    for outcome in outcomes:
        if outcome.decision != "pay":
            held.setdefault(outcome.worker, []).append(outcome)
    count = sum(map(len, held.values()))
    yield plain(f"{verb} {count} of {counted(len(outcomes), 'submission')}.", "bold")
    unnamed = held.pop(None, [])
    for worker, own in sorted(held.items(), key=lambda item: -len(item[1])):
        yield Text("\n") + plain(f"{worker}: {len(own)} of {totals[worker]} held", "bold")
        for reason in own[-1].reasons[:_REASONS_SHOWN]:
            yield plain(f"  {reason}")
    if unnamed:
        yield Text("\n") + plain(f"With no worker named: {len(unnamed)} of {totals[None]} held")
        for outcome in unnamed[:_REASONS_SHOWN]:
            yield from (plain(f"  {reason}") for reason in outcome.reasons[:1])


def _visible(character: str) -> str:
    if unicodedata.category(character) in ("Cc", "Zl", "Zp") or character in _DIRECTION_OVERRIDES:
        return character.encode("unicode_escape").decode()
    return character


def _labels(records: Sequence[Record]) -> RenderableType:
    counts = Counter(label for record in records for label in record["labels"])
    counts["incorrect"] = sum(record["incorrect"] for record in records)
    counts["unsure"] = sum(record["unsure"] for record in records)
    table = Table("Label", box=None, pad_edge=False)
    table.add_column("Paraphrases", justify="right")
    table.add_column("Share", justify="right")
    for label in ("incorrect", *LABELS, "unsure"):
        table.add_row(label, f"{counts[label]:,}", f"{counts[label] / len(records):.1%}")
    return Padding(table, (1, 0), expand=False)
