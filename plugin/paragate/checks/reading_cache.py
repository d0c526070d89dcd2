"""Recent readings of pairs. A draft comes again with each change to a sibling, and when sent."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from cachetools import LRUCache

from paragate.checks.deep.reading import Pair
from paragate.checks.steps import Steps, short_runs

Value = TypeVar("Value")


class ReadingCache(Generic[Value]):
    def __init__(
        self, read: Callable[[Sequence[Pair]], Mapping[Pair, Value]], kept: LRUCache[Pair, Value]
    ) -> None:
        self._read = read
        self._kept = kept

    def read(self, pairs: Sequence[Pair]) -> dict[Pair, Value]:
        known, missing = self._look_up(pairs)
        if missing:
            self._kept.update(fresh := self._read(missing))
            known.update(fresh)
        return known

    def read_ahead(self, pairs: Sequence[Pair]) -> Steps[None]:
        """After its last step, `read` finds all of these at hand, as far as they fit."""
        held, missing = self._look_up(pairs)
        for number, run in enumerate(short_runs(missing)):
            if number:
                yield
            held |= self.read(run)
        if missing:  # between the steps, other work may have pushed some out
            self._kept.update(held)

    def _look_up(self, pairs: Sequence[Pair]) -> tuple[dict[Pair, Value], list[Pair]]:
        known = {pair: self._kept[pair] for pair in pairs if pair in self._kept}
        return known, [pair for pair in dict.fromkeys(pairs) if pair not in known]
