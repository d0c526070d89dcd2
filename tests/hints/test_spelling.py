import pytest


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("resturant", "restaurant"),
        ("definately", "definitely"),
        ("recieve", "receive"),
        ("teh", "the"),
        ("wuickly", "quickly"),
        ("fotograph", "photograph"),
        ("alot", "a lot"),
        ("shoudlnt", "shouldn't"),
        ("dinnertable", "dinner table"),
        ("tabel", "table"),
        ("din4ner", "dinner"),
        ("Ashgorve", "Ashgrove"),
        ("inAshgrove", "in Ashgrove"),
    ],
)
def test_a_slip_is_placed_in_code_points_with_the_likeliest_word_first(hints_on, typed, meant):
    text = f"🍽️ I would like {typed} for this evening"
    found = [
        (hint.severity, text[hint.start : hint.end], hint.suggestions[0])
        for hint in hints_on(text, "misspelling")
    ]
    assert found == [("warn", typed, meant)]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Plese reserve dinner", "Please"),
        ("PLESE RESERVE DINNER", "PLEASE"),
        ("Kindly Reserv Some Dinner", "Reserve"),
    ],
)
def test_a_suggestion_keeps_the_case(hints_on, text, meant):
    [hint] = hints_on(text, "misspelling")
    assert hint.suggestions[0] == meant


def test_a_word_run_into_a_number_gets_its_space_back(hints_on):
    [hint] = hints_on("Reserve dinner for4", "misspelling", prompt="Book a table for 4")
    assert hint.suggestions == ("for 4",)


def test_a_possessive_is_corrected_without_its_ending(hints_on):
    text = "Reserve the resturant's best table"
    [hint] = hints_on(text, "misspelling")
    assert text[hint.start : hint.end] == "resturant"


@pytest.mark.parametrize(
    "text",
    [
        "Reserve ashgrove's best table",
        "Ask Dr. Okonkwo or Siobhan to reserve dinner",
        "Priya wants a table for dinner",
        "Anoop Raghunathan wants a dinner table",
        "get me a lyft to dinner and pay by venmo",
        "Write to bookngs@exmple.org or see https://exmple.org/tabls and exmple.org",
        "Post @tablz #dinnr with my_bookng and menu.pdf",
        "My favourite neighbourhood centre, organised for travellers, in grey colours",
        "I'd've booked but couldn't, y'all, so let’s eat at six o'clock",
        "pls gimme a table tmrw, thx, I'm gonna be starvin, soooo hungry",
        "Use the app, wifi or bluetooth for a vegan café with quinoa and gyoza",
        "Send an RSVP ASAP from my iPhone for the 3rd at 7pm",
    ],
)
def test_names_addresses_british_and_informal_words_are_left_alone(hints_on, text):
    assert [h for h in hints_on(text) if h.kind in ("misspelling", "gibberish", "language")] == []


def test_the_prompts_own_words_are_never_corrected_even_when_wrong(hints_on):
    prompt = "Find a resturant near Växjö"
    assert hints_on("Show resturants near vaxjo, any resturant", "misspelling", prompt) == []


@pytest.mark.parametrize(
    ("text", "meant"),
    [("Reserve a table for diner in town", "dinner"), ("Reserve dinner in Ash grove", "Ashgrove")],
)
def test_a_real_word_in_the_place_of_the_prompts_is_only_mentioned(hints_on, text, meant):
    [hint] = hints_on(text, "misspelling")
    assert (hint.severity, hint.suggestions) == ("info", (meant,))


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("Sales in the last week", "Show sales of the past week"),
        ("Show the color of my car", "Tell me the colour of my car"),
        ("Close the window now", "Shut the windows now"),
        ("Go online now", "Get on-line now"),
    ],
)
def test_a_chosen_word_close_to_the_prompts_is_no_slip(hints_on, prompt, text):
    assert hints_on(text, "misspelling", prompt) == []


def test_nothing_obscene_is_suggested(hints_on):
    [hint] = hints_on("Reserve dinner for my night shiift", "misspelling")
    assert hint.suggestions[0] == "shift"
    assert all("shit" not in hint.suggestions for hint in hints_on("a new shiit", "misspelling"))
