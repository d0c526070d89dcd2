"""How often the hints, quick and deep together, speak up on correct and on incorrect work."""

from collections.abc import Sequence

import numpy as np

from paragate.checks.merging import merged
from paragate.checks.quick.hints import QuickHints
from paragate.checks.results import Hint
from paragate.training.examples import Example
from paragate.training.folds import Prediction

_RULES = {
    "empty": "Rule: empty",
    "repeat": "Rule: repeat",
    "missing_slot": "Rule: missing slot",
    "own_words": "Effort: own words",
    "keywords": "Effort: keywords",
}


def hint_rates(
    examples: Sequence[Example], predictions: Sequence[Prediction], quick: QuickHints
) -> dict[str, tuple[float, float]]:
    """For each source of hints, the share of correct and of incorrect texts that it flags."""
    flags = [
        _flags(*both)
        for example, prediction in zip(examples, predictions, strict=True)
        for both in zip(
            quick.hints(example.written.prompt, example.written.texts),
            prediction.deep_hints,
            strict=True,
        )
    ]
    incorrect = np.array(["incorrect" in own for example in examples for own in example.labels])
    rates = {}
    for source in flags[0]:
        flagged = np.array([one[source] for one in flags])
        rates[source] = _share(flagged[~incorrect]), _share(flagged[incorrect])
    return rates


def _flags(quick: list[Hint], deep: list[Hint]) -> dict[str, bool]:
    shown, quick_warns, deep_warns = (
        any(hint.severity != "info" and hint.kind not in _RULES for hint in hints)
        for hints in (merged(quick, deep), quick, deep)
    )
    return {
        "Warnings, quick and deep": shown,
        "Quick warnings": quick_warns,
        "Deep warnings": deep_warns,
        **{name: any(hint.kind == kind for hint in quick) for kind, name in _RULES.items()},
    }


def _share(flagged: np.ndarray) -> float:
    return float(flagged.sum() / max(1, len(flagged)))
