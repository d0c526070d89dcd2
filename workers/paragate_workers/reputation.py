"""A worker's reputation: a pure function of their stored evidence, so it can be replayed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import sqrt
from typing import Literal

from paragate_workers.belief import CHEATED_SETS, Ways, belief_after
from paragate_workers.evidence import Evidence
from paragate_workers.weighing import looks_cheated, patterns_in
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
_TRUSTED_SETS = 5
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
    evidence: tuple[Evidence, ...] = field(default=(), repr=False)  # those sets, oldest first


def reputation_of(
    evidence: Sequence[Evidence], *, now: datetime, mark: Mark | None = None
) -> Reputation:
    """Sets with the same time count in the order given. A mark changes only the standing."""
    record = sorted(evidence, key=lambda one: one.at)[-EVIDENCE_WINDOW:]
    belief = belief_after(record, now - record[-1].at if record else timedelta(0))
    rates = list(zip(belief, CHEATED_SETS, strict=True))
    mean = sum(chance * rate for chance, rate in rates)
    spread = sqrt(sum(chance * (rate - mean) ** 2 for chance, rate in rates))
    doubtful = [looks_cheated(one) for one in record]
    standing = _standing(belief, doubtful)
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
        evidence=tuple(record),
    )


def _standing(belief: Ways, doubtful: Sequence[bool]) -> Standing:
    if belief.cheating >= _SURE and sum(doubtful[-_LATEST:]) >= _BLOCKED_SETS:
        return "blocked"
    if belief.honest < 0.5 and any(doubtful):
        return "watched"
    return "trusted" if belief.honest >= _SURE and len(doubtful) >= _TRUSTED_SETS else "new"


def _reasons(record: Sequence[Evidence], doubtful: Sequence[bool]) -> Iterator[str]:
    if not record:
        yield "No work has been checked yet."
        return
    checked = f"{counted(len(record), 'set')} checked"
    if any(doubtful):
        yield f"Of the latest {checked}, {sum(doubtful)} did not seem to paraphrase the prompt."
    else:
        yield f"Nothing counts against the latest {checked}."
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
    was_good = len(before) >= _TRUSTED_SETS and sum(before) <= 0.1 * len(before)
    if was_good and sum(since) >= max(3, 0.6 * len(since)):
        return (
            f"The work changed: {len(before) - sum(before)} of the {len(before)} earlier sets "
            f"were fine, but {sum(since)} of the last {len(since)} were not."
        )
    return None
