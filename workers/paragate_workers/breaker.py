"""Notices when a project's holds jump, which more often means a fault than a wave of cheaters."""

from collections.abc import Sequence
from math import comb, floor
from statistics import fmean

BREAKER_WINDOW = 500

_ARMED_AFTER = 50
_LATEST_WORKERS = (10, 30)  # few show a steep jump early; more show a smaller one
_ORDINARY_RATE = 0.25
_ORDINARY_WEIGHT = 30  # workers' worth of belief in that rate, until the project shows its own
_BY_CHANCE = 1e-5


def breaker_trips(
    recent_holds: Sequence[bool], workers: Sequence[str | None] | None = None
) -> bool:
    """Whether far more of the latest workers are held than the project's usual rate explains.

    `recent_holds` is the project's automatic decisions, oldest first, and `workers` whose each
    was. A worker counts once, so that one busy cheater cannot switch the holds off. A decision
    without a worker counts by itself.
    """
    if len(recent_holds) < _ARMED_AFTER:
        return False
    holds = recent_holds[-BREAKER_WINDOW:]
    owners = [None] * len(holds) if workers is None else workers[-BREAKER_WINDOW:]
    by_worker: dict[str | int, list[bool]] = {}
    for index, (held, worker) in reversed(list(enumerate(zip(holds, owners, strict=True)))):
        by_worker.setdefault(index if worker is None else worker, []).append(held)
    # A worker's last few decisions only, or their earlier good ones would hide the jump.
    shares = [fmean(newest_first[:3]) for newest_first in by_worker.values()]
    return any(_jumped(shares[:count], shares[count:]) for count in _LATEST_WORKERS)


def _jumped(latest: Sequence[float], earlier: Sequence[float]) -> bool:
    usual = (sum(earlier) + _ORDINARY_RATE * _ORDINARY_WEIGHT) / (len(earlier) + _ORDINARY_WEIGHT)
    return _chance_of_at_least(floor(sum(latest)), len(latest), usual) < _BY_CHANCE


def _chance_of_at_least(count: int, tries: int, rate: float) -> float:
    return sum(
        comb(tries, k) * rate**k * (1 - rate) ** (tries - k) for k in range(count, tries + 1)
    )
