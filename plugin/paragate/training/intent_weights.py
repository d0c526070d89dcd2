"""Fits the weights in checks/intents/chances.py: python -m paragate.training.intent_weights DATA"""

import sys
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from random import Random
from typing import get_args

from sklearn.linear_model import LogisticRegression

from paragate.checks.intents.chances import Comparison, terms_of_another, terms_of_none
from paragate.checks.intents.learnt import Intents
from paragate.checks.intents.lessons import Lessons
from paragate.checks.intents.vectors import Vectors
from paragate.checks.steps import finished
from paragate.training.intent_trials import Mix, Requests, Truth
from paragate.training.outside.tables import CLINC

# The texts that an intent has collected so far. In the last kind of project they differ widely.
_COLLECTED = ((0,), (3,), (10,), (30,), (120,), (1, 3, 10, 30, 100))
_JUDGED = 450  # sets of each trial, so that small projects count as much as large ones
_ENOUGH_FOR_BROAD = 10  # with fewer, half of such an intent has no example at all
_STRAYS = 0.02
_FIRST_SEED = 1_000  # the figures use others


def fit_weights(folder: Path) -> dict[str, list[float]]:
    found = list(_comparisons(folder))
    another = [(terms_of_another(one), truth) for one, truth in found if truth != "stray"]
    none = [(terms_of_none(*one[:2]), truth) for one, truth in found if truth != "misfiled"]
    return {"_OF_ANOTHER": _fitted(another), "_OF_NONE": _fitted(none)}


def _comparisons(folder: Path) -> Iterator[tuple[Comparison, Truth]]:
    vectors = Vectors()
    requests = Requests(folder / CLINC, vectors)
    kinds = product(get_args(Mix), _COLLECTED, (1, 1, 5), (False, True))
    for seed, (mix, sizes, prompts, workers) in enumerate(kinds, _FIRST_SEED):
        if mix == "broad" and min(sizes) < _ENOUGH_FOR_BROAD:
            continue
        trial = requests.trial(
            mix, max(sizes) or 10, prompts=prompts, workers=workers, strays=_STRAYS, seed=seed
        )
        sets, lessons, random = [entry.written for entry in trial.entries], Lessons(), Random(seed)
        shares = {one.prompt.intent: random.choice(sizes) / (max(sizes) or 1) for one in sets}
        for written in sets:
            lessons.add_prompt(written.prompt)
        for written in sets:
            is_collected = random.random() < shares[written.prompt.intent]
            lessons.add_work(written, 0, [is_collected] * len(written.texts))
        intents = finished(Intents.learn(lessons, vectors))
        yield from zip(finished(intents.compare(sets[:_JUDGED])), trial.truths, strict=False)


def _fitted(rows: Sequence[tuple[list[float], Truth]]) -> list[float]:
    model = LogisticRegression(C=1e4, fit_intercept=False, max_iter=5_000, tol=1e-8)
    model.fit([terms for terms, _ in rows], [truth != "right" for _, truth in rows])
    return [round(weight, 2) for weight in model.coef_[0].tolist()]


if __name__ == "__main__":
    for name, weights in fit_weights(Path(sys.argv[1])).items():
        print(f"{name} = {tuple(weights)}")
