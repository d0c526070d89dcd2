"""The rules that requesters use today, for comparison."""

from collections.abc import Sequence

from paragate.training.gate_scoring import GateSet, sets_by_worker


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
