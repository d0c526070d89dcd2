"""Draws as many pairs from each overlap range, so that trivial ones do not swamp a corpus."""

from collections.abc import Sequence
from random import Random

from paragate.checks.overlap import RANGES, range_of

_SPARSE_SHARE = 0.02


def balanced(overlaps: Sequence[float], per_range: int | None = None) -> list[int]:
    """The chosen indexes, in order. The last range, where no word differs, is left out.

    By default a range gives as many as the smallest has, not counting nearly empty ones.
    """
    ranges: list[list[int]] = [[] for _ in RANGES]
    for index, overlap in enumerate(overlaps):
        ranges[range_of(overlap)].append(index)
    sizes = [len(members) for members in ranges[:-1]]
    if per_range is None:
        per_range = min(size for size in sizes if size >= _SPARSE_SHARE * sum(sizes))
    random = Random(0)
    drawn = (random.sample(members, min(per_range, len(members))) for members in ranges[:-1])
    return sorted(index for members in drawn for index in members)
