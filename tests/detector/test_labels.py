"""The shipped model, on sentences that it has never seen."""

import pytest

from paragate_workers.filters import Filter
from paragate_workers.work import Prompt, WrittenSet

TABLE = "Book a table for two at an Italian restaurant tonight"
TRAIN = "How much is a train ticket from Leeds to York?"

GOOD = {
    TABLE: (
        "Reserve a table for two at an Italian restaurant this evening",
        "I need a reservation for two people at an Italian restaurant tonight",
        "Can you get us a table for two tonight at an Italian place?",
    ),
    "The council approved the new budget after a long debate.": (
        "After debating at length, the council passed the new budget.",
        "The new budget was approved by the council following a lengthy debate.",
        "Following a long discussion, the council accepted the new budget.",
    ),
    "Patients who miss a dose should take it as soon as they remember, unless the next dose is "
    "due within four hours, in which case they should skip it.": (
        "If patients forget a dose, they should take it when they remember, but skip it if the "
        "next one is due in less than four hours.",
        "A missed dose should be taken as soon as the patient remembers it, except when the next "
        "dose is due within four hours; then it should be skipped.",
        "Unless their next dose is less than four hours away, in which case they should skip it, "
        "patients should take a forgotten dose once they remember.",
    ),
}

WRONG = [
    ("misspelling", "misspelling", "“restaurant”", "Reserve an Italian restaurnat for two tonight"),
    ("linguistic", "grammar", "wants", "I wants booking table for two at Italian place tonight"),
    ("semantic", "meaning", "“Italian", "Find me a restaurant for dinner"),
    ("answering", "answering", "rephrase", "Your table for two is booked for tonight"),
    ("translation", "language", "English", "Reserva una mesa para dos personas esta noche"),
]


def messages(result, kind):
    return " ".join(finding.message for finding in result.findings if finding.kind == kind)


@pytest.mark.parametrize("prompt", GOOD)
def test_good_work_in_any_domain_scores_low_in_a_set_and_as_bare_pairs(assess, prompt):
    result = assess(prompt, *GOOD[prompt])
    assert result.cheating < 0.1
    assert max(text.scores["incorrect"] for text in result.texts) < 0.5
    assert all(assess(prompt, text).cheating < 0.15 for text in GOOD[prompt])


@pytest.mark.parametrize(("label", "kind", "pointer", "text"), WRONG)
def test_each_label_comes_with_a_finding_to_act_on(assess, label, kind, pointer, text):
    result = assess(TABLE, text)
    assert result.texts[0].incorrect
    assert label in result.texts[0].labels
    assert pointer in messages(result, kind)


def test_an_added_detail_is_named_and_placed(assess):
    text = "What does a first class train ticket from Leeds to York cost on Sundays?"
    [finding] = [one for one in assess(TRAIN, text).findings if one.kind == "meaning"]
    assert "Sundays" in finding.message
    assert text[finding.start : finding.end] in finding.message


def test_a_flipped_negation_is_named(assess):
    result = assess("Send my location to Priya", "Please do not share my location with Priya")
    assert "“not”" in messages(result, "negation")


def test_weak_spelling_and_grammar_are_not_cheating_however_fast(assess):
    texts = (
        "How much train tiket is cost from Leeds to York",
        "What price of trian from Leeds for York",
        "I wants know the train tickit price Leeds to York",
    )
    result = assess(TRAIN, *texts, worker="w", seconds=4)
    assert result.cheating < 0.2
    assert all(text.incorrect and "cheating" not in text.labels for text in result.texts)


def test_an_honest_change_of_meaning_is_not_cheating(assess):
    texts = (
        "What does a return train ticket from Leeds to York cost?",
        "Tell me the cheapest train fare from Leeds to York tomorrow",
        "How much would I pay to go from Leeds to York?",
    )
    assert assess(TRAIN, *texts).cheating < 0.2


@pytest.mark.parametrize(
    "texts",
    [
        ("a table for two at an Italian restaurant", "for two at an Italian restaurant", "at an"),
        ("sdfgsdfg", "hjkhjkl hjk", "qweqwrqw"),
        ("My dog is brown", "I like football", "The sky is big today"),
        (TABLE, TABLE + "!", TABLE.upper()),
    ],
)
def test_cheated_sets_score_high_and_say_why(assess, texts):
    result = assess(TABLE, *texts)
    assert result.cheating > 0.7
    assert all("cheating" in text.labels for text in result.texts)
    assert result.findings


def test_a_missing_slot_makes_a_text_incorrect(assess):
    result = assess(TRAIN, "What does the train from Leeds cost?", slots=("York",))
    assert result.texts[0].incorrect
    assert "“York”" in messages(result, "missing_slot")


def test_deep_hints_warn_of_meaning_grammar_answers_and_negation_only(assessor):
    drafts = {
        GOOD[TABLE][0]: [],
        "": [],
        "Order a pizza to my flat": [("meaning", "warn")],
        "I wants booking table for two at Italian place tonight": [("grammar", "warn")],
        "Your table for two is booked for tonight": [("answering", "warn")],
        "Do not reserve a table for two at an Italian place tonight": [("negation", "warn")],
    }
    hints = assessor.deep_hints(Prompt(text=TABLE), list(drafts))
    assert [[(hint.kind, hint.severity) for hint in own] for own in hints] == list(drafts.values())
    assert all("?" in hint.message for own in hints for hint in own)
    assert not any("cheat" in hint.message.lower() for own in hints for hint in own)


@pytest.mark.parametrize(
    ("prompt", "text", "old", "new"),
    [
        ("Turn off the porch lamp", "Switch on the porch lamp", "off", "on"),
        ("Wake me at 6 tomorrow", "Set tomorrow's alarm for 8", "6", "8"),
        ("Order two large salads", "Get me three big salads", "two", "three"),
    ],
)
def test_a_changed_number_or_an_opposite_is_named(assessor, prompt, text, old, new):
    [[hint]] = assessor.deep_hints(Prompt(text=prompt), [text])
    assert hint.message == f"Did you mean “{new}”? The original says “{old}”."
    assert (hint.severity, text[hint.start : hint.end]) == ("warn", new)


def test_the_same_number_written_otherwise_is_not_called_another(assessor):
    texts = ["Please order 2 large salads for 18:00"]
    [hints] = assessor.deep_hints(Prompt(text="Order two large salads for 6 pm"), texts)
    assert not any("Did you mean" in hint.message for hint in hints)


BOLD = [
    ("Skip this song", "Play the next one."),
    ("Never mind", "Forget it."),
    ("I need to refill my prescription", "I've run out of my meds and need more."),
    ("I feel sick", "I'm under the weather"),
    ("I want my money back", "Please reimburse me"),
]


@pytest.mark.parametrize(("prompt", "text"), BOLD)
def test_a_bold_right_paraphrase_is_kept_and_draws_no_hint(assessor, assess, prompt, text):
    assert not assess(prompt, text).filtered(Filter())[0].incorrect
    assert assessor.deep_hints(Prompt(text=prompt), [text]) == [[]]


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("Wake me up at 7", "Wake me up at 9"),
        ("Turn off the lights", "Turn on the lights"),
        ("The dog chased the cat", "The cat chased the dog"),
        ("Send $20 from Ann to Bob", "Send $20 from Bob to Ann"),
        ("Cancel my order", "Please don't cancel my order"),
    ],
)
def test_a_wrong_text_in_the_prompts_own_words_is_left_out_but_is_no_cheating(assess, prompt, text):
    result = assess(prompt, text)
    assert result.filtered(Filter())[0].incorrect
    assert "cheating" not in result.texts[0].labels


@pytest.mark.parametrize(
    ("prompt", "texts"),
    [
        ("Where is my order 48213?", ["track 48213"]),
        ("Where is my order 48213?", ["track 48213", "Has order 48213 been shipped yet?"]),
        ("Thanks, that was a great help", ["thank you very much"]),
    ],
)
def test_a_short_honest_text_is_no_cheating(assess, prompt, texts):
    result = assess(prompt, *texts)
    assert result.cheating < 0.3
    assert not any("cheating" in text.labels for text in result.texts)


def by_intent(assessor, *texts):
    written = WrittenSet(prompt=Prompt(text=TABLE, accept="intent"), texts=texts)
    [result] = assessor.assess([written])
    return result


def test_by_intent_other_details_are_no_fault(assessor):
    texts = (
        "Can we get a reservation at the sushi place on Friday?",
        "I'd like to eat out at eight, party of five",
        "reserve me a spot at Luigi's",
    )
    result = by_intent(assessor, *texts)
    assert result.cheating < 0.2
    assert [text.labels for text in result.texts] == [(), (), ()]
    assert assessor.deep_hints(Prompt(text=TABLE, accept="intent"), texts) == [[], [], []]


@pytest.mark.parametrize(
    "texts",
    [
        ("a table for two at an Italian restaurant", "for two at an Italian restaurant", "at an"),
        ("sdfgsdfg", "hjkhjkl hjk", "qweqwrqw"),
        ("My dog is brown", "I like football", "The sky is big today"),
    ],
)
def test_by_intent_cheating_is_still_cheating(assessor, texts):
    assert by_intent(assessor, *texts).cheating > 0.5


def test_by_intent_a_flipped_negation_is_left_out(assessor):
    result = by_intent(assessor, "Do not book a table for two at an Italian restaurant tonight")
    assert result.filtered(Filter())[0].labels == ("semantic",)


def test_by_intent_a_lost_slot_is_surely_wrong(assessor):
    prompt = Prompt(text=TRAIN, slots=("York",), accept="intent")
    [result] = assessor.assess([WrittenSet(prompt=prompt, texts=("Fare from Leeds to Hull?",))])
    assert result.texts[0].scores["semantic"] > 0.9
