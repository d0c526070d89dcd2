"""Cross-validated accuracy as tables for the terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

import numpy as np
from rich.table import Column, Table

from paragate.checks.results import SCORES, TextAssessment
from paragate.training import metrics
from paragate.training.baselines import Baseline
from paragate.training.examples import Example
from paragate.training.folds import ABLATIONS, Prediction

# The best F1 for each label in Yaghoub-Zadeh-Fard et al. (2019), tables 3 to 5 and 7 to 10.
PAPER = {
    **{"incorrect": 0.646, "cheating": 0.663, "semantic": 0.319, "linguistic": 0.285},
    **{"misspelling": 0.674, "answering": 0.421, "translation": 0.952},
}


def label_table(examples: Sequence[Example], predictions: Sequence[Prediction]) -> Table:
    table = Table(
        *("Label", "Rows", "Precision", "Recall", "F1", "95% interval", "Paper's F1"),
        title="Folds by prompt",
    )
    prompts = np.array([one.written.prompt.text for one in examples for _ in one.labels])
    said = metrics.said_matrix(_texts(predictions))
    for name, truths, claims in zip(SCORES, _truths(examples).T, said.T, strict=True):
        interval = " to ".join(_figures(*metrics.f1_interval(truths, claims, prompts)))
        figures = _figures(*astuple(metrics.quality(truths, claims)))
        table.add_row(name, str(truths.sum()), *figures, interval, *_figures(PAPER[name]))
    return table


def score_table(examples: Sequence[Example], predictions: Sequence[Prediction]) -> Table:
    table = Table("Score", "Recall at 90% precision", "Calibration error", "Brier", title="Scores")
    pairs = zip(_truths(examples).T, metrics.score_matrix(_texts(predictions)).T, strict=True)
    columns = dict(zip(SCORES, pairs, strict=True))
    columns["cheated set"] = (
        np.array(
            [2 * sum("cheating" in own for own in e.labels) > len(e.labels) for e in examples]
        ),
        np.array([prediction.assessment.cheating for prediction in predictions]),
    )
    for name, pair in columns.items():
        found = metrics.recall_at(0.9, *pair)
        table.add_row(
            name, *_figures(found, metrics.calibration_error(*pair), metrics.brier(*pair))
        )
    return table


def ablation_table(
    examples: Sequence[Example], by_prompt: Sequence[Prediction], by_worker: Sequence[Prediction]
) -> Table:
    variants = {"Everything": _texts(by_prompt)}
    variants |= {
        name: [text for prediction in by_prompt for text in prediction.ablated[name]]
        for name in ABLATIONS
    }
    if by_worker:
        variants["Folds by worker"] = _texts(by_worker)
    table = Table(
        Column("Label", no_wrap=True),
        *variants,
        title="F1 with less to go on, and on workers never seen",
    )
    said = [metrics.said_matrix(texts) for texts in variants.values()]
    for index, (name, truths) in enumerate(zip(SCORES, _truths(examples).T, strict=True)):
        table.add_row(name, *_figures(*(metrics.quality(truths, one[:, index]).f1 for one in said)))
    return table


def baseline_table(baselines: Sequence[Baseline]) -> Table:
    table = Table("Method", "Label", "Precision", "Recall", "F1", title="The paper's methods")
    for baseline in baselines:
        table.add_row(baseline.method, baseline.label, *_figures(*astuple(baseline.quality)))
    return table


def hint_table(rates: Mapping[str, tuple[float, float]]) -> Table:
    table = Table("Hint", "Of correct texts", "Of incorrect texts", title="Hints")
    for source, shares in rates.items():
        table.add_row(source, *(f"{share:.1%}" for share in shares))
    return table


def _texts(predictions: Sequence[Prediction]) -> list[TextAssessment]:
    return [text for prediction in predictions for text in prediction.assessment.texts]


def _truths(examples: Sequence[Example]) -> np.ndarray:
    return np.array([[name in own for name in SCORES] for one in examples for own in one.labels])


def _figures(*values: float) -> list[str]:
    return [f"{value:.3f}" for value in values]
