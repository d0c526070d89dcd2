"""A worker's reputation: a pure function of their stored evidence, so it can be replayed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import sqrt
from typing import Literal

from paragate_workers.belief import CHEATED_SETS, NEWCOMER, Ways, belief_after
from paragate_workers.evidence import Evidence
from paragate_workers.trust import TRUSTED_SETS, against_trust, earns_trust
from paragate_workers.weighing import chances_cheated, patterns_in, worst_quarter
from paragate_workers.wording import counted, listed

EVIDENCE_WINDOW = 100

Mark = Literal["blocked", "trusted"]
Standing = Literal["new", "trusted", "watched", "blocked"]

MARK_REASONS: dict[Mark, str] = {
    "blocked": "The requester has blocked this account.",
    "trusted": "The requester has marked this account as trusted.",
}
PAUSE_REASON = "New work is paused. The pause ends by itself within three weeks."

_LATEST = 10
_BLOCKED_SETS = 6  # of the latest ten
_SURE = 0.9


@dataclass(frozen=True, kw_only=True)
class Reputation:
    value: float  # the chance that the next set is honest work
    low: float
    high: float
    sets: int  # those that count: at most EVIDENCE_WINDOW
    standing: Standing
    reasons: tuple[str, ...]
    why_untrusted: tuple[str, ...] = ()  # apart, since these are never grounds for a decision
    evidence: tuple[Evidence, ...] = field(default=(), repr=False)  # those sets, oldest first


def reputation_of(
    evidence: Sequence[Evidence], *, now: datetime, mark: Mark | None = None
) -> Reputation:
    """Sets with the same time count in the order given. A mark changes only the standing."""
    record = sorted(evidence, key=lambda one: one.at)[-EVIDENCE_WINDOW:]
    belief = earned = _belief_at(now, record)
    chances = chances_cheated(record)
    doubtful = [chance >= 0.5 for chance in chances]
    # A pasted set can count against its writer, but not for them.
    telling = [one for one, doubt in zip(record, doubtful, strict=True) if doubt or not one.pasted]
    if len(telling) < len(record):
        earned = max(belief, _belief_at(now, telling), key=_rate_of_cheating)
    mean, spread = _rate_of_cheating(earned)
    if chances:
        # Middling scores, however many, never take a worker far below a newcomer.
        mean = min(mean, max(worst_quarter(chances[-_LATEST:]), _rate_of_cheating(NEWCOMER)[0]))
    is_trusted = earned.honest >= _SURE and earns_trust(record)
    standing = _bad_standing(belief, doubtful) or ("trusted" if is_trusted else "new")
    reasons = list(_reasons(record, doubtful))
    if mark:
        reasons.insert(0, MARK_REASONS[mark])
    elif standing == "blocked":
        reasons.append(PAUSE_REASON)
    return Reputation(
        value=1 - mean,
        low=max(0.0, 1 - mean - spread),
        high=min(1.0, 1 - mean + spread),
        sets=len(record),
        standing=mark or standing,
        reasons=tuple(reasons),
        why_untrusted=tuple(against_trust(record)) if (mark or standing) == "new" else (),
        evidence=tuple(record),
    )


def _belief_at(now: datetime, record: Sequence[Evidence]) -> Ways:
    return belief_after(record, now - record[-1].at if record else timedelta(0))


def _rate_of_cheating(belief: Ways) -> tuple[float, float]:
    """Its mean and standard deviation."""
    rates = list(zip(belief, CHEATED_SETS, strict=True))
    mean = sum(chance * rate for chance, rate in rates)
    return mean, sqrt(sum(chance * (rate - mean) ** 2 for chance, rate in rates))


def _bad_standing(belief: Ways, doubtful: Sequence[bool]) -> Standing | None:
    if belief.cheating >= _SURE and sum(doubtful[-_LATEST:]) >= _BLOCKED_SETS:
        return "blocked"
    return "watched" if belief.honest < 0.5 and any(doubtful) else None


def _reasons(record: Sequence[Evidence], doubtful: Sequence[bool]) -> Iterator[str]:
    if not record:
        yield "No work has been checked yet."
        return
    if len(record) == 1:
        result = "did not seem to paraphrase its prompt" if doubtful[0] else "showed no clear fault"
        yield f"The only set checked so far {result}."
    elif any(doubtful):
        yield f"{sum(doubtful)} of the last {len(record)} sets did not seem to be paraphrases."
    else:
        yield f"None of the last {len(record)} sets showed a clear fault."
    if turn := _turn(doubtful):
        yield turn
    kinds = Counter(
        kind
        for one in record
        if one.findings
        for kind in dict.fromkeys(finding.kind for finding in patterns_in(one))
    )
    if kinds:
        seen = (f"{kind.replace('_', ' ')} in {counted(n, 'set')}" for kind, n in kinds.items())
        yield f"The checks found {listed(seen)}."
    if cleared := sum(one.review == "honest" for one in record):
        yield f"A reviewer accepted {counted(cleared, 'set')}."


def _turn(doubtful: Sequence[bool]) -> str | None:
    """Good work that turned bad, or the reverse."""
    earlier, latest = doubtful[:-_LATEST], doubtful[-_LATEST:]
    if not any(latest):
        return f"The last {_LATEST} sets were all fine." if any(earlier) else None
    start = len(earlier) + latest.index(True)
    before, since = doubtful[:start], doubtful[start:]
    was_good = len(before) >= TRUSTED_SETS and sum(before) <= 0.1 * len(before)
    if was_good and sum(since) >= max(3, 0.6 * len(since)):
        return (
            f"The work changed: {len(before) - sum(before)} of the {len(before)} earlier sets "
            f"were fine, but {sum(since)} of the last {len(since)} were not."
        )
    return None
