from dataclasses import replace
from random import Random
from typing import get_args

import pytest

from paragate_workers.facts import Facts
from paragate_workers.policy import Policy, Strictness, decide
from paragate_workers.reputation import reputation_of
from tests.support.careers import BAD, GOOD, START, career


def verdict(own, *, others=(), missing_sets=0, mark=None, **policy):
    record = [*others, *own]
    reputation = reputation_of(record, now=max((e.at for e in record), default=START), mark=mark)
    facts = Facts(own=own, reputation=reputation, missing_sets=missing_sets, mark=mark)
    return decide(Policy(**policy), facts)


@pytest.mark.parametrize("strictness", get_args(Strictness))
def test_a_newcomers_ordinary_set_is_paid(strictness):
    assert verdict(career([0.15]), strictness=strictness).decision == "pay"


@pytest.mark.parametrize("good_before", [0, 80])
@pytest.mark.parametrize(("kind", "sets"), [("word_dropping", 3), ("keyboard_mashing", 1)])
def test_blatant_cheating_is_held_whatever_the_score_and_the_record(kind, sets, good_before):
    own = career([0.3] * sets, first=good_before, kind=kind)
    held = verdict(own, others=career([GOOD] * good_before))
    assert held.decision == "hold"
    assert f"Evidence of {kind}." in held.reasons[0]


def test_words_dropped_in_three_separate_submissions_hold_all_three():
    record = career([0.3] * 3, kind="word_dropping")
    for own in record:
        others = [one for one in record if one is not own]
        assert verdict([own], others=others).decision == "hold"


def test_one_doubtful_set_in_a_good_record_is_paid():
    assert verdict(career([0.99], first=20), others=career([GOOD] * 20)).decision == "pay"


def test_good_work_is_paid_even_if_the_worker_turns_bad_afterwards():
    record = career([GOOD] * 20 + [BAD] * 20)
    assert verdict([record[10]], others=record[:10] + record[11:]).decision == "pay"


def test_good_work_afterwards_does_not_launder_a_run_of_cheating():
    record = career([BAD] * 6 + [GOOD] * 25)
    assert verdict(record[:1], others=record[1:]).decision == "hold"


def test_cheating_that_fell_out_of_the_reputations_window_still_holds_its_submission():
    assert verdict(career([BAD] * 80 + [GOOD] * 120)).decision == "hold"


@pytest.mark.parametrize("kind", ["misspelling", "linguistic"])
def test_weak_english_never_adds_up_to_a_hold(kind):
    *others, last = career([0.35] * 60, kind=kind)
    assert verdict([last], others=others).decision == "pay"
    assert verdict([*others, last]).decision == "pay"


def test_good_work_straight_after_a_run_of_cheating_is_held_and_never_rejected():
    others = career([BAD] * 4, kind="word_dropping")
    held = verdict(career([GOOD], first=4), others=others, auto_reject=True)
    assert held.decision == "hold"
    assert "other work" in held.reasons[0]
    a_year_later = 365 * 24 * 30
    assert verdict(career([GOOD], first=a_year_later), others=others).decision == "pay"


def test_shortening_ones_own_sentence_once_is_left_to_the_score():
    assert verdict(career([0.3], kind="word_dropping")).decision == "pay"


def test_a_long_honest_submission_is_held_no_more_easily_than_a_short_one():
    random = Random(1)

    def holds(sets):
        def score():
            return random.uniform(0.5, 1) if random.random() < 0.05 else random.uniform(0, 0.15)

        careers = (career([score() for _ in range(sets)]) for _ in range(1000))
        return sum(verdict(own).decision == "hold" for own in careers)

    one = holds(1)
    assert one > 0
    assert all(holds(sets) <= one for sets in (2, 4, 5, 20))


def test_a_stricter_preset_holds_everything_that_a_milder_one_does():
    scores = [step / 50 for step in range(51)]
    held = [
        {s for s in scores if verdict(career([s]), strictness=strictness).decision == "hold"}
        for strictness in get_args(Strictness)
    ]
    assert held[0] < held[1] < held[2]


def test_rejection_needs_the_opt_in_and_findings_in_that_very_submission():
    mashed = career([BAD] * 8, kind="keyboard_mashing")
    assert verdict(mashed).decision == "hold"
    assert verdict(mashed, auto_reject=True).decision == "reject"
    assert verdict(career([BAD], first=8), others=mashed, auto_reject=True).decision == "hold"


def test_a_submission_that_is_mostly_fine_is_never_rejected():
    own = career([BAD] * 3, kind="keyboard_mashing") + career([GOOD] * 5, first=3)
    assert verdict(own, auto_reject=True).decision == "hold"


def test_shadow_mode_pays_and_says_what_it_would_have_done():
    own = career([BAD] * 5)
    shadowed = verdict(own, shadow=True)
    assert (shadowed.decision, shadowed.would_have) == ("pay", "hold")
    assert shadowed.reasons == verdict(own).reasons
    assert verdict(career([GOOD]), shadow=True).would_have is None


@pytest.mark.parametrize("mark", [None, "trusted"])
def test_missing_sets_hold_and_never_reject(mark):
    held = verdict(career([GOOD]), missing_sets=2, mark=mark, auto_reject=True)
    assert held.decision == "hold"
    assert "2 prompts" in held.reasons[0]


@pytest.mark.parametrize("shadow", [False, True])
def test_work_with_no_assessed_set_stays_pending(shadow):
    assert verdict([], shadow=shadow).decision == "pending"


def test_a_requesters_mark_outranks_the_evidence():
    assert verdict(career([BAD] * 8), mark="trusted").decision == "pay"
    assert verdict(career([GOOD] * 8), mark="blocked", auto_reject=True).decision == "hold"


def test_a_set_that_a_reviewer_accepted_is_paid_even_to_a_cheater():
    *others, last = career([BAD] * 8, kind="keyboard_mashing")
    assert verdict([replace(last, review="honest")], others=others).decision == "pay"


def test_a_prompt_at_fault_holds_nobody():
    assert verdict(career([0.99] * 3, prompt_at_fault=True)).decision == "pay"
