"""Column names: those that we know, and finding the columns that a name means."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from paragate.corpus.options import DateOrder


@dataclass(frozen=True, kw_only=True)
class Export:
    """A platform's results file. Beside the plain names, only its own columns are recognised."""

    platform: str
    marks: tuple[str, ...] = ()  # any one of these columns tells the platform
    submission: tuple[str, ...] = ()
    status: tuple[str, ...] = ()
    submitted: tuple[str, ...] = ()
    started: tuple[str, ...] = ()
    seconds: tuple[str, ...] = ()
    date_order: DateOrder | None = None


EXPORTS = (
    Export(
        platform="MTurk or Turkle",
        marks=("AssignmentId", "HITId", "WorkTimeInSeconds", "SubmitTime"),
        submission=("AssignmentId",),
        status=("AssignmentStatus",),
        submitted=("SubmitTime",),
        started=("AcceptTime",),
        seconds=("WorkTimeInSeconds",),
    ),
    Export(
        platform="Toloka",
        marks=("ASSIGNMENT:assignment_id", "ASSIGNMENT:worker_id"),
        submission=("ASSIGNMENT:assignment_id",),
        status=("ASSIGNMENT:status",),
        submitted=("ASSIGNMENT:submitted",),
        started=("ASSIGNMENT:started",),
    ),
    Export(
        platform="Figure Eight",
        marks=("_unit_id",),
        submission=("_id",),
        submitted=("_created_at",),
        started=("_started_at",),
        date_order="mdy",
    ),
    Export(
        platform="Prolific",
        marks=("PROLIFIC_PID", "Participant id"),
        submission=("Submission id", "SESSION_ID"),
        submitted=("Completed at",),
        started=("Started at",),
        seconds=("Time taken",),
    ),
)
WORKER_NAMES = ("worker", "WorkerId", "ASSIGNMENT:worker_id", "PROLIFIC_PID", "Participant id")

INPUT_PREFIX = re.compile(r"input(_values)?[.:]", re.IGNORECASE)
ANSWER_PREFIX = re.compile(r"(answer|output(_values)?)[.:]", re.IGNORECASE)

_SPACING = re.compile(r"[\s_.:\-\ufeff]+")
_DIGITS = re.compile(r"\d{1,9}")


def key(name: str) -> str:
    """The same for `submitted_at`, `Submitted At` and `submittedAt`."""
    return _SPACING.sub("", unicodedata.normalize("NFKC", name).casefold())


def field(name: str) -> str:
    """The task's own name for a column, without the platform's prefix."""
    return re.split(r"[.:](?!\d|$)", name)[-1]


def stem(name: str) -> str:
    """The same for `Answer.Paraphrase1-2` and `paraphrase`."""
    return _DIGITS.sub("", key(field(name)))


def numbers(name: str) -> tuple[int, ...]:
    return tuple(map(int, _DIGITS.findall(field(name))))


def matching(wanted: str, names: Sequence[str]) -> list[int]:
    """The indexes of the columns that a user's name means, by the closest reading that fits."""
    for reading in (str.strip, key, lambda name: key(field(name))):
        if found := [i for i, name in enumerate(names) if reading(name) == reading(wanted)]:
            return found
    if family := [i for i, name in enumerate(names) if stem(name) == key(field(wanted))]:
        return family
    if "," in wanted:
        parts = [matching(part, names) for part in wanted.split(",") if part.strip()]
        return [index for part in parts for index in part] if all(parts) else []
    return []
