"""What one set counts for: its chance of being cheated, after reviews, blame and patterns."""

from paragate_workers.evidence import Evidence
from paragate_workers.patterns import KINDS, filler, keyboard_mashing, unrelated_text
from paragate_workers.work import Finding

# The share of sets that are cheated in the crowd that the scores are calibrated on. A score
# at this level says nothing either way.
BASE_RATE = 0.18

_MECHANICAL = frozenset(KINDS) - {unrelated_text.KIND}
# "Could you…" around the prompt is lazy, but people who label such sets split evenly on them.
_BLATANT = _MECHANICAL - {filler.KIND}

_SUREST = 0.99  # no score is trusted further than this, in either direction
_BLATANT_AT_LEAST = 0.9


def chance_cheated(evidence: Evidence) -> float:
    if evidence.review is not None:
        return _SUREST if evidence.review == "cheated" else 1 - _SUREST
    chance = evidence.cheating
    if evidence.findings and is_blatant(evidence):
        chance = max(chance, _SUREST if is_mashed(evidence) else _BLATANT_AT_LEAST)
    elif evidence.prompt_at_fault and not is_mechanical(evidence):
        chance = min(chance, BASE_RATE)
    return min(max(chance, 1 - _SUREST), _SUREST)


def looks_cheated(evidence: Evidence) -> bool:
    return chance_cheated(evidence) >= 0.5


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


def _kinds_across(evidence: Evidence) -> list[str]:
    return [finding.kind for finding in patterns_in(evidence) if finding.text_index is None]
