"""Rates pairs. `analyze`, the server and `evaluate` all go through here."""

from collections.abc import Callable, Sequence

from paragate.checks.deep.reading import Pair
from paragate.checks.overlap import Split, overlap_of
from paragate.checks.ratings import Ratings
from paragate.corpus.analysis.dimensions import on_scale, shares_by_words, shares_of
from paragate.corpus.analysis.heads import shipped_heads
from paragate.corpus.analysis.pairs import Mended, Read, ReadPair, is_readable, read_mended
from paragate.corpus.analysis.task_type import task_inputs
from paragate_workers.text import words

Rate = Callable[[Sequence[Pair]], list[Ratings]]


class Analyst:
    """Give it an assessor's `read`, and a pair that was just assessed is not read again."""

    def __init__(self, read: Read) -> None:
        self._read = read
        self._heads = shipped_heads()

    def rate(self, pairs: Sequence[Pair]) -> list[Ratings]:
        return self.rate_mended(pairs, mend(pairs))

    def rate_mended(self, pairs: Sequence[Pair], mended: Sequence[Mended]) -> list[Ratings]:
        rated = {
            (one.mended.source, one.mended.typed): self._rate(one)
            for one in read_mended(mended, self._read)
        }
        return [rated.get(pair) or rate_by_words(*pair) for pair in pairs]

    def _rate(self, pair: ReadPair) -> Ratings:
        return Ratings(
            dimensions=on_scale(shares_of(pair, self._heads)),
            overlap=overlap_of(pair.mended.source, pair.mended.typed),
            task_type=self._heads.task.classify(*task_inputs(pair)),
        )


def mend(pairs: Sequence[Pair]) -> list[Mended]:
    """Those of the pairs that the English models can read."""
    return [Mended.of(*pair) for pair in dict.fromkeys(pairs) if is_readable(*pair)]


def rate_by_words(source: str, text: str, split: Split = words) -> Ratings:
    """For a pair that the English models cannot read."""
    return Ratings(
        dimensions=on_scale(shares_by_words(split(source), split(text))),
        overlap=overlap_of(source, text, split),
        task_type=None,
    )
