"""What one submission adds to the dashboard's counts."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import combinations
from typing import Any, Literal, NamedTuple, get_args

from paragate.store.labels import (
    Labels,
    Opinions,
    TextPlace,
    is_cheated,
    standing_labels,
)
from paragate.store.outcomes import UNDECIDED, Outcome
from paragate.store.tables import Submission
from paragate_workers.filters import Filtered, FilterName

PaymentState = Literal["confirmed", "pay", "pending", "unverified", "hold", "returned", "reject"]
Scale = Literal["minutes", "hours", "days"]

PERIODS: dict[Scale, timedelta] = {
    "minutes": timedelta(minutes=5),
    "hours": timedelta(hours=1),
    "days": timedelta(days=1),
}
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MODEL = ""  # in place of a reviewer's name, which is never empty

_FILTERS = get_args(FilterName)
_OTHER_MEANING = {"semantic", "answering"}


class Cell(NamedTuple):
    """One count. For a prompt or a worker, `subject` is its id and `key` a column of its row."""

    kind: str
    subject: int | str  # otherwise a period, or for payments the rate
    key: str


class CountedSet(NamedTuple):
    id: int
    prompt_id: str
    by_model: list[Filtered]  # empty until it is assessed
    outcomes: list[Outcome]
    is_pasted: bool
    incorrect: float  # as stored, which may be out of date


def payment_state(submission: Submission) -> PaymentState:
    if submission.decision == "pay" and submission.confirmed_at:
        return "confirmed"
    if submission.state == "closed":
        return "returned"
    return submission.decision if submission.worker_id else "unverified"


def contribution_of(
    submission: Submission,
    sets: Sequence[CountedSet],
    opinions: Mapping[TextPlace, Opinions],
) -> Counter[Cell]:
    if not submission.submitted_at and submission.decision == "pending":
        return Counter()
    cells = Counter(_of_payment(submission))
    for one in sets:
        if is_bought(submission):
            cells.update(_of_paid_set(one))
        if labels := standing_labels(one.id, one.by_model, opinions):
            cells.update(_of_set(submission, one, labels))
            cells.update(_of_agreement(one, opinions))
    return +cells


def is_bought(submission: Submission) -> bool:
    return submission.decision == "pay" and not submission.withdrawn


def doubts_of(submission: Submission, sets: Sequence[CountedSet]) -> list[dict[str, Any]]:
    """Its rows of the table `Doubt`."""
    return [
        {"project_id": submission.project_id, "prompt_id": one.prompt_id, "set_id": one.id}
        | {"text_index": index, "state": text.doubt, "per_mille": _per_mille(text)}
        for one in sets
        for index, text in enumerate(one.outcomes)
        if text.doubt and is_bought(submission)
    ]


def _per_mille(text: Outcome) -> int:
    return round(1000 * text.chance_wrong)


def _of_paid_set(one: CountedSet) -> Counter[Cell]:
    cells = Counter(Cell("doubts", 0, text.doubt) for text in one.outcomes if text.doubt)
    cells[Cell("prompt", one.prompt_id, "paid_sets")] = 1
    cells[Cell("prompt", one.prompt_id, "doubts")] = sum(
        text.doubt in UNDECIDED for text in one.outcomes
    )
    cells[Cell("paid", 0, "texts")] = len(one.outcomes)
    cells[Cell("paid", 0, "correct")] = sum(text.kept for text in one.outcomes)
    for name in _FILTERS:
        kept = [text for text in one.outcomes if text.kept_by(name)]
        cells[Cell("kept", 0, name)] = len(kept)
        # In thousandths of a text. One that a person chose to keep is known to be right.
        cells[Cell("errors", 0, name)] = sum(_per_mille(text) for text in kept if not text.choice)
    return cells


def _of_payment(submission: Submission) -> Iterator[Cell]:
    state = payment_state(submission)
    yield Cell("payments", submission.rate, state)
    if submission.would_have:
        yield Cell("unverified" if state == "unverified" else "shadow", 0, submission.would_have)
    if submission.worker_id and state == "hold":
        yield Cell("worker", submission.worker_id, "held")
    if submission.submitted_at and submission.decision == "pay":
        yield Cell("paid", 0, "submissions")


def _of_set(submission: Submission, one: CountedSet, labels: Sequence[Labels]) -> Counter[Cell]:
    assert submission.submitted_at
    cells = Counter(Cell("labels", 0, "+".join(sorted(each))) for each in labels)
    incorrect = sum(map(bool, labels))
    cheating = sum("cheating" in each for each in labels)
    correct = len(labels) - incorrect
    for scale, length in PERIODS.items():
        period = (submission.submitted_at - EPOCH) // length
        cells[Cell(scale, period, "correct")] = correct
        cells[Cell(scale, period, "mistaken")] = incorrect - cheating
        cells[Cell(scale, period, "cheating")] = cheating
    for kind, owner in (("prompt", one.prompt_id), ("worker", submission.worker_id)):
        if owner:
            cells[Cell(kind, owner, "sets")] = 1
            cells[Cell(kind, owner, "paraphrases")] = len(labels)
            cells[Cell(kind, owner, "incorrect")] = incorrect
    if submission.worker_id:
        cells[Cell("worker", submission.worker_id, "pasted_sets")] = int(one.is_pasted)
    if not is_cheated(labels):
        misread = sum(not _OTHER_MEANING.isdisjoint(each) for each in labels)
        cells[Cell("prompt", one.prompt_id, "sincere_sets")] = 1
        cells[Cell("prompt", one.prompt_id, "misread_sets")] = int(2 * misread >= len(labels))
    return +cells


def _of_agreement(one: CountedSet, opinions: Mapping[TextPlace, Opinions]) -> Iterator[Cell]:
    for index, text in enumerate(one.by_model):
        if reviewers := opinions.get((one.id, index)):
            raters = sorted({MODEL: text.labels, **reviewers}.items())
            for pair in combinations(raters, 2):
                yield Cell("agreement", 0, json.dumps(pair, ensure_ascii=False))
