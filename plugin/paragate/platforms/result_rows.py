"""What a platform's results file says of each submission."""

from dataclasses import dataclass
from datetime import datetime

from paragate_workers.policy import Decision
from paragate_workers.work import WrittenSet

# Each platform's words, in capitals.
SETTLED: dict[str, Decision] = {
    **dict.fromkeys(("APPROVED", "PARTIALLY APPROVED", "ACCEPTED", "PAID"), "pay"),
    "REJECTED": "reject",
}
AWAITING = ("SUBMITTED", "AWAITING REVIEW", "PENDING")
UNDER_WAY = ("ACTIVE", "RESERVED")
CLOSED = ("RETURNED", "TIMED-OUT", "SCREENED OUT", "EXPIRED", "SKIPPED")
STATUSES = (*SETTLED, *AWAITING, *UNDER_WAY, *CLOSED)


@dataclass(frozen=True, kw_only=True, slots=True)
class ResultRow:
    """One submission, on however many lines it stands."""

    line: int  # the first
    worker: str
    submission: str | None = None
    receipt: str | None = None
    status: str | None = None  # one of STATUSES
    at: datetime | None = None
    sets: tuple[WrittenSet, ...] = ()  # none where the file only says who submitted

    @property
    def settled(self) -> Decision | None:
        return SETTLED.get(self.status or "")

    @property
    def is_finished(self) -> bool:
        return self.status not in (*UNDER_WAY, *CLOSED)
