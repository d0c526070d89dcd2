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


def test_a_prompt_that_merely_mentions_a_text_is_no_excuse():
    assert opening_length("Send a text to Mia", "This sentence says message Mia") > 0


def test_the_worker_is_told_where_the_opening_is_and_can_still_submit():
    text = "This sentence says that bees move pollen between flowers"
    [hints] = QuickHints.load().hints(Prompt(text=PROMPT), [text])
    [hint] = hints
    assert (hint.kind, hint.severity) == ("frozen_opening", "info")
    assert text[hint.start : hint.end] == "This sentence says that"
