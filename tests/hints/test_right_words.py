"""Words that no American dictionary holds, and that are right all the same."""

from pathlib import Path

import pytest

from paragate.checks.quick.features import proofread_set
from paragate_workers.work import Prompt, WrittenSet

ALARMS = ("misspelling", "gibberish", "language")


def read_kinds():
    """Each kind's prompts and texts. A line is a text, or `prompt => text`."""
    _, *sections = (Path(__file__).parent / "right_words.txt").read_text("utf-8").split("\n[")
    kinds = {}
    for section in sections:
        kind, *lines = section.splitlines()
        parts = (line.rpartition(" => ") for line in lines)
        kinds[kind.rstrip("]")] = [(prompt or "Say something", text) for prompt, _, text in parts]
    return kinds


KINDS = read_kinds()


def proofread(prompt, text):
    [result] = proofread_set(WrittenSet(prompt=Prompt(text=prompt), texts=(text,)))
    return result


@pytest.mark.parametrize("kind", KINDS)
def test_nearly_every_text_of_a_kind_passes_without_an_alarm(hints_on, kind):
    alarmed = [
        text
        for prompt, text in KINDS[kind]
        if any(hint.kind in ALARMS for hint in hints_on(text, prompt=prompt))
        or proofread(prompt, text).features["looks_misspelt"]
    ]
    assert len(alarmed) <= 0.08 * len(KINDS[kind]), alarmed


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("Call my mom", "Ring my mum"),
        ("Find a gray coat", "Look for a grey coat"),
        ("I am skeptical of it", "I'm sceptical of it"),
        ("Deposit a check for the tire", "Pay in a cheque for the tyre"),
        ("Switch on the TV", "Turn on the telly while I have brekkie"),
        ("Order a coffee with milk", "Get a cafe au lait"),
        ("Order a pastry", "Order a pain au chocolat"),
        ("Play some rock", "put on lynyrd skynyrd or the weeknd"),
    ],
)
def test_assessment_is_given_no_reason_to_doubt_a_right_word(hints_on, prompt, text):
    result = proofread(prompt, text)
    assert result.findings == ()
    assert not any(result.features[name] for name in ("translation", "foreign_words"))
    assert [hint for hint in hints_on(text, prompt=prompt) if hint.kind in ALARMS] == []


def test_a_prompt_that_names_a_foreign_dish_is_proofread_as_english(hints_on):
    [hint] = hints_on("I want chicken and rice, plese", "misspelling", "Order arroz con pollo")
    assert hint.suggestions[0] == "please"


def test_a_foreign_word_on_its_own_is_still_a_slip(hints_on):
    [hint] = hints_on("Buy some dark chocolat", "misspelling")
    assert hint.suggestions[0] == "chocolate"


def test_an_english_title_does_not_make_a_translation_english(hints_on):
    prompt = "Find a cinema showing Life and Death"
    assert hints_on("trova un cinema che proietta Life and Death", "language", prompt)


def test_a_siblings_slip_is_not_offered_as_a_correction():
    texts = ("Reserve it immediately", "Do it immediaqtely")
    right, _ = proofread_set(WrittenSet(prompt=Prompt(text="Book a table"), texts=texts))
    assert right.findings == ()


@pytest.mark.parametrize("text", ["Go with plan B instead", "Go with planC instead"])
def test_a_label_may_be_written_apart_or_with_another_letter(hints_on, text):
    assert hints_on(text, "misspelling", "Switch to PlanB") == []
