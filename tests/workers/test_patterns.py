import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paragate_workers.patterns import PATTERNS, find_patterns
from paragate_workers.work import Prompt, WrittenSet

PROMPT = "Reserve a quiet table for four at the harbour"
OTHER_PROMPTS = ("Dim every lamp upstairs", "When does my parcel arrive", "Translate this menu")
REWORDED = (
    "Book somewhere calm by the water for 4 diners",
    "I need a peaceful spot for four people at the harbour",
    "Can you get four of us seated at the harbour, away from the noise?",
)


def written(*texts, prompt=PROMPT, worker="ana"):
    return WrittenSet(prompt=Prompt(text=prompt), texts=texts, worker=worker)


def found(*texts, history=(), peers=(), prompt=PROMPT, **more):
    """Less what honest sets often show too, which test_habits.py covers."""
    findings = find_patterns(written(*texts, prompt=prompt), history, peers, **more)
    return [one for one in findings if one.kind not in ("small_changes", "near_copy")]


CHEATED = {
    "words dropped one by one": (
        "word_dropping",
        "“quiet”",
        "Book a quiet table for four",
        "Book a table for four",
        "a table for four",
    ),
    "another word dropped each time": (
        "word_dropping",
        "“four”",
        "Reserve a table for four at the harbour",
        "Reserve a quiet table for at the harbour",
        "Reserve a quiet table for four at harbour",
    ),
    "characters put into the prompt": (
        "random_characters",
        "“tabxle” for “table”",
        "Reserve a quiet tabxle for four at the harbour",
        "Reserve a quiet table k for four at the harbour",
        "Reserve a quiet table for four at the harbourzz",
    ),
    "characters put into a sibling": (
        "random_characters",
        "“bookk” for “book”",
        "Book somewhere calm for four",
        "Bookk somewhere calm for four",
        "Book somewhere calm for four q",
    ),
    "filler": ("filler", "“… okay”", f"{PROMPT} okay", f"So {PROMPT}", f"Well {PROMPT} then"),
    "shuffled words": (
        "shuffled_words",
        "“table a reserve four",
        "table a Reserve four quiet the for harbour at",
        "harbour quiet at Reserve for a four table the",
        REWORDED[0],
    ),
    "mashing": ("keyboard_mashing", "“sdkfjhsd”", "sdkfjhsd", "qwerty asdf", "harbour mmmmmmm"),
    "only punctuation": ("keyboard_mashing", "“???”", "???", "...", "!"),
    "the prompt": ("copied_prompt", "the prompt itself", PROMPT, PROMPT.upper(), f"{PROMPT}!"),
    "one text thrice": ("repeated_text", "3 repeats paraphrase 1", *[REWORDED[0]] * 3),
}

HONEST = {
    "rewording": REWORDED,
    "a typo in each": (
        "Bok a quiet table for four at the harbour",
        "Get a quiet tabel for four at the harbour",
        "Hold a quiet table for four at the harbor",
    ),
    "one typo in the prompt's words": (f"{PROMPT}r", *REWORDED[1:]),
    "phrases moved": (
        "At the harbour, reserve a quiet table for four",
        "For four, reserve a quiet table at the harbour",
        "Reserve a quiet table at the harbour for four",
    ),
    "terse": ("Quiet table for four, harbour", "Table for four at the harbour", "Harbour: 4, calm"),
    "can you": (f"Can you {PROMPT}?", f"Please {PROMPT}", REWORDED[0]),
    "small words changed": (
        "Reserve a quiet table for four by the harbour",
        "Reserve a quiet table for four in the harbour",
        "Reserve a quiet table for four on the harbour",
    ),
    "no shared words": ("Book waterside seating, 4 guests, low noise", "Calm dockside dinner, pls"),
    "hard spellings": ("Strengths: rhythms, catchphrases", "Szczebrzeszyn", "Angstschweiß"),
    "empty fields": ("", " ", ""),
}


@pytest.mark.parametrize("name", CHEATED)
def test_a_pattern_is_named_with_evidence_that_a_person_can_see(name):
    kind, evidence, *texts = CHEATED[name]
    [finding] = found(*texts)
    assert (finding.kind, finding.text_index) == (kind, None)
    assert evidence in finding.message


@pytest.mark.parametrize("name", HONEST)
def test_honest_work_shows_no_pattern(name):
    assert found(*HONEST[name]) == []


def test_added_particles_in_japanese_are_not_random_characters():
    assert found("窓を開けてね", "窓を開けてよ", "窓を開けてくれ", prompt="窓を開けて") == []
    assert found("TVを消してね", "TVを消してよ", prompt="TVを消して") == []


def test_one_slip_is_reported_on_its_text_and_not_on_the_set():
    [finding] = found(REWORDED[0], PROMPT, REWORDED[1])
    assert (finding.kind, finding.text_index) == ("copied_prompt", 1)


def test_with_one_paraphrase_a_prompt_word_dropping_shows_across_prompts():
    history = [written(prompt.split(" ", 1)[1], prompt=prompt) for prompt in OTHER_PROMPTS]
    cut = "a quiet table for four at the harbour"
    assert found(cut, history=history[:1]) == []
    assert [finding.kind for finding in found(cut, history=history)] == ["word_dropping"]


def test_one_wording_on_every_prompt_is_a_template():
    stock = ("This is a very nice sentence", "I really enjoy doing it", "Good job everyone")
    history = [written(*stock, prompt=prompt) for prompt in OTHER_PROMPTS[:2]]
    assert found(*stock, history=history[:1]) == []
    [finding] = found(*stock, history=history)
    assert finding.kind == "reused_template"
    assert "“good job everyone”" in finding.message


def test_a_template_may_have_a_blank_for_a_word_of_the_prompt():
    def about(prompt):
        word = prompt.split()[-1]
        return f"I am fond of {word}", f"{word} is very nice indeed"

    history = [written(*about(prompt), prompt=prompt) for prompt in OTHER_PROMPTS]
    [finding] = found(*about(PROMPT), history=history)
    assert "“i am fond of …”" in finding.message


def test_a_habitual_opening_is_not_a_template():
    history = [
        written("Can you lower all the lights upstairs", prompt=OTHER_PROMPTS[0]),
        written("Can you say when my package comes", prompt=OTHER_PROMPTS[1]),
        written("Can you put this menu in English", prompt=OTHER_PROMPTS[2]),
    ]
    assert found("Can you book a calm table at the harbour for four", history=history) == []


def test_prompts_that_differ_only_in_a_slot_may_get_the_same_wording():
    def about(city):
        return written(f"Will I need an umbrella around {city}", prompt=f"Is it raining in {city}")

    assert find_patterns(about("Oslo"), [about("Lima"), about("Kyiv"), about("Pune")], []) == []


def test_prompts_that_mean_the_same_may_get_the_same_paraphrases():
    texts = ("Show my balance", "What funds remain", "Tell me what is left")
    history = [written(*texts, prompt=p) for p in ("Check the account total", "Am I broke yet")]
    prompt = "How much money do we have"
    assert found(*texts, history=history, prompt=prompt, similarities=[0.2] * 3)
    assert not found(*texts, history=history, prompt=prompt, similarities=[0.7] * 3)


def test_unrelated_text_needs_a_measure_of_meaning_on_most_of_the_set():
    texts = ("My dog likes biscuits", "Mars has two moons", REWORDED[0])
    assert found(*texts) == []
    assert found(*texts, similarities=[0.02, 0.4, 0.7]) == []
    [finding] = found(*texts, similarities=[0.02, 0.05, 0.7])
    assert finding.kind == "unrelated_text"


def test_unusual_text_from_another_account_is_copied_and_names_nobody():
    [finding] = found(*REWORDED, peers=[written(*REWORDED, worker="first-writer")])
    assert (finding.kind, finding.text_index) == ("copied_text", None)
    assert "first-writer" not in finding.message


def test_copied_text_is_never_held_against_the_first_to_write_it():
    copier = written(*REWORDED, worker="copier")
    assert found(*REWORDED, history=[written(*REWORDED)], peers=[copier]) == []


def test_common_paraphrases_coincide_honestly():
    common = [f"{verb} a quiet table for four at the harbour" for verb in ("Book", "Get", "Hold")]
    assert found(*common, peers=[written(*common, worker="ben")]) == []


def test_two_short_obvious_paraphrases_coincide_honestly():
    obvious = ["Get me a calm table for four at the harbour", "Four seats by the quiet harbour?"]
    assert found(*obvious, peers=[written(*obvious, worker="ben")]) == []


def test_messages_stay_short_for_the_largest_set():
    findings = found(*["x" * 5000] * 50)
    assert findings
    assert all(len(finding.message) < 500 for finding in findings)


TEXT = st.one_of(st.text(max_size=20), st.text("ab s?", max_size=12))
SET = st.builds(
    WrittenSet,
    prompt=st.builds(Prompt, text=TEXT),
    texts=st.lists(TEXT, max_size=4).map(tuple),
    worker=st.sampled_from([None, "ana", "ben"]),
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(SET, st.lists(SET, max_size=3), st.lists(SET, max_size=3))
def test_any_text_gives_well_formed_findings(own, history, peers):
    for finding in find_patterns(own, history, peers):
        assert finding.kind in PATTERNS
        assert finding.message
        assert finding.text_index in (None, *range(len(own.texts)))
