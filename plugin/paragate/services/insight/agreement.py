"""How far reviewers agree with each other and with the model."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass

from paragate.checks.results import LABELS
from paragate.services.core.backend import Transaction
from paragate.services.insight.estimates import kappa
from paragate.services.projects.contribution import MODEL
from paragate.services.projects.counting import tallies

QUESTIONS = ("incorrect", *LABELS)


@dataclass(frozen=True, kw_only=True)
class Agreement:
    reviewer: str
    other: str | None  # None: the model
    paraphrases: int  # that both have labelled
    same: float  # the share with the very same labels
    kappa: dict[str, float | None]  # on "incorrect" and on each label; None where nobody varied


async def agreements(tx: Transaction, project_id: str) -> list[Agreement]:
    """Pairs of reviewers first."""
    answers: dict[tuple[str, str], Counter[tuple[frozenset[str], ...]]] = defaultdict(Counter)
    for key, count in (await tallies(tx, project_id, "agreement"))["agreement"].items():
        (other, theirs), (reviewer, own) = json.loads(key)
        answers[other, reviewer][_with_incorrect(theirs), _with_incorrect(own)] += count
    found = [
        Agreement(
            reviewer=reviewer,
            other=None if other == MODEL else other,
            paraphrases=pairs.total(),
            same=sum(count for (a, b), count in pairs.items() if a == b) / pairs.total(),
            kappa={question: _kappa_on(question, pairs) for question in QUESTIONS},
        )
        for (other, reviewer), pairs in sorted(answers.items())
    ]
    return sorted(found, key=lambda one: one.other is None)


def _with_incorrect(labels: list[str]) -> frozenset[str]:
    return frozenset([*labels, "incorrect"] if labels else [])


def _kappa_on(question: str, pairs: Counter[tuple[frozenset[str], ...]]) -> float | None:
    table: Counter[tuple[bool, bool]] = Counter()
    for (one, other), count in pairs.items():
        table[question in one, question in other] += count
    return kappa(table)
