"""A paraphrase as it leaves a project."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True, slots=True)
class ExportRow:
    prompt_id: str
    source: str
    slots: tuple[str, ...]
    paraphrase: str
    origin: Literal["worker", "machine"]
    accepted: bool
    intent: str | None = None
    labels: tuple[str, ...] = ()
    unsure: bool = False
    choice: str | None = None  # a person's, to keep or drop it whatever its labels
    pasted: bool = False  # its set was, mostly
    scores: dict[str, float] | None = None
    labelled_by: Literal["reviewer", "model"] | None = None  # None: not assessed yet
    decision: str | None = None
    worker: str | None = None
    submission: str | None = None
    submitted_at: datetime | None = None
    ratings: dict[str, Any] | None = None  # of the corpus analysis, to filter by
