"""`paragate check` and the replay script, with the real models and a real server."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from paragate.checks.results import LABELS
from paragate.cli.main import main
from paragate.corpus.entries import time_order
from paragate.corpus.reading import read_corpus

REPLAY = Path(__file__).resolve().parents[2] / "scripts" / "replay.py"
CHEATER = "[red]\x1b[2Jdropper"
HONEST = {
    "Book a quiet guesthouse near the old harbour": [
        "Reserve a calm guesthouse close to the old harbour",
        "I would like to stay at a peaceful guesthouse by the old port",
        "Can you get me a room in a quiet inn around the old harbour?",
    ],
    "Remind me to water the basil plants on Friday": [
        "On Friday, tell me that the basil needs watering",
        "Set a Friday reminder for watering the basil",
        "Do not let me forget to give the basil some water this Friday",
    ],
    "Show me the cheapest night trains to Graz": [
        "Which overnight trains to Graz cost the least?",
        "List the lowest fares for a sleeper train to Graz",
        "I want to see the least expensive night trains going to Graz",
    ],
}


def crowd():
    """Newest first, so that the file's order is not the order in time."""
    sets = []
    for prompt, texts in HONEST.items():
        dropped = [" ".join(prompt.split()[:-count]) for count in (1, 2, 3)]
        sets += [("careful", prompt, texts), (CHEATER, prompt, dropped)]
    sets.append(("copier", prompt, texts))
    return [
        [worker, prompt, text, prompt.split()[-1], f"2024-03-04 10:{minute:02}", 40 + minute]
        for minute, (worker, prompt, texts) in reversed(list(enumerate(sets)))
        for text in texts
    ]


def write_crowd(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        header = ["worker", "source", "paraphrase", "slots", "submitted_at", "seconds"]
        csv.writer(file).writerows([header, *rows])
    return path


def run(*arguments, **environment):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {"PYTHONIOENCODING": "ascii"} | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done


def replay(server, file, *options):
    return run(REPLAY, file, "--url", server.url, *options, PARAGATE_API_KEY=server.key).stdout


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    file = write_crowd(tmp_path_factory.mktemp("check") / "crowd.csv", crowd())
    output = file.with_name("out.jsonl")
    done = run("-m", "paragate", "check", file, "--output", output)
    records = list(map(json.loads, output.read_text(encoding="utf-8").splitlines()))
    return SimpleNamespace(file=file, records=records, stdout=done.stdout, stderr=done.stderr)


@pytest.fixture(scope="module")
def replayed(server, checked):
    return replay(server, checked.file)


def test_every_paraphrase_gets_a_record_in_the_order_of_the_input(checked):
    assert [[one["worker"], one["source"], one["paraphrase"]] for one in checked.records] == [
        row[:3] for row in crowd()
    ]
    assert all(set(one["scores"]) == {"incorrect", *LABELS} for one in checked.records)


def test_a_word_dropper_is_held_and_a_careful_worker_is_paid(checked):
    decisions = {(one["worker"], one["decision"]) for one in checked.records}
    assert {pair for pair in decisions if pair[0] != "copier"} == {
        ("careful", "pay"),
        (CHEATER, "hold"),
    }


def test_a_mostly_empty_set_and_a_repeated_one_are_held_as_on_a_server(tmp_path):
    (prompt, texts), (other, more), _ = HONEST.items()
    rows = [
        ["submission", "worker", "source", "paraphrase1", "paraphrase2", "paraphrase3"],
        ["s1", "ann", prompt, texts[0], "", ""],
        ["s2", "bob", other, *more],
        ["s3", "bob", other, *reversed(more)],
    ]
    with (file := tmp_path / "wide.csv").open("w", newline="") as wide:
        csv.writer(wide).writerows(rows)
    run("-m", "paragate", "check", file, "--output", output := tmp_path / "out.jsonl")
    decisions = [json.loads(line)["decision"] for line in output.read_text().splitlines()]
    assert decisions == ["hold"] * 3 + ["pay"] * 3 + ["hold"] * 3


def test_the_summary_counts_labels_and_shows_a_held_worker_as_plain_text(checked):
    cheating = sum("cheating" in one["labels"] for one in checked.records)
    assert re.search(rf"cheating +{cheating} ", checked.stdout)
    assert "[red]\\x1b[2Jdropper: 3 of 3 held\n  For " in checked.stdout
    assert "\x1b" not in checked.stdout
    assert "careful" not in checked.stdout
    assert "21/21" in checked.stderr


def test_the_server_gives_the_same_labels_for_the_same_facts(server, checked, replayed):
    project = re.search(r"Project (\S+)", replayed)[1]
    entries = read_corpus(checked.file).entries
    for number, index in enumerate(time_order(entries), 1):
        (stored,) = server.api("GET", f"/api/v1/projects/{project}/submissions/{number}")["sets"]
        findings = stored["assessment"]["findings"]
        for own, place in enumerate(entries[index].places):
            record, text = checked.records[place], stored["assessment"]["texts"][own]
            assert (text["incorrect"], text["labels"]) == (record["incorrect"], record["labels"])
            assert text["scores"] == pytest.approx(record["scores"], abs=0.01)
            assert [one["kind"] for one in record["findings"]] == [
                one["kind"] for one in findings if one.get("text_index") in (None, own)
            ]


def test_those_facts_include_the_worker_s_history_and_peers(checked):
    copied, original = (
        [one for one in checked.records if one["worker"] == worker][:3]
        for worker in ("copier", "careful")
    )
    assert [one["paraphrase"] for one in copied] == [one["paraphrase"] for one in original]
    assert copied[0]["scores"] != pytest.approx(original[0]["scores"], abs=0.01)


def test_a_replay_prints_the_decisions_and_the_held_workers(replayed):
    counts = re.search(r"pay (\d+), hold (\d+), reject 0\. Refused at the start: (\d+)", replayed)
    assert sum(map(int, counts.groups())) == 7
    assert re.search(r"dropper: \d of \d held", replayed)
    assert "careful" not in replayed


def test_a_replay_counts_a_blocked_worker_and_goes_on(server, tmp_path):
    project = server.create_project(prompts=[{"text": "Wake me at six"}])
    server.open_session(project, "replayed-barred", "first")
    server.api("POST", "/api/v1/workers/replayed-barred/mark", {"action": "block"})
    rows = [[who, "Wake me at six", "Set an alarm for six", "", "", ""] for who in ("barred", "")]
    printed = replay(server, write_crowd(tmp_path / "two.csv", rows), "--worker-prefix=replayed-")
    assert "pay 1, hold 0, reject 0. Refused at the start: 1." in printed
    assert "barred: blocked, 1 refused" in printed


@pytest.mark.parametrize(
    ("output", "content", "message"),
    [
        ("in.csv", "source,paraphrase\na,b\n", "it is the input"),
        ("absent/out.jsonl", "source,paraphrase\na,b\n", "Cannot write"),
        ("out.xlsx", "source,paraphrase\na,b\n", ".jsonl or .csv"),
        ("out.jsonl", "source,paraphrase\n,b\n", "Line 2"),
    ],
)
def test_a_mistake_is_told_before_any_model_loads(tmp_path, output, content, message):
    (file := tmp_path / "in.csv").write_text(content)
    result = CliRunner().invoke(
        main,
        ["check", str(file), "--output", str(tmp_path / output)],
        env={"PARAGATE_MODELS_FOLDER": str(tmp_path)},  # loading would fail with another message
    )
    assert (result.exit_code, message in result.output) == (1, True), result.output
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], content)
