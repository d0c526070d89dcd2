from dataclasses import replace
from datetime import timedelta
from random import Random

from paragate_workers.policy import Policy
from paragate_workers.replay import ReplayedSubmission, replay
from tests.support.careers import BAD, GOOD, career

DOUBTFUL = 0.4


def one_each(worker, evidence):
    return [ReplayedSubmission(worker=worker, evidence=(one,)) for one in evidence]


def decisions(submissions, **policy):
    return [verdict.decision for verdict in replay(submissions, Policy(**policy)).verdicts]


def test_a_cheaters_first_submission_is_caught_by_the_later_ones():
    work = one_each("cheater", career([DOUBTFUL] + [BAD] * 4))
    assert decisions(work)[0] == "hold"
    assert decisions(work, settle_seconds=0)[0] == "pay"


def test_evidence_after_the_settle_window_comes_too_late():
    work = one_each("cheater", career([DOUBTFUL]) + career([BAD] * 4, first=31))
    assert decisions(work) == ["pay"] + ["hold"] * 4


def test_the_order_of_the_input_changes_only_the_order_of_the_verdicts():
    work = one_each("good", career([GOOD] * 9)) + one_each("bad", career([BAD] * 9))
    Random(3).shuffle(work)
    result = replay(work, Policy())
    assert [verdict.decision for verdict in result.verdicts] == [
        "pay" if one.worker == "good" else "hold" for one in work
    ]
    standings = {worker: one.standing for worker, one in result.reputations.items()}
    assert standings == {"good": "trusted", "bad": "blocked"}


def test_submissions_with_no_worker_stand_alone():
    result = replay(one_each(None, career([DOUBTFUL] * 10)), Policy())
    assert {verdict.decision for verdict in result.verdicts} == {"pay"}
    assert result.reputations == {}


def test_an_empty_submission_stays_pending():
    assert decisions([ReplayedSubmission(worker="ana", evidence=())]) == ["pending"]


def test_a_newcomer_is_not_held_for_a_prompt_that_good_workers_fail():
    *others, hard = career([GOOD] * 5 + [0.99])
    newcomer = one_each("newcomer", [replace(hard, at=hard.at - timedelta(minutes=5))])
    crowd = [one for number in range(10) for one in one_each(f"w{number}", [*others, hard])]
    assert decisions(newcomer) == ["hold"]
    result = replay(newcomer + crowd, Policy())
    assert result.verdicts[0].decision == "pay"
    assert result.prompts_at_fault == {hard.prompt}


def test_a_set_sent_again_is_held_and_earns_no_trust():
    sets = [replace(one, prompt="Tea") for one in career([GOOD] * 6)]
    sent = [
        ReplayedSubmission(worker="ann", evidence=(one,), texts={"Tea": ["a", "B!"][: 1 + (n < 3)]})
        for n, one in enumerate(sets)
    ]
    outcome = replay([*sent, replace(sent[-1], worker="bob")], Policy())
    assert [one.decision for one in outcome.verdicts] == ["pay", *["hold"] * 5, "pay"]
    assert outcome.reputations["ann"].sets == 1
