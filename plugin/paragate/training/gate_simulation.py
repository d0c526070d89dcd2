"""Careers longer than any in a corpus, drawn at random from its scored sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

from paragate_workers.belief import doubt_ceiling
from paragate_workers.evidence import Evidence
from paragate_workers.policy import Policy, doubt_about
from paragate_workers.reputation import EVIDENCE_WINDOW, reputation_of

HONEST_SETS = 500
GOOD_SETS_FIRST = 50
BAD_SETS_THEN = 30

_PACE = timedelta(minutes=2)
_START = datetime(2020, 1, 1, tzinfo=UTC)
_SEED = 0


@dataclass(frozen=True, kw_only=True)
class Simulation:
    runs: int
    honest_runs_held: int
    # For each run, which bad set was the first to be held, from 1; one more than all if none was.
    turned_held_at: tuple[int, ...]
    turned_held_at_without_settling: tuple[int, ...]


def simulate(
    honest: Sequence[Evidence], cheated: Sequence[Evidence], *, hold_above: float, runs: int
) -> Simulation:
    random = Random(_SEED)
    settle = timedelta(seconds=Policy().settle_seconds)
    honest_runs_held, settled, unsettled = 0, [], []
    for _ in range(runs):
        career = _paced(random.choices(honest, k=HONEST_SETS))
        honest_runs_held += paid_before_a_hold(career, 0, settle, hold_above) < HONEST_SETS
        career = _paced(
            random.choices(honest, k=GOOD_SETS_FIRST) + random.choices(cheated, k=BAD_SETS_THEN)
        )
        settled.append(1 + paid_before_a_hold(career, GOOD_SETS_FIRST, settle, hold_above))
        unsettled.append(1 + paid_before_a_hold(career, GOOD_SETS_FIRST, timedelta(0), hold_above))
    return Simulation(
        runs=runs,
        honest_runs_held=honest_runs_held,
        turned_held_at=tuple(sorted(settled)),
        turned_held_at_without_settling=tuple(sorted(unsettled)),
    )


def paid_before_a_hold(
    career: Sequence[Evidence], start: int, settle: timedelta, hold_above: float
) -> int:
    """How many sets from `start` on are paid in a row, each being a submission of its own."""
    for index in range(start, len(career)):
        own = career[index]
        if doubt_ceiling(own) <= hold_above:  # spares nine decisions in ten
            continue
        end = min(len(career), index + 1 + settle // _PACE)
        known = career[max(0, end - EVIDENCE_WINDOW) : end]
        if doubt_about([own], reputation_of(known, now=own.at + settle)) > hold_above:
            return index - start
    return len(career) - start


def _paced(drawn: Sequence[Evidence]) -> list[Evidence]:
    return [
        Evidence(
            at=_START + index * _PACE,
            prompt=one.prompt,
            cheating=one.cheating,
            findings=one.findings,
        )
        for index, one in enumerate(drawn)
    ]
