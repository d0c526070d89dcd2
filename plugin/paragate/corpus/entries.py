"""A set as a file gives it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from paragate_workers.work import Accept, WrittenSet

_UNDATED = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, kw_only=True)
class Entry:
    written: WrittenSet
    places: tuple[int, ...]  # for each text, its index among all the paraphrases of the file
    at: datetime | None = None
    submission: str | None = None


def accepting(entries: Sequence[Entry], accept: Accept) -> list[Entry]:
    """A file does not say what its task accepted."""
    return [
        replace(
            one, written=replace(one.written, prompt=replace(one.written.prompt, accept=accept))
        )
        for one in entries
    ]


def times(entries: Sequence[Entry]) -> list[datetime]:
    """A time for every entry. One that has none counts as written with the one before it."""
    current = next((entry.at for entry in entries if entry.at), _UNDATED)
    return [current := entry.at or current for entry in entries]


def time_order(entries: Sequence[Entry]) -> list[int]:
    """The entries' indexes, earliest first. Ties keep the file's order."""
    return sorted(range(len(entries)), key=times(entries).__getitem__)


def submissions(entries: Sequence[Entry]) -> list[list[int]]:
    """The entries' indexes by submission, in time order. With no id, a set is a submission."""
    grouped: dict[object, list[int]] = {}
    for index in time_order(entries):
        entry = entries[index]
        key = (entry.written.worker, entry.submission) if entry.submission else index
        grouped.setdefault(key, []).append(index)
    return list(grouped.values())
