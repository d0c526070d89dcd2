"""Replays a labelled corpus through the payment gate, with thresholds fitted out of fold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from paragate.checks.results import SetAssessment
from paragate.corpus.entries import times
from paragate.corpus.paraquality import LabelledCorpus
from paragate.training.gate_baselines import held_after_three_strikes, held_for_speed
from paragate.training.gate_scoring import GateSet, Tally, crowd_of, sets_to_stop, tally
from paragate.training.gate_simulation import Simulation, simulate
from paragate_workers.evidence import Evidence
from paragate_workers.policy import HOLD_ABOVE, Decision, Policy, Strictness, doubt_about
from paragate_workers.replay import Ledger, ReplayedSubmission

FALSE_ALARMS: dict[Strictness, float] = {"1-in-100": 1 / 100, "1-in-30": 1 / 30, "1-in-10": 1 / 10}


@dataclass(frozen=True, kw_only=True)
class GateReport:
    decisions: tuple[Decision, ...]  # under the default policy, one for each entry
    everyone: Tally  # what holding every set would count: the totals
    presets: dict[Strictness, Tally]
    comparisons: dict[str, Tally]
    sets_to_stop: dict[str, list[int]]  # with the settle window and without
    thresholds: dict[Strictness, float]  # fitted on all folds: the ones to ship
    simulation: Simulation | None  # None if the corpus lacks honest workers or cheated sets


def evaluate_gate(
    corpus: LabelledCorpus,
    assessments: Sequence[SetAssessment],
    folds: Sequence[int],
    *,
    runs: int = 1000,
) -> GateReport:
    """`assessments` are out-of-fold; they and `folds` follow the order of the corpus's entries."""
    sets = _gate_sets(corpus, assessments, folds)
    default = Policy()
    doubts = doubts_at_settling(sets, default.settle_seconds)
    held = {preset: held_out_of_fold(sets, doubts, preset) for preset in FALSE_ALARMS}
    unsettled = held_out_of_fold(sets, doubts_at_settling(sets, 0), default.strictness)
    everything = range(len(sets))
    thresholds = {preset: fit_threshold(sets, doubts, everything, preset) for preset in held}
    return GateReport(
        decisions=tuple("hold" if is_held else "pay" for is_held in held[default.strictness]),
        everyone=tally(sets, [True] * len(sets)),
        presets={preset: tally(sets, holds) for preset, holds in held.items()},
        comparisons={
            "No settle window": tally(sets, unsettled),
            "Three strikes": tally(sets, held_after_three_strikes(sets)),
            "Under 30 seconds": tally(sets, held_for_speed(sets)),
        },
        sets_to_stop={
            "one-hour settle window": sets_to_stop(sets, held[default.strictness]),
            "no settle window": sets_to_stop(sets, unsettled),
        },
        thresholds=thresholds,
        simulation=_simulate(sets, thresholds[default.strictness], runs),
    )


def doubts_at_settling(sets: Sequence[GateSet], settle_seconds: float) -> list[float]:
    """What the policy compares with its threshold, for each set. No label is read."""
    submissions = [ReplayedSubmission(worker=one.worker, evidence=(one.evidence,)) for one in sets]
    doubts = {
        settled.index: doubt_about(settled.own, settled.reputation)
        for settled in Ledger().settle(submissions, settle_seconds)
    }
    return [doubts[index] for index in range(len(sets))]


def held_out_of_fold(
    sets: Sequence[GateSet], doubts: Sequence[float], preset: Strictness
) -> list[bool]:
    thresholds = {
        fold: fit_threshold(
            sets, doubts, (index for index, one in enumerate(sets) if one.fold != fold), preset
        )
        for fold in {one.fold for one in sets}
    }
    return [doubt > thresholds[one.fold] for one, doubt in zip(sets, doubts, strict=True)]


def fit_threshold(
    sets: Sequence[GateSet], doubts: Sequence[float], among: Iterable[int], preset: Strictness
) -> float:
    """The doubt that the preset's share of honest workers ever exceed, from the sets `among`."""
    worst = [max(doubts[index] for index in own) for own in crowd_of(sets, among).honest]
    if not worst:
        return HOLD_ABOVE[preset]
    # Weibull's quantile is the one that a further honest worker exceeds at just this rate.
    return float(np.quantile(worst, 1 - FALSE_ALARMS[preset], method="weibull"))


def _gate_sets(
    corpus: LabelledCorpus, assessments: Sequence[SetAssessment], folds: Sequence[int]
) -> list[GateSet]:
    rows = zip(
        corpus.entries, times(corpus.entries), assessments, corpus.labels, folds, strict=True
    )
    return [
        GateSet(
            worker=entry.written.worker,
            evidence=Evidence(
                at=at,
                prompt=entry.written.prompt.text,
                cheating=assessment.cheating,
                findings=assessment.findings,
            ),
            seconds=entry.written.seconds,
            fold=fold,
            texts=len(labels),
            cheated_texts=sum("cheating" in names for names in labels),
        )
        for entry, at, assessment, labels, fold in rows
    ]


def _simulate(sets: Sequence[GateSet], hold_above: float, runs: int) -> Simulation | None:
    # All the sets of honest workers, their few cheated ones included.
    workers = crowd_of(sets, range(len(sets))).honest
    honest = [sets[index].evidence for own in workers for index in own]
    cheated = [one.evidence for one in sets if one.is_cheated]
    if not (honest and cheated):
        return None
    return simulate(honest, cheated, hold_above=hold_above, runs=runs)
