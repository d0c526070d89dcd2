"""All that the policy may know of a submission. The server and `check` both build it here."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from paragate_workers.evidence import Evidence
from paragate_workers.reputation import Mark, Reputation, reputation_of


@dataclass(frozen=True, kw_only=True)
class Facts:
    own: Sequence[Evidence]  # the submission's sets
    reputation: Reputation  # it already includes them
    missing_sets: int = 0
    repeated_sets: int = 0
    mark: Mark | None = None


def facts_of(
    own: Sequence[Evidence],
    *,
    now: datetime,
    reputation: Reputation | None,
    missing_sets: int,
    repeated_sets: int,
    mark: Mark | None = None,
) -> Facts:
    """Work with no known writer has no `reputation`, and is judged on its own sets."""
    return Facts(
        own=own,
        reputation=reputation or reputation_of(own, now=now),
        missing_sets=missing_sets,
        repeated_sets=repeated_sets,
        mark=mark,
    )
