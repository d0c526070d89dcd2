import pytest

from paragate.checks.quick.frozen import opening_length
from paragate.checks.quick.hints import QuickHints
from paragate_workers.work import Prompt

PROMPT = "Bees carry pollen from flower to flower."


@pytest.mark.parametrize(
    "opening",
    [
        "This sentence says that",
        "this sentance is basically saying",
        "In this one it is talkin about",
        "What the text means is that",
        "So it's saying",
        "In other words",
        "The author is trying to say that",
        "I think this means",
        "They are saying that",
        "Paraphrase:",
        "Here is a paraphrase:",
        "Sure, here's my paraphrase of the sentence:",
    ],
)
def test_the_whole_opening_is_found(opening):
    assert opening_length(PROMPT, f"{opening} pollen is moved by bees") == len(opening)


@pytest.mark.parametrize(
    "text",
    [
        "This flower gets its pollen from bees",
        "It is bees that move pollen",
        "The beekeeper says that pollen travels",
        "What bees carry is pollen",
        "Pollen moves, in other words",
        "",
        "…",
        "this " * 2_000,
    ],
)
def test_an_ordinary_text_has_none(text):
    assert opening_length(PROMPT, text) == 0


@pytest.mark.parametrize("prompt", ["It says that we won.", "The author claims that we won."])
def test_a_prompt_that_speaks_of_a_text_may_be_restated_so(prompt):
    assert opening_length(prompt, "The writer says that we won") == 0


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("It is very important to me.", "It means a lot to me."),
        ("The novelist depicts life in a village.", "The author describes village life."),
        ("Dickens paints life in a village.", "The author describes village life."),
        ("My screen shows error 404", "It says error 404 on my screen"),
        ("I get a 404 on my phone", "It says 404 on my phone"),
        ("My password keeps getting rejected", "It says that my password is wrong"),
        ("My bank summary puts my debt at $50", "The statement says I owe $50"),
        ("Rumour has it the shop is closing", "They are saying that the shop will close"),
        ("They reckon it will rain", "They are saying that rain is coming"),
        ("This line is dear to me", "This sentence means a lot to me"),
        ("He is jailed for life", "The sentence means life in prison"),
        ("Put simply, we lost", "In other words, we were beaten"),
        ("Reword this email for me", "Paraphrase this email for me"),
        ("Reword: the shop is shut", "Paraphrase: the shop is closed"),
    ],
)
def test_an_opening_that_restates_part_of_the_prompt_is_left_alone(prompt, text):
    assert opening_length(prompt, text) == 0


def test_a_prompt_that_merely_mentions_a_text_is_no_excuse():
    assert opening_length("Send a text to Mia", "This sentence says message Mia") > 0


def test_the_worker_is_told_where_the_opening_is_and_can_still_submit():
    text = "This sentence says that bees move pollen between flowers"
    [hints] = QuickHints.load().hints(Prompt(text=PROMPT), [text])
    [hint] = hints
    assert (hint.kind, hint.severity) == ("frozen_opening", "info")
    assert text[hint.start : hint.end] == "This sentence says that"
