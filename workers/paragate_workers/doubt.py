"""How much doubt there is about a submission, from 0 to 1. A policy holds above a threshold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from paragate_workers.belief import doubts
from paragate_workers.evidence import Evidence
from paragate_workers.reputation import Reputation
from paragate_workers.weighing import (
    BASE_RATE,
    NEAR_CERTAIN,
    chances_cheated,
    is_blatant,
    is_certain,
    worst_quarter,
)

NEARBY = 5  # sets on either side

_A_RUN = 3


@dataclass(frozen=True, kw_only=True)
class WeighedSet:
    evidence: Evidence
    alone: float  # the chance that it is cheated, from the set itself
    doubt: float  # with the worker's other sets


def weigh(own: Sequence[Evidence], reputation: Reputation) -> list[WeighedSet]:
    # Later work may have pushed some of the submission out of the reputation's window.
    outside = Counter(own) - Counter(reputation.evidence)
    record = sorted([*outside.elements(), *reputation.evidence], key=lambda one: one.at)
    place = {one: index for index, one in enumerate(record)}
    chances, believed = chances_cheated(record), doubts(record)
    in_bad_standing = reputation.standing in ("watched", "blocked")

    def doubt_at(index: int) -> float:
        if record[index].review == "honest":
            return 0.0
        start = max(0, index - NEARBY)
        if in_bad_standing and sum(one >= NEAR_CERTAIN for one in chances[start:index]) >= _A_RUN:
            return 1.0
        if chances[index] <= BASE_RATE:
            return 0.0  # nothing in the set itself speaks against it
        # Weak English raises every score a little. No number of such sets adds up to a hold.
        ceiling = max(chances[index], worst_quarter(chances[start : index + NEARBY + 1]))
        return min(believed[index], ceiling)

    return [
        WeighedSet(evidence=one, alone=chances[place[one]], doubt=doubt_at(place[one]))
        for one in own
    ]


def doubt_about(submission: Sequence[WeighedSet]) -> float:
    own = [one.evidence for one in submission]
    if (
        sum(map(is_blatant, own)) >= _A_RUN
        or 10 * sum(map(is_certain, own)) >= len(own)
        or 4 * sum(one.review == "cheated" for one in own) >= len(own)
    ):
        return 1.0
    # Never the single worst set: a long submission has more chances to have a poor one.
    return worst_quarter([one.doubt for one in submission], at_least=2)
