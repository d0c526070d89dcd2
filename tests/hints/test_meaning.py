"""The quick hint on meaning speaks only for a plain change of subject."""

from pathlib import Path

import pytest

from paragate_workers.work import Prompt

_, *REWORDED = (Path(__file__).parent / "reworded.txt").read_text("utf-8").splitlines()


def messages(quick, prompt, text, accept="meaning"):
    [hints] = quick.hints(Prompt(text=prompt, accept=accept), [text])
    return [hint.message for hint in hints if hint.kind == "meaning"]


def test_bold_paraphrases_of_short_prompts_get_no_hint(quick):
    assert [line for line in REWORDED if messages(quick, *line.split(" => "))] == []


@pytest.mark.parametrize(
    ("accept", "message"),
    [
        ("meaning", "Does this still mean the same as the original?"),
        ("intent", "Does this still ask for the same thing as the original?"),
    ],
)
def test_another_subject_draws_the_question_that_fits_the_mode(quick, accept, message):
    prompt, text = "I need to refill my prescription", "Who won the football match yesterday?"
    assert messages(quick, prompt, text, accept) == [message]


def test_other_details_pass_by_intent_even_after_the_same_text_was_judged_by_meaning(quick):
    prompt = "What do food critics say about Gramercy Tavern"
    text = "Are the tacos any good at Chipotle"
    assert messages(quick, prompt, text, "meaning")
    assert not messages(quick, prompt, text, "intent")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Reserve a resturant", "misspelling"),
        ("Dinner sdfgsdfgsd", "gibberish"),
        ("Quiero reservar una mesa para cenar", "language"),
        ("Book a table", "too_close"),
        ("Book a table for supper in Ashgrove", "too_close"),
        ("Paraphrase: reserve a dinner table", "frozen_opening"),
    ],
)
def test_all_other_advice_is_a_question_too(hints_on, text, kind):
    [hint] = hints_on(text, kind)
    assert "?" in hint.message
