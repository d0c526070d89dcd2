"""The rows that heads learn from, in each of the kinds of company that a text can come in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

import numpy as np

from paragate.checks.deep.observing import Columns
from paragate.checks.results import SCORES
from paragate.training.examples import OUTSIDE_WEIGHT, Dataset

# The last two patterns are found by comparing with earlier sets.
FROM_CONTEXT = ("history.*", "peers.*", "pattern.reused_template", "pattern.copied_text")
FROM_SIBLINGS = ("siblings.*", "pattern.*", "proof.*sibling*")

_REPEAT_WEIGHT = 0.3  # of a text's second showing, with less company
_LONE_SHARE = 0.4


@dataclass(frozen=True, kw_only=True)
class Lesson:
    columns: Columns
    truths: Columns  # for each of SCORES, and "cheated_set"
    weights: np.ndarray
    from_crowd: np.ndarray

    @classmethod
    def of(cls, data: Dataset, columns: Columns) -> "Lesson":
        truths = dict(zip(SCORES, data.truths.T, strict=True))
        cheated = 2 * np.bincount(data.set_of, truths["cheating"]) > np.bincount(data.set_of)
        return cls(
            columns=columns,
            truths=truths | {"cheated_set": cheated[data.set_of]},
            weights=np.where(data.from_crowd, 1, OUTSIDE_WEIGHT),
            from_crowd=data.from_crowd,
        )

    def only(self, rows: np.ndarray) -> "Lesson":
        return Lesson(
            columns={name: values[rows] for name, values in self.columns.items()},
            truths={name: values[rows] for name, values in self.truths.items()},
            weights=self.weights[rows],
            from_crowd=self.from_crowd[rows],
        )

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

        return Lesson(
            columns=joined(self.columns, repeat.columns),
            truths=joined(self.truths, repeat.truths),
            weights=np.append(self.weights, _REPEAT_WEIGHT * repeat.weights),
            from_crowd=np.append(self.from_crowd, repeat.from_crowd),
        )


def for_target(lesson: Lesson, target: str) -> Lesson:
    if target == "semantic":  # cheating changes the meaning too, but is never labelled so
        return lesson.only(~lesson.truths["cheating"])
    if target in ("cheating", "cheated_set"):
        # Outside texts show what is honest in other domains, but not how often a crowd cheats.
        weights = lesson.weights * np.where(lesson.from_crowd, 1, OUTSIDE_WEIGHT)
        return replace(lesson, weights=weights).only(tells_intent(lesson.truths, lesson.from_crowd))
    return lesson


def tells_intent(truths: Columns, from_crowd: np.ndarray) -> np.ndarray:
    """Only a crowd's labels say whether a change of meaning or a reply was made in bad faith."""
    rows: np.ndarray = from_crowd | ~(truths["semantic"] | truths["answering"])
    return rows


def alone(lesson: Lesson) -> Lesson:
    return lesson.without(FROM_SIBLINGS + FROM_CONTEXT)


def in_company(lesson: Lesson, seed: int) -> Lesson:
    """Each crowd text comes again, with either its siblings or its context taken away."""
    crowd = lesson.only(lesson.from_crowd)
    lone = np.random.default_rng(seed).random(len(crowd.weights)) < _LONE_SHARE
    return lesson.then_again(crowd.blanked(FROM_SIBLINGS, lone).blanked(FROM_CONTEXT, ~lone))


def on_sets(lesson: Lesson) -> Lesson:
    """Without context, which the reputation adds. Each crowd text comes again as a set of one."""
    lesson = lesson.without(FROM_CONTEXT)
    crowd = lesson.only(lesson.from_crowd)
    lone = crowd.blanked(FROM_SIBLINGS, crowd.from_crowd)
    truths = lone.truths | {"cheated_set": lone.truths["cheating"]}
    return lesson.then_again(replace(lone, truths=truths))
