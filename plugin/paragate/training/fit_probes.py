"""Fits the probes by ridge regression. Every text gets its value from a fit that left it out."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular
from scipy.sparse import csr_array

from paragate.checks.deep.observing import Columns
from paragate.checks.deep.probes import (
    FORM_WIDTH,
    LANDMARK_STEPS,
    TARGETS,
    Probes,
    likeness,
    probe_columns,
)
from paragate.training.examples import OUTSIDE_WEIGHT, Dataset

_LANDMARKS = 2048
_JITTER = 1e-3  # two landmarks can be the same text
_INNER_FOLDS = 6
_FORM_PENALTY = 4000.0
_KERNEL_PENALTY = 2.5
# Texts of one prompt share an offset worth this many texts' noise, which no new prompt will share.
_PROMPT_EFFECT = 0.05


def fit_probes(data: Dataset, known: np.ndarray, seed: int) -> tuple[Probes, Columns]:
    """Only the labels of the rows `known` are read. The other rows get the final probes' values."""
    chosen = _choose_landmarks(data, known, seed)
    mean, scale = data.states[chosen].mean(axis=0), data.states[chosen].std(axis=0) + 1e-3
    states = data.states - mean
    states /= scale
    stored = np.clip(np.rint(states[chosen] * LANDMARK_STEPS), -127, 127).astype(np.int8)
    anchors = stored.astype(np.float32) / LANDMARK_STEPS
    # Nyström's method: in these coordinates, a kernel regression is a plain ridge regression.
    root = cholesky(likeness(anchors, anchors) + _JITTER * np.eye(len(anchors))).astype(np.float32)
    kernel = solve_triangular(root, likeness(states, anchors).T, trans="T").T

    ridge = _Ridge(data, known)
    weighted = np.where(data.from_crowd, 1, OUTSIDE_WEIGHT)
    form_weights, form = ridge.fit(
        states[:, :FORM_WIDTH], _FORM_PENALTY, dict.fromkeys(TARGETS, weighted)
    )
    # Outside texts show what is honest in other domains, but not how often a crowd cheats.
    counts = dict.fromkeys(TARGETS, np.ones(len(known))) | {"cheating": weighted}
    weights, values = ridge.fit(kernel, _KERNEL_PENALTY, counts)
    probes = Probes(
        mean=mean,
        scale=scale,
        form_weights=form_weights,
        landmarks=stored,
        landmark_weights=solve_triangular(root, weights),
    )
    return probes, probe_columns(form=form, kernel=values)


def _choose_landmarks(data: Dataset, known: np.ndarray, seed: int) -> np.ndarray:
    rows = np.flatnonzero(known)
    odds = np.where(data.from_crowd[rows], 1, OUTSIDE_WEIGHT)
    count = min(_LANDMARKS, len(rows))
    return np.random.default_rng(seed).choice(rows, count, replace=False, p=odds / odds.sum())


class _Ridge:
    def __init__(self, data: Dataset, known: np.ndarray) -> None:
        self._data = data
        self._folds = np.full(len(known), -1)
        for part in (known & data.from_crowd, known & ~data.from_crowd):
            self._folds[part] = np.unique(data.prompts[part], return_inverse=True)[1] % _INNER_FOLDS

    def fit(
        self, inputs: np.ndarray, penalty: float, counts: Columns
    ) -> tuple[np.ndarray, np.ndarray]:
        """A column of weights and one of values for each of TARGETS, given what each row counts."""
        counts = {
            name: counts[name] * self._data.is_labelled[name] * (self._folds >= 0)
            for name in TARGETS
        }
        # Targets that learn from the same rows share the costly part of the fit.
        together = defaultdict(list)
        for name in TARGETS:
            together[counts[name].tobytes()].append(name)
        weights = np.empty((inputs.shape[1], len(TARGETS)), np.float32)
        values = np.empty((len(inputs), len(TARGETS)))
        for names in together.values():
            own = [TARGETS.index(name) for name in names]
            weights[:, own], values[:, own] = self._fit(inputs, penalty, counts[names[0]], names)
        return weights, values

    def _fit(
        self, inputs: np.ndarray, penalty: float, counts: np.ndarray, names: Sequence[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The weights from all rows that count, and each row's value without its inner fold."""
        truths = np.column_stack([self._data.truths[name] for name in names]).astype(np.float32)
        centre = inputs[counts > 0].mean(axis=0)
        parts = []
        for fold in range(_INNER_FOLDS):
            part = (counts > 0) & (self._folds == fold)
            prompts, roots = self._data.prompts[part], np.sqrt(counts[part, None], dtype=np.float32)
            given = roots * _discount_prompts(_with_intercept(inputs[part] - centre), prompts)
            wanted = roots * _discount_prompts(truths[part], prompts)
            parts.append((given.T @ given, given.T @ wanted))
        gram = np.diag(np.array([penalty] * len(centre) + [_JITTER], np.float32))
        gram += sum(part[0] for part in parts)
        moments = np.sum([part[1] for part in parts], axis=0)
        final = _solve(gram, moments)
        weights, intercept = final[:-1], final[-1]
        values = inputs @ weights
        for fold, (own_gram, own_moments) in enumerate(parts):
            part = self._folds == fold
            inner = _solve(gram - own_gram, moments - own_moments)
            # The shipped probe has no intercept, so the inner fits are moved to its level.
            level = centre @ weights - intercept
            values[part] = _with_intercept(inputs[part] - centre) @ inner + level
        return weights, values


def _with_intercept(inputs: np.ndarray) -> np.ndarray:
    return np.pad(inputs, ((0, 0), (0, 1)), constant_values=1)


def _solve(gram: np.ndarray, moments: np.ndarray) -> np.ndarray:
    solution: np.ndarray = cho_solve(cho_factor(gram.T, check_finite=False), moments)
    return solution


def _discount_prompts(values: np.ndarray, prompts: np.ndarray) -> np.ndarray:
    """Random effects: take away as much of each prompt's mean as its own offset would explain."""
    _, group, sizes = np.unique(prompts, return_inverse=True, return_counts=True)
    members = csr_array(
        (np.ones(len(group), np.float32), (group, np.arange(len(group)))), (len(sizes), len(group))
    )
    shares = (1 - (1 + _PROMPT_EFFECT * sizes) ** -0.5) / sizes
    values -= (shares.astype(np.float32)[:, None] * (members @ values))[group]
    return values
