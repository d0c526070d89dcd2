from dataclasses import replace

from paragate_workers.blame import Attempt, prompt_at_fault, worth_rechecking
from paragate_workers.reputation import reputation_of
from tests.support.careers import BAD, GOOD, career


def attempt(score, *, before=(GOOD,) * 3, kind=None):
    [last] = career([score], first=len(before), kind=kind)
    last = replace(last, prompt="the hard one")
    return Attempt(evidence=last, reputation=reputation_of([*career(before), last], now=last.at))


def test_a_prompt_that_most_of_ten_good_workers_fail_is_at_fault():
    assert prompt_at_fault([attempt(BAD)] * 6 + [attempt(GOOD)] * 4)
    assert not prompt_at_fault([attempt(BAD)] * 5 + [attempt(GOOD)] * 5)
    assert not prompt_at_fault([attempt(BAD)] * 9)


def test_cheaters_and_fresh_accounts_cannot_put_the_blame_on_a_prompt():
    assert not prompt_at_fault([attempt(BAD, before=[BAD] * 3)] * 30)
    assert not prompt_at_fault([attempt(BAD, before=[])] * 30)


def test_mechanical_patterns_are_never_the_prompts_fault():
    assert not prompt_at_fault([attempt(BAD, kind="word_dropping")] * 30)


def test_only_the_latest_workers_count():
    assert not prompt_at_fault([attempt(BAD)] * 100 + [attempt(GOOD)] * 30)


def test_a_recheck_is_asked_for_only_when_the_answer_could_change():
    bad, good = attempt(BAD).evidence, attempt(GOOD).evidence
    assert not worth_rechecking([bad] * 9, at_fault=False)
    assert not worth_rechecking([good] * 30 + [bad] * 5, at_fault=False)
    assert worth_rechecking([bad] * 9 + [good], at_fault=False)
    assert not worth_rechecking([bad] * 11, at_fault=True)
    assert worth_rechecking([bad] * 10 + [good], at_fault=True)
