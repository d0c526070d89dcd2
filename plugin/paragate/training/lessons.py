"""The rows that heads learn from, in each of the kinds of company that a text can come in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

import numpy as np

from paragate.checks.deep.observing import Columns
from paragate.training.examples import OUTSIDE_WEIGHT, Dataset

# The last two patterns are found by comparing with earlier sets.
FROM_CONTEXT = ("history.*", "peers.*", "pattern.reused_template", "pattern.copied_text")
FROM_SIBLINGS = ("siblings.*", "pattern.*", "proof.*sibling*")

_REPEAT_WEIGHT = 0.3  # of a text's second showing, with less company
_LONE_SHARE = 0.4


@dataclass(frozen=True, kw_only=True)
class Lesson:
    columns: Columns
    truths: Columns  # for each of TARGETS, and "cheated_set"
    weights: Columns  # the same; zero where a row has no label
    from_crowd: np.ndarray

    @classmethod
    def of(cls, data: Dataset, columns: Columns) -> "Lesson":
        cheated = 2 * np.bincount(data.set_of, data.truths["cheating"]) > np.bincount(data.set_of)
        usual = np.where(data.from_crowd, 1, OUTSIDE_WEIGHT)
        weights = {name: usual * labelled for name, labelled in data.is_labelled.items()}
        # Outside texts show what is honest in other domains, but not how often a crowd cheats.
        weights["cheating"] *= usual
        for name in ("incorrect", "cheating"):
            weights[name] *= data.by_row([not example.probes_only for example in data.examples])
        return cls(
            columns=columns,
            truths=data.truths | {"cheated_set": cheated[data.set_of]},
            weights=weights | {"cheated_set": weights["cheating"]},
            from_crowd=data.from_crowd,
        )

    def only(self, rows: np.ndarray) -> "Lesson":
        return Lesson(
            columns={name: values[rows] for name, values in self.columns.items()},
            truths={name: values[rows] for name, values in self.truths.items()},
            weights={name: values[rows] for name, values in self.weights.items()},
            from_crowd=self.from_crowd[rows],
        )

    def labelled(self, target: str) -> "Lesson":
        return self.only(self.weights[target] > 0)

    def names(self, patterns: Sequence[str]) -> list[str]:
        return [name for name in self.columns if any(fnmatchcase(name, one) for one in patterns)]

    def without(self, patterns: Sequence[str]) -> "Lesson":
        gone = set(self.names(patterns))
        kept = {name: values for name, values in self.columns.items() if name not in gone}
        return replace(self, columns=kept)

    def blanked(self, patterns: Sequence[str], rows: np.ndarray) -> "Lesson":
        """As if these rows lacked that company."""
        blanks = {name: self.columns[name] * ~rows for name in self.names(patterns)}
        return replace(self, columns=self.columns | blanks)

    def then_again(self, repeat: "Lesson") -> "Lesson":
        def joined(first: Columns, second: Columns) -> Columns:
            return {name: np.append(first[name], second[name]) for name in first}

        lighter = {name: _REPEAT_WEIGHT * values for name, values in repeat.weights.items()}
        return Lesson(
            columns=joined(self.columns, repeat.columns),
            truths=joined(self.truths, repeat.truths),
            weights=joined(self.weights, lighter),
            from_crowd=np.append(self.from_crowd, repeat.from_crowd),
        )


def alone(lesson: Lesson) -> Lesson:
    return lesson.without(FROM_SIBLINGS + FROM_CONTEXT)


def in_company(lesson: Lesson, seed: int) -> Lesson:
    """Each crowd text comes again, with either its siblings or its context taken away."""
    crowd = lesson.only(lesson.from_crowd)
    lone = np.random.default_rng(seed).random(len(crowd.from_crowd)) < _LONE_SHARE
    return lesson.then_again(crowd.blanked(FROM_SIBLINGS, lone).blanked(FROM_CONTEXT, ~lone))


def on_sets(lesson: Lesson) -> Lesson:
    """Without context, which the reputation adds. Each crowd text comes again as a set of one."""
    lesson = lesson.without(FROM_CONTEXT)
    crowd = lesson.only(lesson.from_crowd)
    lone = crowd.blanked(FROM_SIBLINGS, crowd.from_crowd)
    truths = lone.truths | {"cheated_set": lone.truths["cheating"]}
    return lesson.then_again(replace(lone, truths=truths))
