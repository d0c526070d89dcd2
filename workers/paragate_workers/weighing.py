"""What one set counts for: its chance of being cheated, after reviews, blame and patterns."""

from collections.abc import Sequence
from math import ceil
from statistics import fmean

from paragate_workers.evidence import Evidence
from paragate_workers.patterns import (
    KINDS,
    filler,
    keyboard_mashing,
    random_characters,
    shuffled_words,
    unrelated_text,
    word_dropping,
)
from paragate_workers.work import Finding

# The share of sets that are cheated in the crowd that the scores are calibrated on. A score
# at this level says nothing either way.
BASE_RATE = 0.18

_MECHANICAL = frozenset(KINDS) - {unrelated_text.KIND}
# "Could you…" around the prompt is lazy, but people who label such sets split evenly on them.
_BLATANT = _MECHANICAL - {filler.KIND}
_GIBBERISH = frozenset(
    {keyboard_mashing.KIND, random_characters.KIND, shuffled_words.KIND, "gibberish"}
)
_NO_KINDS: frozenset[str] = frozenset()

_SUREST = 0.99  # no score is trusted further than this, in either direction
NEAR_CERTAIN = 0.9  # the least that a blatant pattern counts for


def chances_cheated(record: Sequence[Evidence]) -> list[float]:
    """For each of one worker's sets, the chance that it is cheated, before any reputation."""
    kinds = [_kinds_across(one) if one.findings else _NO_KINDS for one in record]
    # An honest writer may once shorten their own sentence twice over. A habit of it is blatant.
    is_habit = sum(word_dropping.KIND in each for each in kinds) > 1
    blatant = _BLATANT if is_habit else _BLATANT - {word_dropping.KIND}
    return [_chance(one, each, blatant) for one, each in zip(record, kinds, strict=True)]


def _chance(evidence: Evidence, kinds: frozenset[str], blatant: frozenset[str]) -> float:
    if evidence.review is not None:
        return _SUREST if evidence.review == "cheated" else 1 - _SUREST
    chance = evidence.cheating
    if keyboard_mashing.KIND in kinds:
        chance = _SUREST
    elif not blatant.isdisjoint(kinds):
        chance = max(chance, NEAR_CERTAIN)
    elif evidence.prompt_at_fault and _MECHANICAL.isdisjoint(kinds):
        chance = min(chance, BASE_RATE)
    return min(max(chance, 1 - _SUREST), _SUREST)


def worst_quarter(chances: Sequence[float], *, at_least: int = 1) -> float:
    return fmean(sorted(chances)[-max(at_least, ceil(len(chances) / 4)) :])


def patterns_in(evidence: Evidence) -> list[Finding]:
    """The patterns that still count against the set."""
    if evidence.review == "honest":
        return []
    kinds = _MECHANICAL if evidence.prompt_at_fault else KINDS
    return [finding for finding in evidence.findings if finding.kind in kinds]


def is_mechanical(evidence: Evidence) -> bool:
    return not _MECHANICAL.isdisjoint(_kinds_across(evidence))


def is_blatant(evidence: Evidence) -> bool:
    return not _BLATANT.isdisjoint(_kinds_across(evidence))


def is_mashed(evidence: Evidence) -> bool:
    return keyboard_mashing.KIND in _kinds_across(evidence)


def is_gibberish(evidence: Evidence) -> bool:
    return not _GIBBERISH.isdisjoint(finding.kind for finding in evidence.findings)


def _kinds_across(evidence: Evidence) -> frozenset[str]:
    """The patterns that cover the set, leaving out slips in a single text."""
    return frozenset(one.kind for one in patterns_in(evidence) if one.text_index is None)
