"""A corpus in figures: what the report, the dashboard and the terminal all show. No model runs."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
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
    pairs: int  # those that have this rating
    mean: float
    yes_share: float
    counts: list[int]  # of the ratings that round to 1, 2, … 6


@dataclass(frozen=True, kw_only=True)
class OverlapRange:
    name: str
    correct: int
    incorrect: int
    unjudged: int


@dataclass(frozen=True, kw_only=True)
class Difficulty:
    accuracy: float  # of the best single cut on overlap: the lower, the harder the corpus
    majority: float  # of always giving the commoner answer


@dataclass(frozen=True, kw_only=True)
class PromptProfile:
    """Of its paraphrases in which no fault was found: garbage is diverse too."""

    source: str
    paraphrases: int
    distinct: int
    overlap: float
    diversity: float  # 1 minus the mean overlap between two of them


@dataclass(frozen=True, kw_only=True)
class Profile:
    pairs: int
    judged: int  # the pairs whose prompt the models can read
    correct: int  # of those
    faultless: int  # the correct pairs, and the unjudged ones that break no plain rule
    sources: int
    dimensions: dict[str, Spread | None]
    ranges: list[OverlapRange]
    trivial_share: float | None  # of the faultless pairs
    difficulty: Difficulty | None  # on the judged pairs
    task_types: dict[str, int]
    diversity: float | None
    prompts: list[PromptProfile]  # those with two faultless paraphrases, the least diverse first

    @property
    def unjudged(self) -> int:
        return self.pairs - self.judged


def profile_of(
    pairs: Sequence[RatedPair], split: Split = words, unjudged: Set[str] = frozenset()
) -> Profile:
    """`unjudged` holds the prompts whose pairs are called neither correct nor incorrect."""
    faultless = [pair for pair in pairs if pair.is_correct]
    judged = [pair for pair in pairs if pair.source not in unjudged]
    ranges = Counter(
        (range_of(pair.ratings.overlap), None if pair.source in unjudged else pair.is_correct)
        for pair in pairs
    )
    tasks = Counter(pair.ratings.task_type for pair in pairs)
    prompts = _prompts(faultless, split)
    return Profile(
        pairs=len(pairs),
        judged=len(judged),
        correct=sum(pair.is_correct for pair in judged),
        faultless=len(faultless),
        sources=len({pair.source for pair in pairs}),
        dimensions={
            name: _spread([pair.ratings.dimensions[name] for pair in pairs]) for name in DIMENSIONS
        },
        ranges=[
            OverlapRange(
                name=name,
                correct=ranges[index, True],
                incorrect=ranges[index, False],
                unjudged=ranges[index, None],
            )
            for index, name in enumerate(RANGES)
        ],
        trivial_share=_mean([pair.ratings.overlap >= TRIVIAL for pair in faultless]),
        difficulty=difficulty_of(
            [pair.ratings.overlap for pair in judged], [pair.is_correct for pair in judged]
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
        pairs=len(known),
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
