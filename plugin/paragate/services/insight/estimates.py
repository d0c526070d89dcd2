"""The statistics that the dashboard shows."""

from collections.abc import Mapping
from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def share_interval(hits: int, tries: int, population: int | None = None) -> tuple[float, float]:
    """Wilson's 95% interval. It narrows as a sample nears the whole population."""
    share, size = hits / tries, float(tries)
    if population is not None:
        if tries >= population:
            return share, share
        size *= (population - 1) / (population - tries)
    pull = _Z**2 / size
    middle = (share + pull / 2) / (1 + pull)
    reach = _Z * sqrt(share * (1 - share) / size + pull / (4 * size)) / (1 + pull)
    return max(0.0, middle - reach), min(1.0, middle + reach)


def kappa(pairs: Mapping[tuple[bool, bool], int]) -> float | None:
    """Cohen's kappa, from how often each pair of answers was given. None if neither ever varies."""
    total = sum(pairs.values())
    first = sum(count for (yes, _), count in pairs.items() if yes)
    second = sum(count for (_, yes), count in pairs.items() if yes)
    agreed = sum(count for (one, other), count in pairs.items() if one == other)
    by_chance = first * second + (total - first) * (total - second)
    if by_chance == total**2:
        return None
    return (agreed * total - by_chance) / (total**2 - by_chance)
