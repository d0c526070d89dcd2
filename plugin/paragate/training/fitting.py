"""Fits the whole model on some rows of a dataset: probes, then heads, then thresholds."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import precision_recall_curve

from paragate.checks.deep.heads import Head
from paragate.checks.deep.model import Model, Panel, combine
from paragate.checks.deep.observing import Columns
from paragate.checks.deep.probes import CHEATING_BY_INTENT, Probes
from paragate.checks.deep.table import Summary, tabulate
from paragate.checks.results import SCORES
from paragate.training import lessons
from paragate.training.designs import BY_INTENT, CHEATED_SET, DESIGNS
from paragate.training.examples import Dataset
from paragate.training.fit_head import Design, add_trees, fit_linear
from paragate.training.fit_probes import fit_probes
from paragate.training.lessons import Lesson


@dataclass(frozen=True, kw_only=True)
class Fitted:
    model: Model
    summaries: list[Summary]  # of every set; none has seen its own set's labels


def fit(data: Dataset, known: np.ndarray, seed: int = 0) -> Fitted:
    """Only the labels of the rows `known` are read."""
    return fit_heads(data, known, seed, *fit_probes(data, known, seed))


def fit_heads(
    data: Dataset, known: np.ndarray, seed: int, probes: Probes, probed: Columns
) -> Fitted:
    table = tabulate(data.observed, probed, ())
    taught = Lesson.of(data, table.columns).only(known)
    on_sets = lessons.on_sets(taught)
    model = Model(
        probes=probes,
        alone=_fit_panel(lessons.alone(taught), seed),
        in_company=_fit_panel(lessons.in_company(taught, seed), seed),
        cheated_set=_fit_head(CHEATED_SET, on_sets, "cheated_set", seed),
        cheating_by_intent=_fit_head(BY_INTENT, on_sets, CHEATING_BY_INTENT, seed),
    )
    return Fitted(model=model, summaries=table.summaries)


def _fit_head(design: Design, lesson: Lesson, target: str, seed: int) -> Head:
    rows = lesson.labelled(target)
    return add_trees(fit_linear(design, rows, target), design, rows, target, seed)


def _fit_panel(lesson: Lesson, seed: int) -> Panel:
    crowd = lesson.only(lesson.from_crowd)
    heads, linear_chances = {}, {}
    for name in SCORES:
        rows = lesson.labelled(name)
        linear = fit_linear(DESIGNS[name], rows, name)
        linear_chances[name] = linear.chances(crowd.columns)
        heads[name] = add_trees(linear, DESIGNS[name], rows, name, seed)
    scores = zip(SCORES, combine(linear_chances).T, strict=True)
    thresholds = [_threshold(crowd.truths[name], chances) for name, chances in scores]
    return Panel(heads=heads, thresholds=np.array(thresholds))


def _threshold(truths: np.ndarray, chances: np.ndarray) -> float:
    """For calibrated chances, F1 peaks at a threshold of half that peak.

    That is steadier than the place of the peak itself. The peak is the regression's, which unlike
    the trees does about as well on new texts as on those it was fitted to.
    """
    if not truths.any():
        return 0.5
    precision, recall, _ = precision_recall_curve(truths, chances)
    return float((precision * recall / np.maximum(1e-9, precision + recall)).max())
