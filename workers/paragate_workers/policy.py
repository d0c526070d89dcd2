"""A project's policy, and the decision that it gives on one submission."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from statistics import fmean
from typing import Literal

from paragate_workers.belief import doubts
from paragate_workers.evidence import Evidence
from paragate_workers.reputation import MARK_REASONS, PAUSE_REASON, Mark, Reputation
from paragate_workers.weighing import is_blatant, is_mashed, patterns_in
from paragate_workers.wording import counted, quoted

Decision = Literal["pending", "pay", "hold", "reject"]

# Named by the share of honest workers who are ever held.
Strictness = Literal["1-in-100", "1-in-30", "1-in-10"]
HOLD_ABOVE: dict[Strictness, float] = {"1-in-100": 0.8, "1-in-30": 0.7, "1-in-10": 0.6}

_BLATANT_SETS = 3
_SETS_EXPLAINED = 5


@dataclass(frozen=True, kw_only=True)
class Policy:
    settle_seconds: float = 3600
    strictness: Strictness = "1-in-100"
    shadow: bool = False
    auto_reject: bool = False


@dataclass(frozen=True, kw_only=True)
class Verdict:
    decision: Decision
    reasons: tuple[str, ...]
    would_have: Decision | None = None  # what shadow mode kept from happening


def decide(
    policy: Policy,
    *,
    own: Sequence[Evidence],
    reputation: Reputation,
    missing_sets: int = 0,
    mark: Mark | None = None,
) -> Verdict:
    """Decide on a submission whose sets are `own`. The reputation already includes them."""
    decision, reasons = _judge(policy, own, reputation, missing_sets, mark)
    if policy.shadow and decision in ("hold", "reject"):
        return Verdict(decision="pay", reasons=reasons, would_have=decision)
    return Verdict(decision=decision, reasons=reasons)


def doubt_about(own: Sequence[Evidence], reputation: Reputation) -> float:
    """The number that a policy's strictness is compared with, from 0 to 1."""
    return _doubt(own, _doubts_by_set(own, reputation))


def _judge(
    policy: Policy,
    own: Sequence[Evidence],
    reputation: Reputation,
    missing_sets: int,
    mark: Mark | None,
) -> tuple[Decision, tuple[str, ...]]:
    lacking = []
    if missing_sets:
        lacking.append(f"No paraphrases arrived for {counted(missing_sets, 'prompt')} of the task.")
    if mark == "blocked":
        return "hold", (MARK_REASONS[mark], *lacking)
    if own and mark != "trusted":
        by_set = _doubts_by_set(own, reputation)
        if _doubt(own, by_set) > HOLD_ABOVE[policy.strictness]:
            rejected = policy.auto_reject and 2 * sum(map(is_blatant, own)) > len(own)
            # A decision's reasons are kept for good, and a pause will have ended.
            record = (reason for reason in reputation.reasons if reason != PAUSE_REASON)
            reasons = (*_faults(own, by_set), *lacking, *record)
            return "reject" if rejected else "hold", reasons
    if lacking:
        return "hold", tuple(lacking)
    if not own:
        return "pending", ("The work has not been checked yet.",)
    return "pay", (MARK_REASONS[mark] if mark else "The checks found no reason to hold this work.",)


def _doubts_by_set(own: Sequence[Evidence], reputation: Reputation) -> list[float]:
    # Later work may have pushed some of the submission out of the reputation's window.
    outside = Counter(own) - Counter(reputation.evidence)
    record = sorted([*outside.elements(), *reputation.evidence], key=lambda one: one.at)
    found = dict(zip(record, doubts(record), strict=True))
    return [0.0 if one.review == "honest" else found[one] for one in own]


def _doubt(own: Sequence[Evidence], by_set: Sequence[float]) -> float:
    if sum(map(is_blatant, own)) >= _BLATANT_SETS or 10 * sum(map(is_mashed, own)) >= len(own):
        return 1.0
    if 4 * sum(one.review == "cheated" for one in own) >= len(own):
        return 1.0
    # Never the single worst set: a long submission has more chances to have a poor one.
    return fmean(sorted(by_set)[-max(2, ceil(len(own) / 4)) :])


def _faults(own: Sequence[Evidence], by_set: Sequence[float]) -> Iterator[str]:
    ranked = sorted(zip(own, by_set, strict=True), key=lambda p: (is_blatant(p[0]), p[1]))[::-1]
    doubtful = [one for one, doubt in ranked if doubt >= 0.5 or is_blatant(one)] or [ranked[0][0]]
    for one in doubtful[:_SETS_EXPLAINED]:
        messages = " ".join(finding.message for finding in patterns_in(one)[:2])
        if one.review == "cheated":
            messages = f"A reviewer did not accept these paraphrases. {messages}".strip()
        yield f"For {quoted(one.prompt)}: " + (
            messages or "The paraphrases seem either to change its meaning or to barely reword it."
        )
    if (more := len(doubtful) - _SETS_EXPLAINED) > 0:
        yield f"There are doubts about {counted(more, 'more set')}."
