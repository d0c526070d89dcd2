"""Evidence for tests, written as a worker's scores in order."""

from datetime import UTC, datetime, timedelta

from paragate_workers.evidence import Evidence
from paragate_workers.work import Finding

START = datetime(2025, 3, 1, tzinfo=UTC)
GOOD = 0.03
BAD = 0.93


def pattern(kind, text_index=None):
    return Finding(kind=kind, message=f"Evidence of {kind}.", text_index=text_index)


def career(scores, *, first=0, kind=None, **facts):
    """One set every two minutes, each on a prompt of its own."""
    return [
        Evidence(
            at=START + timedelta(minutes=2 * number),
            prompt=f"prompt {number}",
            cheating=score,
            findings=(pattern(kind),) if kind else (),
            **facts,
        )
        for number, score in enumerate(scores, first)
    ]
