"""A logistic regression on top of each head, which says nothing until the labels make it."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from paragate.checks.correction import Correction
from paragate.checks.deep.model import combine
from paragate.checks.results import SCORES
from paragate.training.feedback.reviewed import Reviewed

# Standard deviations of the priors, in log odds.
FREEDOMS = (0.02, 0.06, 0.2)  # of a standardised column's weight
_BIAS_FREEDOM = 0.7
_SLOPE_FREEDOM = 0.2


def fit_correction(rows: Reviewed, weights: np.ndarray, freedom: float, base: str) -> Correction:
    centre = np.average(rows.values, axis=0, weights=weights)
    # A column that is rarely anything but zero must not become a loud one.
    spread = np.maximum(rows.values.std(axis=0), np.ptp(rows.values, axis=0) / 6)
    scale = np.divide(freedom, spread, out=np.zeros_like(spread), where=spread > 1e-6)
    inputs = np.column_stack([(rows.values - centre) * scale, np.full(len(weights), _BIAS_FREEDOM)])
    counts = np.repeat(weights[:, None], len(SCORES), axis=1)
    # As in the shipped model, the semantic head is asked only for the honest case.
    counts[rows.truths[:, SCORES.index("cheating")], SCORES.index("semantic")] = 0
    stretch = _SLOPE_FREEDOM * rows.odds

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        parameters = flat.reshape(-1, len(SCORES))
        odds = rows.odds + inputs @ parameters[:-1] + stretch * parameters[-1]
        loss = (counts * (np.logaddexp(0, odds) - rows.truths * odds)).sum()
        errors = counts * (expit(odds) - rows.truths)
        gradient = np.vstack([inputs.T @ errors, (stretch * errors).sum(axis=0)])
        return loss + flat @ flat / 2, gradient.ravel() + flat

    start = np.zeros((inputs.shape[1] + 1) * len(SCORES))
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-7})
    parameters = best.x.reshape(-1, len(SCORES))
    on_columns = parameters[:-2] * scale[:, None]
    biases = _BIAS_FREEDOM * parameters[-2] - centre @ on_columns
    return Correction(
        base=base,
        columns=rows.names,
        slopes=dict(zip(SCORES, (1 + _SLOPE_FREEDOM * parameters[-1]).tolist(), strict=True)),
        weights=dict(zip(SCORES, on_columns.T.tolist(), strict=True)),
        biases=dict(zip(SCORES, biases.tolist(), strict=True)),
    )


def scores_with(correction: Correction | None, rows: Reviewed) -> np.ndarray:
    """What the corrected model gives, without running its trees again."""
    odds = dict(zip(SCORES, rows.odds.T, strict=True))
    if correction:
        values = rows.values[:, [rows.names.index(name) for name in correction.columns]]
        for name in SCORES:
            added = values @ correction.weights[name] + correction.biases[name]
            odds[name] = correction.slopes[name] * odds[name] + added
    scores: np.ndarray = np.maximum(combine({n: expit(odds[n]) for n in SCORES}), rows.floors)
    return scores
