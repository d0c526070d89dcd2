import pytest

from paragate_workers.work import Prompt


@pytest.mark.parametrize("text", ["", " \n\t", "?!", "\u200b", "🙂"])
def test_a_text_without_a_word_is_empty(hints_on, text):
    assert [(hint.kind, hint.severity) for hint in hints_on(text)] == [("empty", "block")]


def test_the_prompt_in_other_case_and_punctuation_is_a_repeat(hints_on):
    hints = hints_on("BOOK a table, for dinner in ashgrove!")
    assert [(hint.kind, hint.severity) for hint in hints] == [("repeat", "block")]


def test_only_the_later_of_two_equal_siblings_is_blocked_and_only_while_they_are_equal(quick):
    prompt = Prompt(text="Book a table for dinner")
    first, _, third = quick.hints(prompt, ["Reserve a dinner table", "", "reserve a dinner table."])
    assert first == []
    assert [(hint.kind, hint.severity) for hint in third] == [("repeat", "block")]
    assert "paraphrase 1" in third[0].message
    assert quick.hints(prompt, ["Get a dinner table", "", "reserve a dinner table."])[2] == []


def test_two_empty_fields_are_not_repeats(quick):
    hints = quick.hints(Prompt(text="Book a table"), ["", ""])
    assert [[hint.kind for hint in each] for each in hints] == [["empty"], ["empty"]]


@pytest.mark.parametrize(
    ("slot", "written"),
    [
        ("Ashgrove", "ASHGROVE,"),
        ("Ashgrove", "Ashgrove’s"),
        ("Ashgrove", "an Ashgrove-based place"),
        ("Luigi's", "Luigis"),
        ("Luigi's", "Luigi"),
        ("Zürich", "Zurich"),
        ("O'Hare", "OHare"),
        ("wifi", "Wi-Fi"),
        ("U.K.", "UK"),
        ("St. Kilda", "St Kilda"),
        ("road_trip", "road trip"),
        ("#sunset", "sunset"),
        ("1,500", "1500"),
        ("555-0142", "5550142"),
        ("8", "8pm"),
        ("8 pm", "8 p.m."),
        ("8", "at 8."),
        ("€", "20€"),
        ("東京", "明日東京で"),
        ("2", "2人で"),
        ("서울", "서울에서"),
        ("Kyoto", "Kyotoの"),
    ],
)
def test_a_slot_survives_case_punctuation_accents_and_possessives(hints_on, slot, written):
    context = {"prompt": f"Tell me about {slot} today", "slots": [slot]}
    assert hints_on(f"What about {written} now", "missing_slot", **context) == []
    assert hints_on("What about it now", "missing_slot", **context) != []


@pytest.mark.parametrize(
    ("slot", "written"),
    [("2", "2024"), ("2", "2.5"), ("2", "12"), ("art", "party"), ("Rio Verde", "Rio"), ("A", "as")],
)
def test_a_slot_is_not_found_inside_another_word_or_number(hints_on, slot, written):
    [hint] = hints_on(f"Show {written}", "missing_slot", f"Tell me about {slot}", [slot])
    assert hint.severity == "block"
    assert slot in hint.message


def test_a_slot_that_the_prompt_lacks_is_not_enforced(hints_on):
    assert hints_on("Reserve dinner in Ashgrove", slots=["Ashgrove", "4", "", " "]) == []


@pytest.mark.parametrize(
    ("slot", "written"), [("Ashgrove", "Ashgrov"), ("Ashgrove", "Ash grove"), ("4", "four")]
)
def test_a_changed_slot_is_pointed_at_once_with_the_right_value(hints_on, slot, written):
    text = f"🍝 Reserve a table, {written}, for dinner"
    [hint] = hints_on(text, prompt=f"Book a dinner table: {slot}", slots=[slot])
    assert (hint.kind, hint.suggestions) == ("missing_slot", (slot,))
    assert text[hint.start : hint.end] == written
