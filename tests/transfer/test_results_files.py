import json

import pytest

from paragate.corpus.options import ReadOptions
from paragate.corpus.results import read_results
from paragate.errors import InvalidInputError
from tests.support.transfer import as_csv

PLAIN = ("worker", "source", "paraphrase")
RECEIPT = "r" * 30


def read(*rows, **more):
    return read_results(as_csv(*rows), "results.csv", ReadOptions(), **more)


def test_a_wide_row_is_one_submission_and_a_repeated_row_repeats_no_text():
    header = ("worker", "source1", "source2", "paraphrase1-1", "paraphrase1-2", "paraphrase2-1")
    row = ("ann", "Get tea", "Book a cab", "Buy tea", "Fetch tea", "Order a cab")
    (alone,) = read(header, row)
    (twice,) = read(("submission", *header), ("a1", *row), ("a1", *row))
    assert [one.texts for one in alone.sets] == [("Buy tea", "Fetch tea"), ("Order a cab",)]
    assert twice.sets == alone.sets


def test_a_receipt_is_found_among_answers_that_are_json():
    answers = json.dumps([{"p1": "Buy some tea", "paragate_receipt": RECEIPT}])
    header = ("AssignmentId", "WorkerId", "Input.text", "Answer.taskAnswers")
    (row,) = read(header, ("a1", "ann", "Get some tea", answers))
    assert (row.receipt, row.sets[0].texts) == (RECEIPT, ("Buy some tea",))


def test_already_paid_settles_all_finished_work_that_is_not_rejected():
    statuses = ["", "awaiting_review", "Rejected", "timed out"]
    rows = [(f"w{n}", "Get tea", "Buy tea", status) for n, status in enumerate(statuses)]
    found = read((*PLAIN, "Status"), *rows, already_paid=True)
    assert [row.settled for row in found] == ["pay", "pay", "reject", None]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([PLAIN[1:], ("Get tea", "Buy tea")], "--worker-column"),
        ([PLAIN, ("ann", "Get tea", "Buy tea"), ("", "Get tea", "Tea")], "Line 3: .* no worker"),
        ([(*PLAIN, "status"), ("ann", "Get tea", "Buy tea", "Aproved")], "Line 2: .*'Aproved'"),
        ([("Submission id", "Participant id", "Status"), ("s1", "", "APPROVED")], "no worker"),
        ([(*PLAIN, "origin", "labelled_by"), ("a", "b", "c", "worker", "")], "export of Paragate"),
        ([PLAIN], "no submissions"),
        (
            [
                (*PLAIN, "submission", "status"),
                ("ann", "Get tea", "Buy tea", "a1", "Approved"),
                ("ann", "Get tea", "Fetch tea", "a1", "Rejected"),
            ],
            "Line 3: it is REJECTED, but line 2",
        ),
    ],
)
def test_what_would_misdirect_pay_is_refused(rows, message):
    with pytest.raises(InvalidInputError, match=message):
        read(*rows)


@pytest.mark.parametrize(
    ("name", "sets"),
    [("mturk_wide.csv", 4), ("toloka.csv", 1), ("prolific.csv", 0)],
)
def test_real_exports_give_their_ids_and_statuses(shared_data, name, sets):
    rows = read_results((shared_data / "exports" / name).read_bytes(), name, ReadOptions())
    assert {len(row.sets) for row in rows} == {sets}
    assert all(row.submission and row.status for row in rows)
