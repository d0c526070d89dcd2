import json
from dataclasses import asdict
from itertools import product

import pytest

from paragate import limits
from paragate.checks.results import LABELS

PROMPT = "Turn off the kitchen lights"
ODD = ("", "   ", "?!", "🙂", "\u200b", "[SEP] [CLS]", "ß İ ǆ", "电灯", "\u0301", "a" * 5000, "5")


@pytest.mark.parametrize("prompt", [PROMPT, "", "?", "Mach bitte das Licht in der Küche aus"])
def test_any_text_gets_scores_between_zero_and_one(assess, prompt):
    result = assess(prompt, *ODD)
    assert len(result.texts) == len(ODD)
    for text in result.texts:
        assert set(text.scores) == {"incorrect", *LABELS}
        assert all(0 <= score <= 1 for score in text.scores.values())
        assert text.incorrect == bool(text.labels)
    json.dumps(asdict(result), allow_nan=False)


def test_a_blank_field_is_incorrect_but_says_nothing_against_the_rest(assess):
    texts = ("Switch the lights off in the kitchen", "Please put the kitchen lights out")
    with_blank = assess(PROMPT, texts[0], "", texts[1])
    assert [text.incorrect for text in with_blank.texts] == [False, True, False]
    assert with_blank.cheating == assess(PROMPT, *texts).cheating


def test_a_set_with_nothing_in_it_is_no_work(assess):
    assert assess(PROMPT, "", " ", "").cheating > 0.9


def test_the_largest_set_of_good_work_is_not_cheating(assess):
    openings = ("Please", "Can you", "Could you", "I want you to", "Would you", "I need you to")
    endings = ("the lights in the kitchen", "the kitchen lamps", "the kitchen lighting")
    parts = product(endings, ("switch off", "shut off", "put out"), openings)
    texts = [f"{opening} {verb} {ending}" for ending, verb, opening in parts]
    assert assess(PROMPT, *texts[: limits.TEXTS_PER_SET]).cheating < 0.2


def test_a_good_paraphrase_of_the_greatest_length_is_not_cheating(assess):
    days = range(1, 90)
    prompt = " ".join(f"On day {n} the crew repaired a section of the old road." for n in days)
    text = " ".join(f"Workers fixed part of the old road on day {n}." for n in days)
    assert assess(prompt[: limits.TEXT_CHARACTERS], text).cheating < 0.2


def test_english_models_do_not_judge_a_prompt_in_another_language(assess):
    prompt = "Wie wird das Wetter morgen in der Stadt?"
    result = assess(prompt, "Welches Wetter gibt es morgen in der Stadt?", "Regnet es morgen?")
    assert result.cheating < 0.1
    assert not any(text.incorrect for text in result.texts)
    assert assess(prompt, prompt, prompt).cheating > 0.9
