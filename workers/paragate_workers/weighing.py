"""What one set counts for: its chance of being cheated, after reviews, blame and patterns."""

from collections.abc import Sequence
from math import ceil
from statistics import fmean

from paragate_workers.evidence import Evidence
from paragate_workers.habits import kinds_that_count
from paragate_workers.patterns import PATTERNS
from paragate_workers.patterns.pattern import Severity
from paragate_workers.work import Finding

# The share of sets that are cheated in the crowd that the scores are calibrated on. A score
# at this level says nothing either way.
BASE_RATE = 0.18

_SUREST = 0.99  # no score is trusted further than this, in either direction
NEAR_CERTAIN = 0.9
_AT_LEAST: dict[Severity, float] = {
    "noted": 0.0,
    "holds": NEAR_CERTAIN,
    "blatant": NEAR_CERTAIN,
    "certain": _SUREST,
}


def chances_cheated(record: Sequence[Evidence]) -> list[float]:
    """For each of one worker's sets, the chance that it is cheated, before any reputation."""
    kinds = kinds_that_count([_across(one) if one.findings else () for one in record])
    return [_chance(one, each) for one, each in zip(record, kinds, strict=True)]


def _chance(evidence: Evidence, kinds: set[str]) -> float:
    if evidence.review is not None:
        return _SUREST if evidence.review == "cheated" else 1 - _SUREST
    chance = evidence.cheating
    if evidence.prompt_at_fault and not is_mechanical(evidence):
        chance = min(chance, BASE_RATE)
    for kind in kinds:
        chance = max(chance, _AT_LEAST[PATTERNS[kind].severity])
    return min(max(chance, 1 - _SUREST), _SUREST)


def worst_quarter(chances: Sequence[float], *, at_least: int = 1) -> float:
    return fmean(sorted(chances)[-max(at_least, ceil(len(chances) / 4)) :])


def patterns_in(evidence: Evidence) -> list[Finding]:
    """The patterns that still count against the set."""
    if evidence.review == "honest":
        return []
    return [
        finding
        for finding in evidence.findings
        if (pattern := PATTERNS.get(finding.kind))
        and (pattern.mechanical or not evidence.prompt_at_fault)
    ]


def is_mechanical(evidence: Evidence) -> bool:
    return any(PATTERNS[one.kind].mechanical for one in _across(evidence))


def is_blatant(evidence: Evidence) -> bool:
    return any(PATTERNS[one.kind].severity in ("blatant", "certain") for one in _across(evidence))


def is_certain(evidence: Evidence) -> bool:
    return any(PATTERNS[one.kind].severity == "certain" for one in _across(evidence))


def is_gibberish(evidence: Evidence) -> bool:
    kinds = {finding.kind for finding in evidence.findings}
    return "gibberish" in kinds or any(
        PATTERNS[one].is_gibberish for one in kinds & PATTERNS.keys()
    )


def _across(evidence: Evidence) -> list[Finding]:
    """The patterns that cover the set, leaving out slips in a single text."""
    return [one for one in patterns_in(evidence) if one.text_index is None]
