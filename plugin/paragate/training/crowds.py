"""What the default filter and the hints do to real work that the model has not learnt from."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rich.table import Table
from sklearn.metrics import roc_auc_score

from paragate.checks.assessor import Assessor
from paragate.checks.deep.reading import Reads
from paragate.checks.merging import merged
from paragate.checks.overlap import overlap_of
from paragate.checks.quick.hints import QuickHints
from paragate.corpus.entries import Entry
from paragate.corpus.judging import assess_entries, decided_records
from paragate.corpus.records import Record
from paragate.training.examples import Dataset, Example
from paragate.training.fitting import fit
from paragate.training.folds import folds_by
from paragate.training.outside.by_people import paranlu
from paragate.training.outside.labelling import example_of, labelled
from paragate.training.transfer import rated_pairs
from paragate_workers.filters import Filter

_ABOUT_QUALITY = frozenset(
    {"meaning", "negation", "answering", "grammar", "misspelling", "gibberish", "language"}
)


@dataclass(frozen=True, kw_only=True)
class Tested:
    record: Record  # by the default filter
    is_wrong: bool  # by the corpus's label
    severities: frozenset[str]  # of its hints on meaning, grammar, spelling or language


def tested(examples: Sequence[Example], assessor: Assessor, quick: QuickHints) -> list[Tested]:
    """As `check` and the stream would judge them, in this order."""
    entries, place = [], 0
    for example in examples:
        places = range(place, place := place + len(example.labels))
        entries.append(Entry(written=example.written, places=tuple(places)))
    _, records = decided_records(entries, assess_entries(entries, assessor.assess), Filter())
    truths = ("incorrect" in labels for example in examples for labels in example.labels)
    hints = (
        merged(*both)
        for one in (example.written for example in examples)
        for both in zip(
            quick.hints(one.prompt, one.texts),
            assessor.deep_hints(one.prompt, one.texts),
            strict=True,
        )
    )
    return [
        Tested(
            record=record,
            is_wrong=is_wrong,
            severities=frozenset(hint.severity for hint in own if hint.kind in _ABOUT_QUALITY),
        )
        for record, is_wrong, own in zip(records, truths, hints, strict=True)
    ]


def crowds_out_of_fold(
    data: Dataset, folder: Path, reader: Reads, quick: QuickHints, seed: int
) -> dict[str, list[Tested]]:
    """Each fit does without one of ParaNLU's domains, and a like share of ParaQuality's prompts."""
    domains = list(paranlu(folder).values())
    crowd = [example for example in data.examples if example.from_crowd]
    folds = folds_by([example.written.prompt.text for example in crowd])
    found: dict[str, list[Tested]] = {"ParaNLU": [], "ParaQuality": []}
    for number, domain in enumerate(domains):
        own = [one for one, fold in zip(crowd, folds, strict=True) if fold % len(domains) == number]
        unseen = {example.written.prompt.text for example in (*domain, *own)}
        known = data.by_row([one.written.prompt.text not in unseen for one in data.examples])
        assessor = Assessor(reader, fit(data, known, seed).model)
        found["ParaNLU"] += tested(domain, assessor, quick)
        found["ParaQuality"] += tested(own, assessor, quick)
    return found


def machine_examples(folder: Path) -> dict[str, list[Example]]:
    """Both corpora accept a copy of the source, which a paraphrasing job does not."""
    return {
        name: [
            example_of(source, [labelled(text, *["semantic"] * is_bad)])
            for (source, text), is_bad in rows
            if overlap_of(source, text) < 1 or is_bad
        ]
        for name, rows in rated_pairs(folder).items()
    }


def keeping_table(corpora: dict[str, list[Tested]]) -> Table:
    table = Table("", *corpora, title="The default filter and the hints, on unseen work")
    columns = [dict(_figures(texts)) for texts in corpora.values()]
    for title in columns[0]:
        table.add_row(title, *(column[title] for column in columns))
    return table


def _figures(texts: Sequence[Tested]) -> Iterator[tuple[str, str]]:
    def share(among: Sequence[Tested], holds: Callable[[Tested], object]) -> str:
        return f"{sum(map(bool, map(holds, among))) / max(1, len(among)):.1%}"

    def left_out(one: Tested) -> bool:
        return one.record["incorrect"]

    def strictly_left_out(one: Tested) -> bool:
        return left_out(one) or one.record["unsure"]

    wrong = [one for one in texts if one.is_wrong]
    valid = [one for one in texts if not one.is_wrong]
    valid.sort(key=lambda one: overlap_of(one.record["source"], one.record["paraphrase"]))
    yield "Valid texts", f"{len(valid):,}"
    yield "  left out", share(valid, left_out)
    for third, name in enumerate(("least", "middle", "most")):
        own = valid[third * len(valid) // 3 : (third + 1) * len(valid) // 3]
        yield f"  left out, third with {name} overlap", share(own, left_out)
    yield "  left out by strict", share(valid, strictly_left_out)
    yield "  warned", share(valid, lambda one: "warn" in one.severities)
    yield "  given any hint", share(valid, lambda one: one.severities)
    yield "Wrong texts", f"{len(wrong):,}"
    yield "  caught", share(wrong, left_out)
    yield "  caught by strict", share(wrong, strictly_left_out)
    yield "  warned in time", share(wrong, lambda one: "warn" in one.severities)
    truths = np.array([one.is_wrong for one in texts])
    scores = [one.record["scores"]["incorrect"] for one in texts]
    yield "AUC", f"{roc_auc_score(truths, scores):.3f}" if wrong and valid else ""
    workers = {one.record["worker"] for one in texts} - {None}
    held = {one.record["worker"] for one in texts if one.record["decision"] != "pay"}
    yield "Workers ever held", f"{len(held)} of {len(workers)}" if workers else ""
    faults = defaultdict(list)
    for one in texts:
        faults[one.record["worker"]].append(one.is_wrong)
    good = {worker for worker in workers if 10 * sum(faults[worker]) <= len(faults[worker])}
    yield "  with nine valid texts in ten", f"{len(held & good)} of {len(good)}" if good else ""
