import pytest


@pytest.mark.parametrize(
    "text",
    [
        "Reserve me a dinner table in Ashgrove",
        "I'd like somewhere to eat in Ashgrove this evening, can you make a reservation?",
        "Ashgrove restaurant booking for tonight",
    ],
)
def test_a_good_paraphrase_gets_no_hint(hints_on, text):
    assert hints_on(text, slots=["Ashgrove"]) == []


@pytest.mark.parametrize(
    "text", ["My dog chewed through the garden hose", "My dog chewed a garden hose in Ashgrove"]
)
def test_unrelated_text_is_warned_about_even_when_it_keeps_the_slot(hints_on, text):
    assert [hint.severity for hint in hints_on(text, "meaning", slots=["Ashgrove"])] == ["warn"]


@pytest.mark.parametrize(
    "text",
    ["Book a table in Ashgrove", "Book a table for supper in Ashgrove", "In Ashgrove book a table"],
)
def test_hardly_changing_the_prompt_is_mentioned(hints_on, text):
    assert [(hint.kind, hint.severity) for hint in hints_on(text)] == [("too_close", "info")]


@pytest.mark.parametrize("mash", ["sdfgsdfgsd", "xkqjzvwp", "kkkkkkkkkk", "9fjfjdkdls", "q" * 5000])
def test_mashed_keys_are_pointed_at(hints_on, mash):
    [hint] = hints_on(f"Dinner {mash}"[:5000], "gibberish")
    assert (hint.severity, hint.start) == ("warn", 7)
    assert len(hint.message) < 200


@pytest.mark.parametrize(
    "text",
    [
        "Quiero reservar una mesa para cenar en Ashgrove",
        "Bitte reserviere einen Tisch in Ashgrove",
        "Tolong pesankan meja untuk makan malam",
        "Tafadhali nihifadhie meza kwa chakula cha jioni",
        "Забронируй столик в Ashgrove",
        "Ashgroveで夕食を2人分予約して",
        "रात के खाने के लिए टेबल बुक करो",
    ],
)
def test_another_language_gets_one_hint_and_no_spelling_advice(hints_on, text):
    assert [(hint.kind, hint.severity) for hint in hints_on(text)] == [("language", "warn")]


@pytest.mark.parametrize(
    "text",
    [
        "Plase resrve a tabel for diner",
        "Reserve dinner at La Casa del Abuelo",
        "A table for pad thai or chile con carne",
        "Reserve a dinner table at 寿司 place",
    ],
)
def test_slips_and_foreign_names_are_still_english(hints_on, text):
    assert hints_on(text, "language") == []


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("Quiero reservar una mesa para cenar", "Necesito hacer una reserva esta noche"),
        ("夕食の席を予約して", "今夜レストランを取ってください"),
    ],
)
def test_a_prompt_in_another_language_gets_no_english_advice(hints_on, prompt, text):
    assert hints_on(text, prompt=prompt) == []
    assert [hint.kind for hint in hints_on(prompt, prompt=prompt)] == ["repeat"]
