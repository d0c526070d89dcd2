from dataclasses import replace
from random import Random

import pytest
from rich.console import Console

from paragate.checks.results import SetAssessment
from paragate.corpus.entries import Entry
from paragate.corpus.paraquality import LabelledCorpus
from paragate.training.gate import evaluate_gate
from paragate.training.gate_baselines import held_after_three_strikes, held_by_fitted_threshold
from paragate.training.gate_scoring import GateSet, Tally, sets_to_stop, tally
from paragate.training.gate_simulation import paid_before_a_hold
from paragate.training.gate_tables import gate_tables
from paragate_workers.policy import Policy
from paragate_workers.replay import ReplayedSubmission, replay
from paragate_workers.work import Prompt, WrittenSet
from tests.support.careers import BAD, GOOD, career


def labelled(worker, cheated_texts, scores=None):
    evidence = career(scores or [BAD if count else GOOD for count in cheated_texts])
    return [
        GateSet(worker=worker, evidence=one, seconds=60, fold=n % 3, texts=3, cheated_texts=count)
        for n, (one, count) in enumerate(zip(evidence, cheated_texts, strict=True))
    ]


def noisy_crowd():
    random = Random(4)
    sets = []
    for number in range(60):
        cheats = number % 5 == 0
        scores = [random.betavariate(*((4, 1) if cheats else (1, 4))) for _ in range(6)]
        sets += labelled(f"w{number}", [3 * cheats] * 6, scores)
    return sets


def test_a_tally_counts_workers_by_their_share_and_sets_by_their_own_labels():
    sets = labelled("cheater", [0, 3]) + labelled("honest", [0, 0, 0, 1]) + labelled("mix", [2, 0])
    held = [False, True, True, False, False, True, True, True]
    assert tally(sets, held) == Tally(
        cheaters_stopped=1, cheated_sets_held=2, honest_workers_held=1, clean_sets_held=2
    )
    assert sets_to_stop(sets, held) == [2]


def test_three_strikes_holds_everything_from_the_third():
    assert held_after_three_strikes(labelled("ana", [3, 0, 3, 3, 0])) == [False] * 3 + [True] * 2


def test_a_fitted_threshold_ignores_its_own_folds_labels():
    sets = noisy_crowd()
    cleared = [replace(one, cheated_texts=0) if one.fold == 0 else one for one in sets]
    sets, cleared = ([one for one in each if one.fold < 2] for each in (sets, cleared))
    before, after = held_by_fitted_threshold(sets), held_by_fitted_threshold(cleared)
    assert {one.fold for one, a, b in zip(sets, before, after, strict=True) if a != b} == {1}


@pytest.mark.parametrize("settle", [0, 3600])
@pytest.mark.parametrize("seed", range(5))
def test_the_simulation_finds_the_same_first_hold_as_a_full_replay(seed, settle):
    random = Random(seed)
    record = career([random.random() ** 8 for _ in range(120)] + [BAD] * 10)
    policy = Policy(settle_seconds=settle)
    work = [ReplayedSubmission(worker="ana", evidence=(one,)) for one in record]
    first = [verdict.decision for verdict in replay(work, policy).verdicts].index("hold")
    assert paid_before_a_hold(record, 0, policy) == first


@pytest.mark.parametrize("sets", [noisy_crowd(), labelled("only a cheater", [3] * 4)])
def test_a_report_decides_every_entry_and_prints_the_rules_side_by_side(sets):
    corpus = LabelledCorpus(
        entries=tuple(
            Entry(
                written=WrittenSet(
                    prompt=Prompt(text=one.evidence.prompt), texts=("a",), worker=one.worker
                ),
                places=(place,),
                at=one.evidence.at,
            )
            for place, one in enumerate(sets)
        ),
        labels=tuple((frozenset({"cheating"} if one.is_cheated else ()),) for one in sets),
    )
    assessments = [
        SetAssessment(
            texts=(), findings=(), cheating=one.evidence.cheating, summary=(), model_version="test"
        )
        for one in sets
    ]
    report = evaluate_gate(corpus, assessments, [one.fold for one in sets], runs=2)
    counts = tally(sets, [decision == "hold" for decision in report.decisions])
    assert counts == report.presets[Policy().strictness]
    assert counts.cheaters_stopped == report.everyone.cheaters_stopped
    console = Console(width=200, record=True)
    console.print(*gate_tables(report))
    printed = console.export_text()
    assert all(rule in printed for rule in ("1-in-100", "Three strikes", "Under 30 seconds"))
