"""A project's policy, and the decision that it gives on one submission."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from paragate_workers.doubt import WeighedSet, doubt_about, weigh
from paragate_workers.evidence import Evidence
from paragate_workers.facts import Facts
from paragate_workers.reputation import MARK_REASONS, PAUSE_REASON
from paragate_workers.weighing import is_blatant, patterns_in
from paragate_workers.wording import counted, quoted

Decision = Literal["pending", "pay", "hold", "reject"]

# Named by the measured share of honest workers who are ever held. The thresholds come from costs:
# paying for cheated work counts as 1, 1.5 or 4 times as bad as holding work wrongly.
Strictness = Literal["1-in-100", "1-in-30", "1-in-10"]
HOLD_ABOVE: dict[Strictness, float] = {"1-in-100": 1 / 2, "1-in-30": 2 / 5, "1-in-10": 1 / 5}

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


def decide(policy: Policy, facts: Facts) -> Verdict:
    decision, reasons = _judge(policy, facts)
    if policy.shadow and decision in ("hold", "reject"):
        return Verdict(decision="pay", reasons=reasons, would_have=decision)
    return Verdict(decision=decision, reasons=reasons)


def shortfalls(facts: Facts) -> list[str]:
    """Work that is owed and absent. It holds the pay, however good the rest and its writer."""
    found = []
    if missing := facts.missing_sets:
        found.append(f"No paraphrases arrived for {counted(missing, 'prompt')} of the task.")
    if repeated := facts.repeated_sets:
        found.append(
            f"The paraphrases for {counted(repeated, 'prompt')} repeat those in another submission"
            " from this account, and the same work is paid only once."
        )
    return found


def _judge(policy: Policy, facts: Facts) -> tuple[Decision, tuple[str, ...]]:
    own, reputation, mark, lacking = facts.own, facts.reputation, facts.mark, shortfalls(facts)
    if mark == "blocked":
        return "hold", (MARK_REASONS[mark], *lacking)
    pasted = [] if mark == "trusted" else _pasting(own)
    if own and mark != "trusted":
        weighed, threshold = weigh(own, reputation), HOLD_ABOVE[policy.strictness]
        if doubt_about(weighed) > threshold:
            rejected = policy.auto_reject and 2 * sum(map(is_blatant, own)) > len(own)
            # A decision's reasons are kept for good, and a pause will have ended.
            record = (reason for reason in reputation.reasons if reason != PAUSE_REASON)
            reasons = (*_faults(weighed, threshold), *pasted, *lacking, *record)
            return "reject" if rejected and not pasted else "hold", reasons
    if pasted or lacking:
        return "hold", (*pasted, *lacking)
    if not own:
        return "pending", ("The work has not been checked yet.",)
    return "pay", (MARK_REASONS[mark] if mark else "The checks found no reason to hold this work.",)


def _pasting(own: Sequence[Evidence]) -> list[str]:
    """It only ever holds: a page's summary is too little to reject on, and a tool may be why."""
    pasted = sum(one.pasted == "against_rule" for one in own)
    if not pasted or 2 * pasted < len(own):
        return []
    return [
        f"The paraphrases for {counted(pasted, 'prompt')} were mostly pasted, and the task asked"
        " for your own words. If you need a tool that pastes, say so in an appeal."
    ]


def _faults(weighed: Sequence[WeighedSet], threshold: float) -> Iterator[str]:
    faulty = [one for one in weighed if one.alone > threshold or is_blatant(one.evidence)]
    if not faulty:
        yield "This work shows no clear fault, but the account's other work raises doubts."
    faulty.sort(key=lambda one: (is_blatant(one.evidence), one.alone), reverse=True)
    for one in faulty[:_SETS_EXPLAINED]:
        yield f"For {quoted(one.evidence.prompt)}: {_fault(one.evidence)}"
    if len(faulty) > _SETS_EXPLAINED:
        yield f"There are doubts about {counted(len(faulty) - _SETS_EXPLAINED, 'more set')}."


def _fault(evidence: Evidence) -> str:
    messages = [finding.message for finding in patterns_in(evidence)[:2]]
    if evidence.review == "cheated":
        messages.insert(0, "A reviewer did not accept these paraphrases.")
    return " ".join(messages) or "The paraphrases seem to change its meaning, or barely reword it."
