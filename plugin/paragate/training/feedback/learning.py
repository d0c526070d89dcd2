"""Fit a correction, and compare it with the model in use on prompts that neither has seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import t as student

from paragate.checks.correction import Correction
from paragate.checks.results import SCORES
from paragate.errors import InvalidInputError
from paragate.training.feedback.fit_correction import FREEDOMS, fit_correction, scores_with
from paragate.training.feedback.reviewed import FOLDS, Reviewed

FEWEST_PARAPHRASES = 100
FEWEST_PROMPTS = 8
FEWEST_UNSUSPECTED = 30
_CONFIDENCE = 0.95
_SUREST = 0.999

ByFold = Sequence[Correction | None]  # each fitted without that fold's prompts


@dataclass(frozen=True, kw_only=True)
class Accuracy:
    log_loss: float  # the mean over all the scores
    f1: dict[str, float]

    @classmethod
    def of(cls, scores: np.ndarray, rows: Reviewed, weights: np.ndarray) -> "Accuracy":
        said = scores >= rows.thresholds
        said &= said[:, [SCORES.index("incorrect")]]
        hits, named = weights @ (said & rows.truths), weights @ said + weights @ rows.truths
        f1 = 2 * hits / np.maximum(named, 1e-9)
        return cls(
            log_loss=float(np.average(_losses(scores, rows), weights=weights)),
            f1=dict(zip(SCORES, f1.tolist(), strict=True)),
        )


@dataclass(frozen=True, kw_only=True)
class Learnt:
    correction: Correction
    by_fold: ByFold
    old: Accuracy
    new: Accuracy
    is_clear: bool  # the gain in log loss is more than luck with the prompts

    @property
    def is_better(self) -> bool:
        return self.is_clear and self.new.f1["incorrect"] >= self.old.f1["incorrect"]


def require_enough(prompts: Sequence[str], suspect: Sequence[bool]) -> None:
    """Takes the prompt of each labelled paraphrase, and whether its set was suspect."""
    unsuspected = len(suspect) - sum(suspect)
    if len(prompts) < FEWEST_PARAPHRASES or len(set(prompts)) < FEWEST_PROMPTS:
        raise InvalidInputError(
            f"Too few labels to learn from: {len(prompts):,} on {len(set(prompts)):,} of the"
            f" English prompts. It takes {FEWEST_PARAPHRASES} labelled paraphrases on"
            f" {FEWEST_PROMPTS} prompts, in sets whose every text is labelled or confirmed."
            " Label more in the dashboard's review queue."
        )
    if unsuspected < FEWEST_UNSUSPECTED:
        raise InvalidInputError(
            f"Too few labels on ordinary work: all but {unsuspected} are on held or suspect sets,"
            f" and it takes {FEWEST_UNSUSPECTED}. Label the review queue's sample of paid work."
        )


def learn(rows: Reviewed, suspect_share: float, base: str, in_use: ByFold = ()) -> Learnt:
    require_enough(list(rows.prompts), list(rows.suspect))
    weights, folds = rows.weights(suspect_share), rows.folds

    def held_out(by_fold: ByFold) -> np.ndarray:
        scores = scores_with(None, rows)
        for fold, correction in enumerate(by_fold):
            scores[folds == fold] = scores_with(correction, rows.only(folds == fold))
        return scores

    def fit_without(fold: int, freedom: float) -> Correction | None:
        known = folds != fold
        if not weights[known].any():
            return None
        return fit_correction(rows.only(known), weights[known], freedom, base)

    tried = {one: [fit_without(fold, one) for fold in range(FOLDS)] for one in FREEDOMS}
    freedom = min(tried, key=lambda one: weights @ _losses(held_out(tried[one]), rows))
    old, new = held_out(in_use), held_out(tried[freedom])
    gains = weights * (_losses(old, rows) - _losses(new, rows))
    by_prompt = np.bincount(np.unique(rows.prompts, return_inverse=True)[1], gains)
    error = by_prompt.std(ddof=1) / np.sqrt(len(by_prompt))
    return Learnt(
        correction=fit_correction(rows, weights, freedom, base),
        by_fold=tried[freedom],
        old=Accuracy.of(old, rows, weights),
        new=Accuracy.of(new, rows, weights),
        is_clear=bool(
            by_prompt.mean() > student.ppf(_CONFIDENCE, len(by_prompt) - 1) * error + 1e-6
        ),
    )


def _losses(scores: np.ndarray, rows: Reviewed) -> np.ndarray:
    chance_of_truth = np.where(rows.truths, scores, 1 - scores)
    losses: np.ndarray = -np.log(np.maximum(chance_of_truth, 1 - _SUREST)).mean(axis=1)
    return losses
