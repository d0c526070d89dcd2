"""Replays a labelled corpus through the payment gate. The policy reads no label."""

from collections.abc import Sequence
from dataclasses import dataclass

from paragate.checks.results import SetAssessment
from paragate.corpus.judging import evidence_of
from paragate.corpus.paraquality import LabelledCorpus
from paragate.training.gate_baselines import (
    held_after_three_strikes,
    held_by_fitted_threshold,
    held_for_speed,
)
from paragate.training.gate_scoring import GateSet, Tally, crowd_of, sets_to_stop, tally
from paragate.training.gate_simulation import Simulation, simulate
from paragate_workers.patterns import PATTERNS
from paragate_workers.policy import HOLD_ABOVE, Decision, Policy, Strictness
from paragate_workers.replay import replay


@dataclass(frozen=True, kw_only=True)
class GateReport:
    decisions: tuple[Decision, ...]  # under the default policy, one for each entry
    everyone: Tally  # what holding every set would count: the totals
    presets: dict[Strictness, Tally]
    comparisons: dict[str, Tally]
    sets_to_stop: dict[str, list[int]]  # with the settle window and without
    patterns: dict[str, tuple[int, int]]  # the sets that each covers, and how many are cheated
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
    held = {preset: _held(sets, Policy(strictness=preset)) for preset in HOLD_ABOVE}
    by_default = held[Policy().strictness]
    unsettled = _held(sets, Policy(settle_seconds=0))
    return GateReport(
        decisions=tuple("hold" if is_held else "pay" for is_held in by_default),
        everyone=tally(sets, [True] * len(sets)),
        presets={preset: tally(sets, holds) for preset, holds in held.items()},
        comparisons={
            "No settle window": tally(sets, unsettled),
            "Threshold fitted by fold": tally(sets, held_by_fitted_threshold(sets)),
            "Three strikes": tally(sets, held_after_three_strikes(sets)),
            "Under 30 seconds": tally(sets, held_for_speed(sets)),
        },
        sets_to_stop={
            "one-hour settle window": sets_to_stop(sets, by_default),
            "no settle window": sets_to_stop(sets, unsettled),
        },
        patterns={kind: _covered(sets, kind) for kind in PATTERNS},
        simulation=_simulate(sets, runs),
    )


def _held(sets: Sequence[GateSet], policy: Policy) -> list[bool]:
    verdicts = replay([one.submission for one in sets], policy).verdicts
    return [verdict.decision == "hold" for verdict in verdicts]


def _covered(sets: Sequence[GateSet], kind: str) -> tuple[int, int]:
    cheated = [
        one.is_cheated
        for one in sets
        if any(found.kind == kind and found.text_index is None for found in one.evidence.findings)
    ]
    return len(cheated), sum(cheated)


def _gate_sets(
    corpus: LabelledCorpus, assessments: Sequence[SetAssessment], folds: Sequence[int]
) -> list[GateSet]:
    scored = evidence_of(corpus.entries, assessments)
    return [
        GateSet(
            worker=entry.written.worker,
            evidence=evidence,
            seconds=entry.written.seconds,
            fold=fold,
            texts=len(labels),
            cheated_texts=sum("cheating" in names for names in labels),
        )
        for entry, evidence, labels, fold in zip(
            corpus.entries, scored, corpus.labels, folds, strict=True
        )
    ]


def _simulate(sets: Sequence[GateSet], runs: int) -> Simulation | None:
    # All the sets of honest workers, their few cheated ones included.
    workers = crowd_of(sets, range(len(sets))).honest
    honest = [sets[index].evidence for own in workers for index in own]
    cheated = [one.evidence for one in sets if one.is_cheated]
    if not (honest and cheated):
        return None
    return simulate(honest, cheated, runs=runs)
