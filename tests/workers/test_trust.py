from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paragate_workers.facts import Facts
from paragate_workers.policy import Policy, decide
from paragate_workers.reputation import reputation_of
from tests.support.careers import BAD, GOOD, career


def after(record):
    return reputation_of(record, now=record[-1].at)


@pytest.mark.parametrize(
    ("incorrect", "standing"), [(0, "trusted"), (0.3, "trusted"), (0.5, "new"), (0.93, "new")]
)
def test_trust_takes_mostly_correct_work(incorrect, standing):
    found = after(career([GOOD] * 30, incorrect=incorrect))
    assert (found.standing, found.value) == (standing, after(career([GOOD] * 30)).value)


def test_a_few_typed_sets_do_not_vouch_for_many_pasted_ones():
    typed = career([GOOD] * 8)
    record = typed + career([GOOD] * 20, first=8, pasted="allowed")
    assert (after(typed).standing, after(record).standing) == ("trusted", "new")
    assert after(record).value <= after(typed).value


def test_cheating_counts_when_it_is_pasted_too():
    assert after(career([BAD] * 8, pasted="tool", incorrect=1)).standing == "blocked"


@given(
    st.lists(
        st.tuples(st.floats(0, 1), st.floats(0, 1), st.sampled_from([None, "tool", "allowed"])),
        min_size=1,
        max_size=25,
    )
)
def test_neither_mistakes_nor_permitted_pasting_change_a_verdict(sets):
    plain = career([score for score, _, _ in sets])
    marked = [
        replace(one, incorrect=incorrect, pasted=pasted)
        for one, (_, incorrect, pasted) in zip(plain, sets, strict=True)
    ]
    first, second = (
        decide(Policy(auto_reject=True), Facts(own=record[-3:], reputation=after(record)))
        for record in (plain, marked)
    )
    assert first == second
