import pytest

from paragate.checks.languages import DEFAULT
from paragate.corpus.candidates.generating import Candidate
from paragate.corpus.candidates.screening import Screen
from paragate_workers.work import Prompt


@pytest.fixture(scope="module")
def fault_of():
    screen = Screen(DEFAULT, DEFAULT.load_assessor(None))

    def fault_of(source, text, original=None):
        made = Candidate(source=source, paraphrase=text, original=original, model="a", bleu=1)
        return screen.fault_of(Prompt(text=source), made)

    return fault_of


@pytest.mark.parametrize(
    ("source", "text", "fault"),
    [
        ("Play some jazz", "Jazz spielen", "wrong language"),
        ("Turn off the kitchen lights", "Turn on the kitchen lighting.", "changed meaning"),
        ("Please do not cancel my order.", "Please do not store my order.", "changed meaning"),
        ("I would like to buy a new car.", "I want to buy a new car.", None),
        ("What is the weather like in Szczecin?", "How's the weather in Szczecin?", None),
    ],
)
def test_a_round_trip_must_be_english_and_keep_the_meaning(fault_of, source, text, fault):
    assert fault_of(source, text) == fault


def test_either_of_two_translations_may_be_the_untranslated_one(fault_of):
    pair = ("The Zug nach Berlin is late.", "The train to Berlin is late.")
    original = "Der Zug nach Berlin hat Verspätung."
    assert fault_of(*pair, original) == fault_of(*reversed(pair), original) == "wrong language"
    assert fault_of("The train to Berlin is delayed.", pair[1], original) is None
