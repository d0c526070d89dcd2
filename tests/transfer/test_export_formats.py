import asyncio
import csv
import io
import json
import re

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from paragate.corpus.export_formats import FORMATS
from paragate.corpus.slot_spans import slot_spans
from paragate.store.exported import ExportRow

# Rasa takes [text] for an entity when a bracket of any kind follows it.
ENTITY = re.compile(r"\[([^\]]+)\](?:\([^)]+\)|\{[^}]+\}|\[.*?\])")


def row(text, source="Find cafes in Newtown", slots=("Newtown",), **more):
    facts = {"prompt_id": f"{len(source):08}", "origin": "worker", "accepted": True} | more
    return ExportRow(source=source, slots=slots, paraphrase=text, **facts)


def written(name, *pages, everything=False):
    async def given_pages():
        for page in pages:
            yield page

    async def joined():
        return "".join([part async for part in FORMATS[name].write(given_pages(), everything)])

    return asyncio.run(joined())


def test_csv_keeps_formulas_and_markup_as_text():
    texts = ["=1+1", "@SUM(A1)", "<b>cafes</b>; =2", 'say "hi"\nagain']
    read = list(csv.DictReader(io.StringIO(written("csv", map(row, texts)), newline="")))
    assert [one["paraphrase"] for one in read] == ["'=1+1", "'@SUM(A1)", *texts[2:]]
    assert (read[0]["origin"], read[0]["slots"]) == ("worker", "Newtown")


def test_json_lines_keep_the_text_as_it_is_and_place_its_slots():
    (line,) = written("jsonl", [row("=😀\u2028newtown")]).splitlines()
    record = json.loads(line)
    assert record["paraphrase"] == "=😀\u2028newtown"
    assert record["slot_spans"] == [{"slot": "Newtown", "start": 3, "end": 10}]


def test_rasa_has_one_intent_for_a_prompt_across_pages():
    text = written(
        "rasa", [row("Cafes [near] NEWTOWN?")], [row("a\nb"), row("Hi", source="yes: #")]
    )
    first, second = yaml.safe_load(text)["nlu"]
    assert first["intent"] == "find_cafes_in_newtown_00000021"
    assert first["examples"] == "- Cafes (near) [NEWTOWN](newtown)?\n- a b\n"
    assert second["metadata"] == {"prompt": "yes: #"}
    assert yaml.safe_load(written("rasa")) == {"version": "3.1", "nlu": []}
    assert not written("rasa", [row(r"C:\users")]).isascii()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text() | st.text("[](){}:#-|>&*!%'\"\\ \n\x85a"), st.booleans())
@example("[x](y) [a][b] [c]{d} [", False)
def test_no_text_breaks_the_rasa_file_or_adds_an_entity(text, everything):
    one = row(f"{text} Newtown {text}", source=text, labels=("semantic",))
    (intent,) = yaml.safe_load(written("rasa", [one], everything=everything))["nlu"]
    (marked,) = intent["examples"] if everything else intent["examples"].splitlines()
    assert ENTITY.findall(marked["text"] if everything else marked) == ["Newtown"]
    assert not everything or marked["metadata"]["labels"] == ["semantic"]


@pytest.mark.parametrize(
    ("text", "slots", "marked"),
    [
        ("From York to New York", ["York", "New York"], ["York", "New York"]),
        ("Yorkshire has 25 or 2.5, not 2.", ["York", "2"], ["2"]),
        ("İ love Café Röst", ["cafe rost"], ["Café Röst"]),
        ("Tag #love or love", ["#LOVE"], ["#love", "love"]),
        ("Stop i a541 in C++", ["i-a541", "C++"], ["i a541", "C++"]),
        ("パリとバリの天気", ["バリ"], ["バリ"]),
    ],
)
def test_slots_are_found_as_workers_write_them(text, slots, marked):
    assert [text[span["start"] : span["end"]] for span in slot_spans(text, slots)] == marked
