"""What one assessed set says about its writer."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from paragate_workers.pasting import Pasted
from paragate_workers.work import Finding

Review = Literal["honest", "cheated"]


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """One set is one observation, however many detectors fired on it."""

    at: datetime
    prompt: str
    cheating: float  # the chance that the set is cheated, from its own text alone
    findings: tuple[Finding, ...] = ()
    prompt_at_fault: bool = False
    review: Review | None = None  # a person's verdict, which outranks the rest
    pasted: Pasted | None = None  # None: it was typed, or no page said how it was written
    # The share of its texts with a label. It follows the filter, so only trust may read it.
    incorrect: float = field(default=0.0, compare=False)
