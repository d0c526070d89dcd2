"""Careers longer than any in a corpus, drawn at random from its scored sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

from paragate_workers.doubt import NEARBY
from paragate_workers.evidence import Evidence
from paragate_workers.facts import Facts
from paragate_workers.policy import HOLD_ABOVE, Policy, decide
from paragate_workers.reputation import EVIDENCE_WINDOW, reputation_of
from paragate_workers.weighing import chances_cheated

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


def simulate(honest: Sequence[Evidence], cheated: Sequence[Evidence], *, runs: int) -> Simulation:
    random = Random(_SEED)
    default, unsettled = Policy(), Policy(settle_seconds=0)
    honest_runs_held, held_at, held_at_unsettled = 0, [], []
    for _ in range(runs):
        career = _paced(random.choices(honest, k=HONEST_SETS))
        honest_runs_held += paid_before_a_hold(career, 0, default) < HONEST_SETS
        career = _paced(
            random.choices(honest, k=GOOD_SETS_FIRST) + random.choices(cheated, k=BAD_SETS_THEN)
        )
        held_at.append(1 + paid_before_a_hold(career, GOOD_SETS_FIRST, default))
        held_at_unsettled.append(1 + paid_before_a_hold(career, GOOD_SETS_FIRST, unsettled))
    return Simulation(
        runs=runs,
        honest_runs_held=honest_runs_held,
        turned_held_at=tuple(sorted(held_at)),
        turned_held_at_without_settling=tuple(sorted(held_at_unsettled)),
    )


def paid_before_a_hold(career: Sequence[Evidence], start: int, policy: Policy) -> int:
    """How many sets from `start` on are paid in a row, each being a submission of its own."""
    settle = timedelta(seconds=policy.settle_seconds)
    chances = chances_cheated(career)
    for index in range(start, len(career)):
        # Only a set near a doubtful one can be held, which spares most of the decisions.
        if (
            max(chances[max(0, index - NEARBY) : index + NEARBY + 1])
            <= HOLD_ABOVE[policy.strictness]
        ):
            continue
        own = career[index]
        end = min(len(career), index + 1 + settle // _PACE)
        reputation = reputation_of(career[max(0, end - EVIDENCE_WINDOW) : end], now=own.at + settle)
        if decide(policy, Facts(own=[own], reputation=reputation)).decision != "pay":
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
