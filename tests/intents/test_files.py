"""Intents in files: read from prompts and results, judged by `check`, and exported."""

import csv
import json

import pytest
import yaml
from click.testing import CliRunner

from paragate.cli.main import main
from paragate.corpus.prompt_files import as_pasted, read_pasted_prompts, read_prompt_file
from paragate.corpus.reading import read_corpus
from paragate_workers.work import Prompt
from tests.support.requests import ABOUT_RAIN, REQUESTS
from tests.transfer.test_export_formats import row, written

PROMPTS = [
    Prompt(text="Fly to Oslo", slots=("Oslo",), intent="book_flight"),
    Prompt(text="Get me a plane ticket", intent="book_flight"),
    Prompt(text="Stop the music"),
]


@pytest.mark.parametrize(
    "content",
    [
        "Intent\tPrompt\nbook_flight\tFly to [[Oslo]]\nbook_flight\tGet me a plane ticket\n"
        "\tStop the music",
        "intent: book_flight\nFly to [[Oslo]]\nGet me a plane ticket\nIntent:\nStop the music",
    ],
    ids=["a column", "headings"],
)
def test_prompts_are_read_with_their_intents(content):
    assert read_pasted_prompts(content) == read_prompt_file("a.txt", content.encode()) == PROMPTS
    assert read_pasted_prompts(as_pasted(PROMPTS)) == PROMPTS


@pytest.mark.parametrize(
    ("content", "intents"),
    [
        ("source,paraphrase,intent\nA b,c,fly\nA b,d,\nE f,g,NA", ["fly", "fly", None]),
        ("worker,source,paraphrase,intent\nw,A b,c,fly\nw,A b,d,go", ["fly", "go"]),
        (
            "Input.source1,Input.intent1,Answer.p1,Input.source2,Input.intent2,Answer.p2\n"
            "A b,fly,c d,E f,stop,g h",
            ["fly", "stop"],
        ),
    ],
    ids=["named once", "named twice", "wide"],
)
def test_results_are_read_with_their_intents(tmp_path, content, intents):
    (file := tmp_path / "results.csv").write_text(content)
    assert [one.written.prompt.intent for one in read_corpus(file).entries] == intents


def test_exports_carry_the_requesters_name_for_the_intent():
    rows = [row("a", intent="find: café"), row("b", source="Any cafes?", intent="find: café")]
    assert [one["intent"] for one in yaml.safe_load(written("rasa", rows))["nlu"]] == [
        "find: café"
    ] * 2
    assert json.loads(written("jsonl", rows[:1]))["intent"] == "find: café"


@pytest.fixture
def file(tmp_path):
    with (path := tmp_path / "crowd.csv").open("w", newline="") as out:
        rows = [(own[0], text, name) for name, own in REQUESTS.items() for text in own[1:]]
        misfiled = (REQUESTS["play_music"][0], ABOUT_RAIN, "play_music")
        csv.writer(out).writerows([("source", "paraphrase", "intent"), misfiled, *rows])
    return path


@pytest.mark.parametrize("command", ["check", "analyze"])
def test_a_misfiled_text_is_found_by_the_rest_of_its_file(file, command):
    output = file.with_name("out.jsonl")
    arguments = [command, str(file), "--accept", "intent", "--output", str(output)]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    first, *others = map(json.loads, output.read_text(encoding="utf-8").splitlines())
    assert (first["intent"], first["incorrect"]) == ("play_music", True)
    found = {"kind": "intent", "message": "This seems to fit the intent “weather” better."}
    assert found in first["findings"]
    assert not [one for one in others for each in one["findings"] if each["kind"] == "intent"]


def test_japanese_is_refused_before_any_model_loads(file):
    result = CliRunner().invoke(
        main, ["check", str(file), "--accept", "intent", "--language", "ja"]
    )
    assert result.exit_code
    assert "cannot be accepted by intent" in result.output
