"""Which patterns count against each of a worker's sets, given their other sets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from paragate_workers.patterns import PATTERNS
from paragate_workers.patterns.pattern import Habit
from paragate_workers.work import Finding


def kinds_that_count(record: Sequence[Sequence[Finding]]) -> list[set[str]]:
    """`record` has the patterns that cover each set, oldest first. A habit counts in full."""
    counted: list[set[str]] = [set() for _ in record]
    # Taking turns with several tricks is no better than keeping to one, so kinds add up.
    signs: defaultdict[tuple[Habit, str | None], defaultdict[int, set[str]]] = defaultdict(
        lambda: defaultdict(set)
    )
    for place, findings in enumerate(record):
        for finding in findings:
            pattern = PATTERNS[finding.kind]
            (signs[pattern.habit, None][place] if pattern.habit else counted[place]).add(
                pattern.kind
            )
            if pattern.habit_of_pair and finding.other_account:
                signs[pattern.habit_of_pair, finding.other_account][place].add(pattern.kind)
    for (habit, _), kinds in signs.items():
        for place in _in_habit(list(kinds), habit):
            counted[place] |= kinds[place]
    return counted


def _in_habit(places: Sequence[int], habit: Habit) -> Iterator[int]:
    for first in range(len(places) - habit.sets + 1):
        run = places[first : first + habit.sets]
        if run[-1] - run[0] < habit.within:
            yield from run
