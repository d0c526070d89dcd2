"""All that a pattern says of itself: how to find it, what it counts for, and how to warn of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from paragate_workers.filters import Label
from paragate_workers.patterns.case import Case
from paragate_workers.work import Finding

# What a set that the pattern covers counts for.
#   noted:   nothing by itself; the model's score stands
#   holds:   very likely cheated, but only a person may reject it
#   blatant: as likely, and a project may reject it automatically
#   certain: as sure as anything gets
Severity = Literal["noted", "holds", "blatant", "certain"]


class Habit(NamedTuple):
    """So many sets, within a run of the worker's sets that is at most so long."""

    sets: int
    within: int


# No honest worker in two real crowds comes to this. Patterns with the same habit add up to it.
USUAL_WAY = Habit(sets=4, within=5)


class Advice(NamedTuple):
    """A live hint. Like the instructions, it says what to do and accuses nobody."""

    kind: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Pattern:
    kind: str
    find: Callable[[Case], Iterable[Finding]]
    severity: Severity
    rule: str  # its line in the instructions; patterns may share one
    advice: Advice
    # For what honest writers also do now and then. Short of the habit, the pattern is only noted.
    habit: Habit | None = None
    # A habit that is enough where the findings all name the same other account.
    habit_of_pair: Habit | None = None
    # Whether earlier sets could make `find` report this one. A draft's may not be known yet.
    could_show: Callable[[Case], bool] = lambda case: False
    left_out_as: Label | None = None  # the label that keeps its texts out of the export
    any_language: bool = False  # otherwise only English is searched for it
    mechanical: bool = True  # no prompt is so hard that it excuses this
    is_gibberish: bool = False  # platforms have a reason of their own for that
