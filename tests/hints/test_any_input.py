import random
import string
import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from paragate import limits
from paragate.checks.quick.features import proofread_set
from paragate_workers.work import Prompt, WrittenSet

PIECES = [*" .,'’-_#@2İßﬁ½\u0301\u200d\ud83d", "teh", "Table", "for", "the", "東京", "sdfsdf", "'s"]
TEXTS = st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(prompt=TEXTS, slots=st.lists(TEXTS, max_size=2), texts=st.lists(TEXTS, max_size=3))
def test_any_text_gets_well_formed_hints_and_features(quick, prompt, slots, texts):
    asked = Prompt(text=" ".join([prompt, *slots]), slots=tuple(slots))
    for text, hints in zip(texts, quick.hints(asked, texts), strict=True):
        for hint in hints:
            assert (hint.severity == "block") == (hint.kind in ("empty", "repeat", "missing_slot"))
            assert hint.start is None or 0 <= hint.start < hint.end <= len(text)
    for result in proofread_set(WrittenSet(prompt=asked, texts=tuple(texts))):
        assert all(abs(value) < 1000 for value in result.features.values())


@settings(derandomize=True, deadline=None, max_examples=300)
@given(slot=TEXTS)
def test_a_slot_copied_from_the_prompt_is_never_missing(quick, slot):
    prompt = Prompt(text=f"Tell me about {slot} today", slots=(slot,))
    [hints] = quick.hints(prompt, [f"Describe {slot} now"])
    assert "missing_slot" not in [hint.kind for hint in hints]


def test_a_huge_draft_is_advised_a_part_at_a_time_but_always_meets_the_blocking_rules(quick):
    letters = random.Random(0)
    texts = [
        "".join(letters.choices(string.ascii_lowercase, k=limits.TEXT_CHARACTERS))
        for _ in range(limits.TEXTS_PER_SET)
    ]
    prompt = Prompt(text="Book a table in Ashgrove", slots=("Ashgrove",))
    for advised in (2, 4):
        kinds = [[hint.kind for hint in hints] for hints in quick.hints(prompt, texts)]
        assert kinds[:advised] == [["missing_slot", "gibberish"]] * advised
        assert kinds[advised:] == [["missing_slot"]] * (len(texts) - advised)


def test_past_its_deadline_a_draft_leaves_new_texts_to_the_next(quick, monkeypatch):
    monkeypatch.setattr("paragate.checks.quick.hints._DEADLINE_CPU_SECONDS", 0)
    prompt, texts = Prompt(text="Order a pizza"), ["Get a pizzza", "Send a pizzza"]
    assert [len(hints) for hints in quick.hints(prompt, texts)] == [1, 0]
    assert [len(hints) for hints in quick.hints(prompt, texts)] == [1, 1]


def test_twenty_new_sentences_are_all_advised_at_once(quick):
    texts = [f"Reserve a resturant for {guests}" for guests in range(20)]
    hints = quick.hints(Prompt(text="Book a table"), texts)
    assert all("misspelling" in [hint.kind for hint in each] for each in hints)


def test_a_cached_answer_belongs_to_its_prompt_and_cannot_be_changed_by_the_caller(quick):
    plain = Prompt(text="Book a table in Ashgrove")
    quick.hints(plain, ["Reserve a table"])[0].append("changed")
    with_slot = Prompt(text=plain.text, slots=("Ashgrove",))
    assert quick.hints(with_slot, ["Reserve a table"])[0][0].kind == "missing_slot"
    assert quick.hints(plain, ["Reserve a table"]) == [[]]


def test_the_quick_hints_import_no_large_library():
    program = (
        "import sys, paragate.checks.quick.hints;"
        "print({'torch', 'transformers', 'sentence_transformers', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
