"""From how a text compares with the intents to the chance that it is not of its own."""

from collections.abc import Sequence
from math import exp, log
from typing import NamedTuple

from paragate.checks.intents.lessons import Intent

# Logistic regressions on the two lists of terms below. training/intent_weights.py prints them.
_OF_ANOTHER = (-1.42, 27.88, -15.03, -4.16, 3.13)
_OF_NONE = (7.96, -32.06, 3.36, -6.18)
# With no other intent, every wrong text fits none: twelve in a hundred, where the trials had two.
_ONLY_INTENT = log(6)
_WORTH_NAMING = 0.02  # the chance, at most, that a text so far from the other intent is a stray


class Comparison(NamedTuple):
    """A text's nearness to its own intent and to the nearest other, and what each rests on."""

    own: float
    own_weight: float
    rival: Intent | None = None
    other: float = 0.0
    other_weight: float = 1.0


class Fit(NamedTuple):
    chance: float = 0.0  # that the text is not of its prompt's intent
    better: Intent | None = None  # None: it fits no intent well


def fit_of(found: Comparison) -> Fit:
    of_another = _logistic(_OF_ANOTHER, terms_of_another(found)) if found.rival else 0.0
    lift = 0 if found.rival else _ONLY_INTENT
    of_none = _logistic(_OF_NONE, terms_of_none(found.own, found.own_weight), lift)
    rival_fits = _logistic(_OF_NONE, terms_of_none(found.other, found.other_weight)) < _WORTH_NAMING
    is_better = rival_fits and (of_another > of_none or found.other > found.own)
    return Fit(max(of_another, of_none), found.rival if is_better else None)


def terms_of_another(found: Comparison) -> list[float]:
    """A lead says less where the intent has few examples, which all lie further off."""
    lead, doubt = found.other - found.own, found.own_weight**-0.5
    return [1, lead, lead * doubt, doubt, found.other_weight**-0.5]


def terms_of_none(nearness: float, weight: float) -> list[float]:
    doubt = weight**-0.5
    return [1, nearness, nearness * doubt, doubt]


def _logistic(weights: Sequence[float], terms: Sequence[float], lift: float = 0) -> float:
    return 1 / (1 + exp(-lift - sum(a * b for a, b in zip(weights, terms, strict=True))))
