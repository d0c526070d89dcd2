"""The paper's methods on our folds, since its own folds are not published."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from langdetect import DetectorFactory, LangDetectException, detect
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import precision_recall_curve
from spellchecker import SpellChecker

from paragate.checks.results import SCORES
from paragate.training.examples import Dataset
from paragate.training.metrics import Quality, quality
from paragate.training.paper_features import paper_features

_FOREST_LABELS = ("incorrect", "cheating", "semantic", "answering")


@dataclass(frozen=True, kw_only=True)
class Baseline:
    method: str
    label: str
    quality: Quality


def baselines(data: Dataset, folds: Sequence[int], seed: int) -> list[Baseline]:
    """On the crowd's texts that have words. `folds` has one for each of the crowd's sets."""
    rows = [
        ((one.written.prompt.text, one.written.texts[place]), one.written.seconds)
        for one in data.observed.sets[: len(folds)]
        for place in one.rows
    ]
    truths = {name: data.truths[name][data.from_crowd] for name in SCORES}
    checker = SpellChecker()
    unknown = np.array([len(checker.unknown(checker.split_words(text))) for (_, text), _ in rows])
    foreign = np.array([_is_foreign(text) for (_, text), _ in rows])
    said = {
        ("pyspellchecker", "misspelling"): unknown > 0,
        ("langdetect", "translation"): foreign,
        ("langdetect and two misspellings", "translation"): foreign & (unknown >= 2),
    }
    features = np.array(
        [
            paper_features(pair, data.readings[pair], count, seconds)
            for (pair, seconds), count in zip(rows, unknown, strict=True)
        ]
    )
    row_folds = np.array(folds)[data.set_of[data.from_crowd]]
    for label in _FOREST_LABELS:
        by_majority, tuned = _forest(features, truths[label], row_folds, seed)
        said["Random forest", label] = by_majority
        said["Random forest, tuned threshold", label] = tuned
    return [
        Baseline(method=method, label=label, quality=quality(truths[label], values))
        for (method, label), values in said.items()
    ]


def _is_foreign(text: str) -> bool:
    DetectorFactory.seed = 0
    try:
        return bool(detect(text) != "en")
    except LangDetectException:  # no letters
        return False


def _forest(features: np.ndarray, truths: np.ndarray, folds: np.ndarray, seed: int) -> np.ndarray:
    """Its verdicts by majority, as in the paper, and at the best threshold out of bag."""
    said = np.zeros((2, len(truths)), bool)
    for fold in np.unique(folds):
        known = folds != fold
        if len(np.unique(truths[known])) < 2:
            continue
        forest = RandomForestClassifier(oob_score=True, n_jobs=-1, random_state=seed)
        forest.fit(features[known], truths[known])
        precision, recall, cuts = precision_recall_curve(
            truths[known], forest.oob_decision_function_[:, 1]
        )
        best = cuts[(precision * recall / np.maximum(1e-9, precision + recall))[:-1].argmax()]
        votes = forest.predict_proba(features[~known])[:, 1]
        said[:, ~known] = votes > 0.5, votes >= best
    return said
