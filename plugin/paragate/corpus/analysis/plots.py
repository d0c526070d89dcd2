"""The bars of each plot, scaled. The templates draw them as SVG, so a report needs no script."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from paragate.checks.overlap import range_of
from paragate.corpus.analysis.profile import Profile

MEANINGS = {
    "garbage": "Input that cannot be understood",
    "frozen_expression": "Opens like “This sentence says…”",
    "irrelevant": "Has nothing to do with the prompt",
    "elaboration": "On the theme, but no restatement",
    "writing_quality": "Spelling and grammar",
    "semantic_similarity": "Means the same",
    "lexical_similarity": "Uses the same words",
    "entailment": "Follows from the prompt",
    "syntactic_similarity": "Is built the same way",
    "paraphrase_quality": "Same meaning, well written, put anew",
}


@dataclass(frozen=True, kw_only=True)
class Bar:
    label: str
    counts: tuple[int, ...]  # stacked, the lowest first
    sizes: tuple[float, ...]  # those of the tallest bar add up to 1


@dataclass(frozen=True, kw_only=True)
class Plots:
    dimensions: dict[str, list[Bar]]
    overlap: list[Bar]
    diversity: list[Bar]
    task_types: list[Bar]
    meanings: dict[str, str]


def plots_of(profile: Profile) -> Plots:
    starts = [f"{tenth / 10:.1f}" for tenth in range(len(profile.ranges))]
    diversity = Counter(range_of(prompt.diversity) for prompt in profile.prompts)
    return Plots(
        dimensions={
            name: _bars([str(point + 1) for point in range(len(spread.counts))], spread.counts)
            for name, spread in profile.dimensions.items()
            if spread
        },
        overlap=_bars(
            starts,
            [one.correct for one in profile.ranges],
            [one.incorrect for one in profile.ranges],
            [one.unjudged for one in profile.ranges],
        ),
        diversity=_bars(starts, [diversity[index] for index in range(len(starts))]),
        task_types=_bars(list(profile.task_types), list(profile.task_types.values())),
        meanings=MEANINGS,
    )


def _bars(labels: Sequence[str], *layers: Sequence[int]) -> list[Bar]:
    stacks = list(zip(*layers, strict=True))
    tallest = max(1, *map(sum, stacks))
    return [
        Bar(label=label, counts=stack, sizes=tuple(count / tallest for count in stack))
        for label, stack in zip(labels, stacks, strict=True)
    ]
