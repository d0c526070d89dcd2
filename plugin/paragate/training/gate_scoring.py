"""Scores any rule for holding sets against the labels."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from paragate_workers.evidence import Evidence
from paragate_workers.replay import ReplayedSubmission


@dataclass(frozen=True, kw_only=True)
class GateSet:
    """One labelled set, replayed as a submission of its own."""

    worker: str | None
    evidence: Evidence
    seconds: float | None
    fold: int
    texts: int
    cheated_texts: int

    @property
    def submission(self) -> ReplayedSubmission:
        return ReplayedSubmission(worker=self.worker, evidence=(self.evidence,))

    @property
    def is_cheated(self) -> bool:
        return 2 * self.cheated_texts > self.texts

    @property
    def is_clean(self) -> bool:
        return self.cheated_texts == 0


@dataclass(frozen=True, kw_only=True)
class Crowd:
    """For each worker of the two kinds, the indexes of their sets in time order."""

    cheaters: list[list[int]]
    honest: list[list[int]]


@dataclass(frozen=True, kw_only=True)
class Tally:
    cheaters_stopped: int
    cheated_sets_held: int
    honest_workers_held: int
    clean_sets_held: int


def sets_by_worker(sets: Sequence[GateSet], among: Iterable[int]) -> list[list[int]]:
    grouped: defaultdict[str | int, list[int]] = defaultdict(list)
    for index in sorted(among, key=lambda index: sets[index].evidence.at):
        grouped[sets[index].worker or index].append(index)
    return list(grouped.values())


def crowd_of(sets: Sequence[GateSet], among: Iterable[int]) -> Crowd:
    """Sort the workers by the labels of the sets `among`, and of no others."""
    crowd = Crowd(cheaters=[], honest=[])
    for own in sets_by_worker(sets, among):
        cheated = sum(sets[index].cheated_texts for index in own)
        texts = sum(sets[index].texts for index in own)
        if 10 * cheated <= texts:
            crowd.honest.append(own)
        elif 2 * cheated >= texts:
            crowd.cheaters.append(own)
    return crowd


def tally(sets: Sequence[GateSet], held: Sequence[bool]) -> Tally:
    crowd = crowd_of(sets, range(len(sets)))
    stopped = [one for one, is_held in zip(sets, held, strict=True) if is_held]
    return Tally(
        cheaters_stopped=sum(any(held[index] for index in own) for own in crowd.cheaters),
        cheated_sets_held=sum(one.is_cheated for one in stopped),
        honest_workers_held=sum(any(held[index] for index in own) for own in crowd.honest),
        clean_sets_held=sum(one.is_clean for one in stopped),
    )


def sets_to_stop(sets: Sequence[GateSet], held: Sequence[bool]) -> list[int]:
    """For each cheater who is stopped, which of their sets was the first to be held, from 1."""
    return sorted(
        [held[index] for index in own].index(True) + 1
        for own in crowd_of(sets, range(len(sets))).cheaters
        if any(held[index] for index in own)
    )
