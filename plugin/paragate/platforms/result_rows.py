"""What a platform says of each submission."""

from dataclasses import dataclass
from datetime import datetime

from paragate.platforms.statuses import AWAITING, SETTLED
from paragate_workers.policy import Decision
from paragate_workers.work import WrittenSet


@dataclass(frozen=True, kw_only=True, slots=True)
class ResultRow:
    """One submission, on however many lines it stands."""

    line: int  # the first, in a file
    worker: str
    submission: str | None = None
    receipt: str | None = None
    status: str | None = None  # one of STATUSES
    at: datetime | None = None
    sets: tuple[WrittenSet, ...] = ()  # none where the file only says who submitted

    @property
    def settled(self) -> Decision | None:
        return SETTLED.get(self.status)

    @property
    def is_finished(self) -> bool:
        return self.status in (None, *AWAITING, *SETTLED)
