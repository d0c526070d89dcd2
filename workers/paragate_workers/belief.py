"""Bayes' rule over three ways of working, which a worker may move between.

A worker is honest, lapsing or cheating, and each way has its own rate of cheated sets. The
small chance of changing ways between two sets caps both goodwill and blame. This is a hidden
Markov model.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from paragate_workers.evidence import Evidence
from paragate_workers.weighing import BASE_RATE, chances_cheated


class Ways(NamedTuple):
    """One number for each way of working."""

    honest: float
    lapsing: float
    cheating: float


_Triple = tuple[float, float, float]

CHEATED_SETS = Ways(honest=0.02, lapsing=0.25, cheating=0.8)
NEWCOMER = Ways(honest=0.65, lapsing=0.15, cheating=0.2)
_FRESH_START = Ways(honest=0.0002, lapsing=0.02, cheating=0.02)  # the chance at each set
_HALF_LIFE = timedelta(days=90)


def belief_after(record: Sequence[Evidence], idle: timedelta = timedelta(0)) -> Ways:
    """How likely each way of working is now, `idle` after the last of these sets."""
    if not record:
        return NEWCOMER
    latest = _forward(_fits(record), _stays(record))[-1]
    kept = _kept_over(idle)
    return Ways(*_moved(latest, (kept, kept, kept)))


def doubts(record: Sequence[Evidence]) -> list[float]:
    """For each set, the chance that it is cheated and not just an honest worker's bad moment.

    Both the sets before it and those after it count.
    """
    fits, stays = _fits(record), _stays(record)
    beliefs = _forward(fits, stays)
    found = []
    later: _Triple = (1.0, 1.0, 1.0)
    for index in reversed(range(len(record))):
        _, lapsing, cheating = _weighed(beliefs[index], later)
        fit = fits[index]
        # Of a way's fit to this set, all but the part that comes from its clean sets.
        found.append(
            lapsing * (1 - (1 - CHEATED_SETS.lapsing) / fit[1])
            + cheating * (1 - (1 - CHEATED_SETS.cheating) / fit[2])
        )
        later = _moved_back(_weighed(later, fit), stays[index])
    return found[::-1]


def _fits(record: Sequence[Evidence]) -> list[_Triple]:
    """How well each way of working explains each set, where a clean set's fit is 1."""
    honest, lapsing, cheating = CHEATED_SETS
    fits = []
    for chance in chances_cheated(record):
        lift = chance / (1 - chance) * (1 - BASE_RATE) / BASE_RATE - 1
        fits.append((1 + honest * lift, 1 + lapsing * lift, 1 + cheating * lift))
    return fits


def _stays(record: Sequence[Evidence]) -> list[_Triple]:
    """The chance that each way of working carried over from the set before."""
    honest, lapsing, cheating = (1 - chance for chance in _FRESH_START)
    stays = []
    for index, evidence in enumerate(record):
        kept = _kept_over(evidence.at - record[index - 1].at) if index else 0.0
        stays.append((honest * kept, lapsing * kept, cheating * kept))
    return stays


def _kept_over(time: timedelta) -> float:
    return float(0.5 ** max(time / _HALF_LIFE, 0.0))


def _forward(fits: Sequence[_Triple], stays: Sequence[_Triple]) -> list[_Triple]:
    belief: _Triple = NEWCOMER
    beliefs = []
    for fit, stay in zip(fits, stays, strict=True):
        belief = _weighed(_moved(belief, stay), fit)
        beliefs.append(belief)
    return beliefs


def _weighed(belief: _Triple, fit: _Triple) -> _Triple:
    a, b, c = belief[0] * fit[0], belief[1] * fit[1], belief[2] * fit[2]
    total = a + b + c
    return a / total, b / total, c / total


def _moved(belief: _Triple, stay: _Triple) -> _Triple:
    a, b, c = belief[0] * stay[0], belief[1] * stay[1], belief[2] * stay[2]
    fresh = 1 - a - b - c
    return a + fresh * NEWCOMER[0], b + fresh * NEWCOMER[1], c + fresh * NEWCOMER[2]


def _moved_back(later: _Triple, stay: _Triple) -> _Triple:
    fresh = later[0] * NEWCOMER[0] + later[1] * NEWCOMER[1] + later[2] * NEWCOMER[2]
    return (
        fresh + stay[0] * (later[0] - fresh),
        fresh + stay[1] * (later[1] - fresh),
        fresh + stay[2] * (later[2] - fresh),
    )
