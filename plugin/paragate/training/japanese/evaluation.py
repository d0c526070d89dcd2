"""The Japanese figures, from the same assessor as `check --language ja`."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from rich.table import Table
from sklearn.metrics import roc_auc_score, roc_curve

from paragate.checks.japanese.assessor import JapaneseAssessor
from paragate.checks.japanese.script import closed_up, is_foreign, same_form
from paragate.checks.results import SetAssessment
from paragate.training.japanese.examples import JSTS, Example, held_out_examples
from paragate.training.outside.tables import read_rows
from paragate_workers.patterns import PATTERNS
from paragate_workers.work import Prompt, WrittenSet

TMUP = "tmup/tmup.tsv"
XSID = "language/xsid.tsv"

Assess = Callable[[Sequence[WrittenSet]], list[SetAssessment]]

_CLOSE_CAPTION = 3.0
_SETS_A_WRITER = 10


def tmup_examples(folder: Path) -> list[Example]:
    rows = read_rows(folder / TMUP, "label", "sentence_A_ja", "sentence_B_ja")
    return [
        Example(
            pair=(row["sentence_A_ja"].replace(" ", ""), row["sentence_B_ja"].replace(" ", "")),
            incorrect=row["label"] == "0",
        )
        for row in rows
    ]


def meaning_table(folder: Path, assessor: JapaneseAssessor, assess: Assess) -> Table:
    corpora = {"TMUP": tmup_examples(folder), "JSTS, held out": held_out_examples(folder)}
    columns = ("Pairs", "AUC", "Accuracy", "Right, flagged", "Cosine AUC", "Cosine, best accuracy")
    table = Table("Corpus", *columns, title="scores.incorrect")
    for name, examples in corpora.items():
        sets = [WrittenSet(prompt=Prompt(text=one.pair[0]), texts=one.pair[1:]) for one in examples]
        results = [result.texts[0] for result in assess(sets)]
        measured = assessor.measure(sets)  # still in its cache
        distances = [-measured[one.pair]["cosine"] for one in examples]
        truths = np.array([one.incorrect for one in examples])
        said = np.array([one.incorrect for one in results])
        figures = (
            roc_auc_score(truths, [one.scores["incorrect"] for one in results]),
            np.mean(said == truths),
            said[~truths].mean(),
            roc_auc_score(truths, distances),
            _best_accuracy(truths, distances),
        )
        table.add_row(name, str(len(examples)), *(f"{figure:.3f}" for figure in figures))
    return table


def _best_accuracy(truths: np.ndarray, scores: Sequence[float]) -> float:
    false_alarms, hits, _ = roc_curve(truths, scores)
    return float(np.max(hits * truths.mean() + (1 - false_alarms) * (1 - truths.mean())))


def honest_sets(folder: Path) -> list[WrittenSet]:
    """A caption with two or more others that people wrote and rated close to it."""
    close: dict[str, dict[str, None]] = defaultdict(dict)
    for row in read_rows(folder / JSTS, "source", "target", "label"):
        one, other = row["source"], row["target"]
        if float(row["label"]) >= _CLOSE_CAPTION and same_form(one) != same_form(other):
            close[one][other] = close[other][one] = None
    groups = [(prompt, tuple(texts)) for prompt, texts in close.items() if len(texts) > 1]
    return [
        WrittenSet(prompt=Prompt(text=prompt), texts=texts, worker=str(number // _SETS_A_WRITER))
        for number, (prompt, texts) in enumerate(groups)
    ]


def fairness_table(folder: Path, assess: Assess) -> Table:
    table = Table("Of", "Count", "Flagged", title="Patterns and language")
    results = assess(honest_sets(folder))
    patterned = sum(
        any(one.kind in PATTERNS and one.text_index is None for one in result.findings)
        for result in results
    )
    cheated = sum(result.cheating >= 0.5 for result in results)
    table.add_row("JSTS sets, with a pattern", str(len(results)), str(patterned))
    table.add_row("JSTS sets, taken for cheated", str(len(results)), str(cheated))

    rows = read_rows(folder / XSID, "text", "lang", "english")
    prompts = {row["english"]: closed_up(row["text"]) for row in rows if row["lang"] == "ja"}
    verdicts = defaultdict(list)
    other_prompt = next(iter(prompts.values()), "")
    for row in rows:
        if row["lang"] == "ja":
            verdicts["Japanese"].append(is_foreign(row["text"], other_prompt))
        elif prompt := prompts.get(row["english"]):
            name = "Chinese" if row["lang"] == "zh" else "other languages"
            verdicts[name].append(is_foreign(row["text"], prompt))
    for name, said in sorted(verdicts.items()):
        table.add_row(f"xSID in {name}, taken for foreign", str(len(said)), str(sum(said)))
    return table
