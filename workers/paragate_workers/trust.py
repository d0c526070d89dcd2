"""What earns trust: good work, and not just the absence of cheating. No pay depends on it."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from paragate_workers.evidence import Evidence
from paragate_workers.wording import counted

TRUSTED_SETS = 5

_MOST_INCORRECT = 1 / 3  # of a trusted worker's paraphrases


def earns_trust(record: Sequence[Evidence]) -> bool:
    good = sum(not one.pasted and one.incorrect <= 0.5 for one in record)
    return good >= max(TRUSTED_SETS, len(record) / 2) and _incorrect(record) <= _MOST_INCORRECT


def against_trust(record: Sequence[Evidence]) -> Iterator[str]:
    if pasted := sum(bool(one.pasted) for one in record):
        yield f"Pasted work earns no trust: {counted(pasted, 'set')} of {len(record)}."
    if len(record) >= TRUSTED_SETS and (share := _incorrect(record)) > _MOST_INCORRECT:
        yield f"{share:.0%} of these paraphrases were incorrect, too many to earn trust."


def _incorrect(record: Sequence[Evidence]) -> float:
    return fmean(one.incorrect for one in record)
