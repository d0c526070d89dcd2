"""When most otherwise good workers fail one prompt, the fault is the prompt's."""

from collections.abc import Sequence
from dataclasses import dataclass

from paragate_workers.belief import belief_after
from paragate_workers.evidence import Evidence
from paragate_workers.reputation import Reputation
from paragate_workers.weighing import is_mechanical

BLAME_WINDOW = 50

_GOOD_WORKERS = 10
_GOOD_AT_LEAST = 0.75  # above a newcomer: it takes good work on some other prompt


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One worker's latest set on the prompt."""

    evidence: Evidence
    reputation: Reputation


def prompt_at_fault(attempts: Sequence[Attempt]) -> bool:
    """`attempts` holds one for each of the latest workers on the prompt, oldest first."""
    failures = [
        _failed(attempt.evidence)
        for attempt in attempts[-BLAME_WINDOW:]
        if _tests_the_prompt(attempt.evidence) and _is_otherwise_good(attempt)
    ]
    return len(failures) >= _GOOD_WORKERS and 2 * sum(failures) > len(failures)


def worth_rechecking(latest: Sequence[Evidence], *, at_fault: bool) -> bool:
    """Whether to call `prompt_at_fault`, without loading anyone's reputation to find out.

    `latest` is the attempts' evidence, the new set last, and `at_fault` the answer so far.
    """
    failures = [_failed(one) for one in latest[-BLAME_WINDOW:] if _tests_the_prompt(one)]
    if len(failures) < _GOOD_WORKERS:
        return False
    if at_fault:
        return not failures[-1]
    # Good workers fail less than the rest, so most of them cannot fail while few do overall.
    return 3 * sum(failures) >= len(failures)


def _tests_the_prompt(evidence: Evidence) -> bool:
    return evidence.review != "cheated" and not is_mechanical(evidence)


def _failed(evidence: Evidence) -> bool:
    """By the raw score: a set that a reviewer had to rescue still speaks against the prompt."""
    return evidence.cheating >= 0.5


def _is_otherwise_good(attempt: Attempt) -> bool:
    if attempt.reputation.standing == "blocked":
        return False
    others = [one for one in attempt.reputation.evidence if one.prompt != attempt.evidence.prompt]
    return belief_after(others).honest >= _GOOD_AT_LEAST
