"""Other rules for holding sets, to compare the policy with."""

from collections.abc import Sequence

import numpy as np

from paragate.training.gate_scoring import GateSet, crowd_of, sets_by_worker
from paragate_workers.doubt import doubt_about, weigh
from paragate_workers.policy import Policy
from paragate_workers.replay import Ledger

_FALSE_ALARMS = 0.01


def held_for_speed(sets: Sequence[GateSet]) -> list[bool]:
    return [one.seconds is not None and one.seconds < 30 for one in sets]


def held_after_three_strikes(sets: Sequence[GateSet]) -> list[bool]:
    """A set that is more likely cheated than not is a strike. From the third, all work is held."""
    held = [False] * len(sets)
    for own in sets_by_worker(sets, range(len(sets))):
        strikes = 0
        for index in own:
            strikes += sets[index].evidence.cheating >= 0.5
            held[index] = strikes >= 3
    return held


def held_by_fitted_threshold(sets: Sequence[GateSet]) -> list[bool]:
    """The policy, with each fold's threshold set where 1% of the others' honest workers pass it."""
    doubts = doubts_at_settling(sets)
    thresholds = {}
    for fold in {one.fold for one in sets}:
        others = crowd_of(sets, (index for index, one in enumerate(sets) if one.fold != fold))
        worst = [max(doubts[index] for index in own) for own in others.honest]
        # Weibull's quantile is the one that a further honest worker exceeds at just this rate.
        thresholds[fold] = float(np.quantile(worst or [1], 1 - _FALSE_ALARMS, method="weibull"))
    return [doubt > thresholds[one.fold] for one, doubt in zip(sets, doubts, strict=True)]


def doubts_at_settling(sets: Sequence[GateSet]) -> list[float]:
    doubts = {
        settled.index: doubt_about(weigh(settled.facts.own, settled.facts.reputation))
        for settled in Ledger().settle([one.submission for one in sets], Policy().settle_seconds)
    }
    return [doubts[index] for index in range(len(sets))]
