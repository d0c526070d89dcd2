"""A corpus in figures: what the report, the dashboard and the terminal all show. No model runs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import ceil
from statistics import fmean

import numpy as np

from paragate.checks.overlap import RANGES, TRIVIAL, Split, jaccard, range_of
from paragate.checks.ratings import DIMENSIONS, HIGHEST, MIDDLE, TASK_TYPES, RatedPair
from paragate_workers.text import normalise, words

_TEXTS_COMPARED = 30  # of one prompt, which keeps the work linear


@dataclass(frozen=True, kw_only=True)
class Spread:
    mean: float
    yes_share: float
    counts: list[int]  # of the ratings that round to 1, 2, … 6


@dataclass(frozen=True, kw_only=True)
class OverlapRange:
    name: str
    correct: int
    incorrect: int


@dataclass(frozen=True, kw_only=True)
class Difficulty:
    accuracy: float  # of the best single cut on overlap: the lower, the harder the corpus
    majority: float  # of always giving the commoner answer


@dataclass(frozen=True, kw_only=True)
class PromptProfile:
    """Of its correct paraphrases: garbage is diverse too."""

    source: str
    paraphrases: int
    distinct: int
    overlap: float
    diversity: float  # 1 minus the mean overlap between two of them


@dataclass(frozen=True, kw_only=True)
class Profile:
    pairs: int
    correct: int
    sources: int
    dimensions: dict[str, Spread | None]
    ranges: list[OverlapRange]
    trivial_share: float | None  # of the correct pairs
    difficulty: Difficulty | None
    task_types: dict[str, int]
    diversity: float | None
    prompts: list[PromptProfile]  # those with two correct paraphrases, the least diverse first


def profile_of(pairs: Sequence[RatedPair], split: Split = words) -> Profile:
    correct = [pair for pair in pairs if pair.is_correct]
    ranges = Counter((range_of(pair.ratings.overlap), pair.is_correct) for pair in pairs)
    tasks = Counter(pair.ratings.task_type for pair in pairs)
    prompts = _prompts(correct, split)
    return Profile(
        pairs=len(pairs),
        correct=len(correct),
        sources=len({pair.source for pair in pairs}),
        dimensions={
            name: _spread([pair.ratings.dimensions[name] for pair in pairs]) for name in DIMENSIONS
        },
        ranges=[
            OverlapRange(name=name, correct=ranges[index, True], incorrect=ranges[index, False])
            for index, name in enumerate(RANGES)
        ],
        trivial_share=_mean([pair.ratings.overlap >= TRIVIAL for pair in correct]),
        difficulty=difficulty_of(
            [pair.ratings.overlap for pair in pairs], [pair.is_correct for pair in pairs]
        ),
        task_types={name: tasks[name] for name in TASK_TYPES},
        diversity=_mean([prompt.diversity for prompt in prompts]),
        prompts=prompts,
    )


def difficulty_of(overlaps: Sequence[float], truths: Sequence[bool]) -> Difficulty | None:
    """None unless there are both paraphrases and others to tell apart."""
    if len(set(truths)) < 2:
        return None
    levels = np.unique(overlaps, return_inverse=True)[1]
    # Raising the cut past a level gains its false pairs and loses its true ones.
    gains = np.bincount(levels, weights=np.where(truths, -1, 1))
    accuracies = (sum(truths) + gains.cumsum()) / len(truths)
    return Difficulty(
        accuracy=float(max(accuracies.max(), 1 - accuracies.min())),
        majority=max(fmean(truths), 1 - fmean(truths)),
    )


def _spread(ratings: Sequence[float | None]) -> Spread | None:
    if not (known := [rating for rating in ratings if rating is not None]):
        return None
    counts = Counter(int(rating + 0.5) for rating in known)
    return Spread(
        mean=fmean(known),
        yes_share=fmean(rating >= MIDDLE for rating in known),
        counts=[counts[point] for point in range(1, int(HIGHEST) + 1)],
    )


def _prompts(pairs: Sequence[RatedPair], split: Split) -> list[PromptProfile]:
    by_source = defaultdict(list)
    for pair in pairs:
        by_source[pair.source].append(pair)
    profiles = [_prompt(source, own, split) for source, own in by_source.items() if len(own) > 1]
    return sorted(profiles, key=lambda profile: profile.diversity)


def _prompt(source: str, pairs: Sequence[RatedPair], split: Split) -> PromptProfile:
    compared = [set(split(pair.text)) for pair in pairs[:: ceil(len(pairs) / _TEXTS_COMPARED)]]
    return PromptProfile(
        source=source,
        paraphrases=len(pairs),
        distinct=len({normalise(pair.text) for pair in pairs}),
        overlap=fmean(pair.ratings.overlap for pair in pairs),
        diversity=1 - fmean(jaccard(*two) for two in combinations(compared, 2)),
    )


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
