from dataclasses import replace
from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from paragate_workers.reputation import EVIDENCE_WINDOW, reputation_of
from tests.support.careers import BAD, GOOD, START, career, pattern


def after(evidence, days=0, **more):
    return reputation_of(evidence, now=evidence[-1].at + timedelta(days=days), **more)


def test_a_newcomer_is_new_and_uncertain():
    new, known = reputation_of([], now=START), after(career([GOOD] * 20))
    assert (new.standing, new.sets, known.standing) == ("new", 0, "trusted")
    assert new.value < known.value
    assert new.high - new.low > known.high - known.low


def test_refusing_work_takes_more_than_a_few_bad_sets():
    assert after(career([BAD] * 3, kind="word_dropping")).standing == "watched"
    assert after(career([BAD] * 8)).standing == "blocked"


def test_a_block_lapses_within_three_weeks_but_is_not_forgotten():
    record = career([0.99] * 100)
    assert after(record, days=7).standing == "blocked"
    assert after(record, days=21).standing == "watched"


def test_good_work_repairs_a_reputation_gradually():
    assert after(career([BAD] * 8 + [GOOD] * 2)).value < 0.7
    repaired = after(career([BAD] * 8 + [GOOD] * 40))
    assert repaired.standing == "trusted"
    assert "The last 10 sets were all fine." in repaired.reasons


def test_good_work_that_turns_bad_is_said_in_plain_words():
    reputation = after(career([GOOD] * 50 + [BAD] * 5))
    assert reputation.standing == "watched"
    assert any("50 earlier sets" in why and "5 of the last 5" in why for why in reputation.reasons)


def test_many_middling_scores_do_not_make_a_bad_reputation():
    reputation = after(career([0.3] * 60))
    assert reputation.standing == "new"
    assert reputation.value > 0.69


def test_goodwill_does_not_grow_without_end():
    short, long = (after(career([GOOD] * n + [BAD] * 5)).value for n in (50, 500))
    assert abs(short - long) < 0.01


def test_one_set_is_one_observation_however_many_patterns_fire():
    [one] = career([BAD], kind="word_dropping")
    many = replace(one, findings=(*one.findings, pattern("shuffled_words"), pattern("filler")))
    assert after([many]).value == after([one]).value


def test_an_overturned_finding_repairs_the_reputation():
    cleared = after(career([BAD] * 8, kind="word_dropping", review="honest"))
    assert cleared.standing == "trusted"
    assert not any("word dropping" in why for why in cleared.reasons)


def test_a_reviewer_outranks_a_good_score():
    assert after(career([GOOD] * 8, review="cheated")).standing == "blocked"


def test_a_prompt_at_fault_excuses_a_score_but_not_a_mechanical_pattern():
    excused = after(career([BAD] * 8, kind="unrelated_text", prompt_at_fault=True))
    assert excused.value >= reputation_of([], now=START).value - 0.01
    assert after(career([BAD] * 8, kind="word_dropping", prompt_at_fault=True)).value < 0.4


def test_a_mark_sets_the_standing_and_leaves_the_value():
    record = career([BAD] * 8)
    marked = after(record, mark="trusted")
    assert (marked.standing, marked.value) == ("trusted", after(record).value)
    assert after(career([GOOD] * 8), mark="blocked").standing == "blocked"


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=130), st.integers(-1, 4000))
def test_only_the_window_matters_and_its_order_does_not(scores, days):
    record = career(scores)
    now = record[-1].at + timedelta(days=days)
    reputation = reputation_of(record[::-1], now=now)
    assert reputation == reputation_of(record[-EVIDENCE_WINDOW:], now=now)
    assert 0 <= reputation.low <= reputation.value <= reputation.high <= 1
