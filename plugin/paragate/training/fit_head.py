"""Fits one head with scikit-learn and turns it into plain arrays."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from paragate.checks.deep.heads import CUT, FEATURE, LEFT, RIGHT, VALUE, Head
from paragate.training.lessons import Lesson

_BINS = 48
_TREES = 100


@dataclass(frozen=True, kw_only=True)
class Design:
    columns: tuple[str, ...]  # names, with wildcards
    flexibility: float = 0.01  # the regression's C
    tree_share: float = 0.5


def fit_linear(design: Design, lesson: Lesson, target: str) -> Head:
    names, truths = lesson.names(design.columns), lesson.truths[target]
    values = np.column_stack([lesson.columns[name] for name in names])
    slopes, bias = np.zeros(len(names)), logit((truths.sum() + 0.5) / (len(truths) + 1))
    if _varies(truths):
        scaler = StandardScaler().fit(values)
        regression = LogisticRegression(C=design.flexibility, solver="newton-cholesky")
        regression.fit(scaler.transform(values), truths, sample_weight=lesson.weights[target])
        slopes = regression.coef_[0] / scaler.scale_
        bias = regression.intercept_[0] - slopes @ scaler.mean_
    return Head(
        names=np.array(names),
        weights=slopes,
        bias=np.asarray(bias),
        nodes=np.empty((0, VALUE + 1)),
        roots=np.empty(0, np.intp),
    )


def add_trees(linear: Head, design: Design, lesson: Lesson, target: str, seed: int) -> Head:
    """A weighted mean, in log odds, of the regression and of boosted trees on its columns."""
    share, truths = design.tree_share, lesson.truths[target]
    if not (share and _varies(truths)):
        return linear
    values = np.column_stack([lesson.columns[name] for name in linear.names])
    nodes, roots, start = fit_trees(values, truths, lesson.weights[target], seed)
    nodes[:, VALUE] *= share
    return replace(
        linear,
        weights=(1 - share) * linear.weights,
        bias=np.asarray((1 - share) * linear.bias + share * start),
        nodes=nodes,
        roots=roots,
    )


def _varies(truths: np.ndarray) -> bool:
    return bool(truths.any() and not truths.all())


def fit_trees(
    values: np.ndarray, truths: np.ndarray, weights: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray, float]:
    # Given weights, scikit-learn takes longer to choose its bins than to grow the trees.
    edges = np.quantile(values, np.arange(1, _BINS) / _BINS, axis=0, method="lower").T
    bins = np.column_stack([own.searchsorted(x) for own, x in zip(edges, values.T, strict=True)])
    booster = HistGradientBoostingClassifier(
        max_iter=_TREES,
        learning_rate=0.06,
        max_depth=4,
        max_features=0.2,
        max_bins=_BINS,
        l2_regularization=5,
        early_stopping=False,
        random_state=seed,
    )
    nodes, roots, start = tree_arrays(booster.fit(bins, truths, sample_weight=weights))
    nodes[:, CUT] = edges[nodes[:, FEATURE].astype(int), nodes[:, CUT].astype(int)]
    return nodes, roots, start


def tree_arrays(booster: HistGradientBoostingClassifier) -> tuple[np.ndarray, np.ndarray, float]:
    """Nodes, roots and starting log odds. They are private attributes, so a test checks this."""
    trees = [stage[0].nodes for stage in booster._predictors]
    sizes = [len(tree) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    every = np.concatenate(trees)
    parts = ("feature_idx", "num_threshold", "left", "right", "value")
    nodes = np.column_stack([every[part].astype(np.float64) for part in parts])
    nodes[:, [LEFT, RIGHT]] += np.repeat(roots, sizes)[:, None]
    leaves = np.flatnonzero(every["is_leaf"])
    nodes[leaves, LEFT] = nodes[leaves, RIGHT] = leaves
    return nodes, roots, float(booster._baseline_prediction.item())
