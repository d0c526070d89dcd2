import csv
import json

import click
import pytest

from paragate.checks.results import LABELS, SetAssessment, TextAssessment
from paragate.cli.filter_options import filter_options
from paragate.corpus.records import result_records, write_records
from paragate_workers.filters import Filter
from paragate_workers.work import Finding
from tests.support.office import assessment_of, judged

TEXT = TextAssessment(incorrect=False, labels=(), scores=dict.fromkeys(("incorrect", *LABELS), 0.1))
FINDINGS = (Finding(kind="all", message="m"), Finding(kind="second", message="m", text_index=1))


@pytest.fixture
def records(read):
    entries = read("worker,source,paraphrase\n@a,+Go,=1+1\nb,Go,x\u2028é;=2\n@a,+Go,-2\n")
    assessments = [
        SetAssessment(
            texts=(TEXT,) * len(entry.places),
            findings=FINDINGS,
            cheating=0.1,
            summary=(),
            model_version="test",
        )
        for entry in entries
    ]
    return result_records(entries, assessments, ["hold", "pay"], Filter(name="strict"))


def test_records_follow_the_input_with_their_own_and_their_sets_findings(records, tmp_path):
    write_records(tmp_path / "out.jsonl", records)
    lines = (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()
    assert [
        (one["paraphrase"], one["decision"], [found["kind"] for found in one["findings"]])
        for one in map(json.loads, lines)
    ] == [
        ("=1+1", "hold", ["all"]),
        ("x\u2028é;=2", "pay", ["all"]),
        ("-2", "hold", ["all", "second"]),
    ]


def test_text_stays_text_in_a_spreadsheet(records, tmp_path):
    write_records(tmp_path / "out.CSV", records)
    with (tmp_path / "out.CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["paraphrase"] for row in rows] == ["'=1+1", "x\u2028é;=2", "'-2"]
    assert (rows[0]["source"], rows[0]["worker"]) == ("'+Go", "'@a")


def test_an_interrupted_write_leaves_the_earlier_output_alone(records, tmp_path):
    def interrupted():
        yield records[0]
        raise KeyboardInterrupt

    (folder := tmp_path / "out").mkdir()
    (output := folder / "out.jsonl").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write_records(output, interrupted())
    assert [(path, path.read_text()) for path in folder.iterdir()] == [(output, "earlier")]


@pytest.mark.parametrize(
    ("options", "incorrect"),
    [
        ([], [False, False, True]),
        (["--filter", "strict"], [False, True, True]),
        (["--filter", "strict", "--keep-label", "misspelling"], [False, True, False]),
    ],
)
def test_the_commands_options_choose_which_records_are_incorrect(read, options, incorrect):
    texts = [judged("fine", 0.05), judged("semantic", 0.5), judged("misspelling", 0.97)]
    entries = read("source,paraphrase\n" + "".join(f"Order tea,{text}\n" for text in texts))
    assessments = [assessment_of(entry.written) for entry in entries]
    found = []

    @click.command()
    @filter_options
    def command(text_filter):
        found.extend(result_records(entries, assessments, ["pay"] * 3, text_filter))

    command(options, standalone_mode=False)
    assert [one["incorrect"] for one in found] == incorrect
    assert [one["unsure"] for one in found] == [False, True, False]
