"""How well predictions match labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import brier_score_loss, precision_recall_curve

from paragate.checks.results import SCORES, TextAssessment

_RESAMPLES = 2000
_BINS = 10


@dataclass(frozen=True, kw_only=True)
class Quality:
    precision: float
    recall: float
    f1: float


def said_matrix(texts: Sequence[TextAssessment]) -> np.ndarray:
    """A row for each text, a column for each of SCORES."""
    return np.array([[t.incorrect, *(name in t.labels for name in SCORES[1:])] for t in texts])


def score_matrix(texts: Sequence[TextAssessment]) -> np.ndarray:
    return np.array([[text.scores[name] for name in SCORES] for text in texts])


def quality(truths: np.ndarray, said: np.ndarray) -> Quality:
    hits, real, claimed = int((truths & said).sum()), int(truths.sum()), int(said.sum())
    return Quality(
        precision=hits / max(1, claimed),
        recall=hits / max(1, real),
        f1=2 * hits / max(1, real + claimed),
    )


def f1_interval(truths: np.ndarray, said: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """The middle 95% of F1 over corpora made by drawing whole groups with replacement."""
    groups = np.unique(groups, return_inverse=True)[1]
    hits, sizes = np.bincount(groups, truths & said), np.bincount(groups, 1 * truths + said)
    drawn = np.random.default_rng(0).integers(len(hits), size=(_RESAMPLES, len(hits)))
    totals = sizes[drawn].sum(axis=1)
    defined = totals > 0
    if not defined.any():
        return 0.0, 0.0
    low, high = np.quantile(2 * hits[drawn].sum(axis=1)[defined] / totals[defined], [0.025, 0.975])
    return float(low), float(high)


def recall_at(precision: float, truths: np.ndarray, scores: np.ndarray) -> float:
    if not truths.any():
        return 0.0
    precisions, recalls, _ = precision_recall_curve(truths, scores)
    return float(recalls[precisions >= precision].max())


def calibration_error(truths: np.ndarray, scores: np.ndarray) -> float:
    """The mean gap between score and real frequency, over ten bins of equal width."""
    bins = np.minimum((scores * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, scores - truths)).sum() / len(truths))


def brier(truths: np.ndarray, scores: np.ndarray) -> float:
    return float(brier_score_loss(truths, scores, pos_label=True))
