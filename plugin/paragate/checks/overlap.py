"""Word overlap, in the eleven Jaccard ranges of Suzuki, Kajiwara and Komachi (2017)."""

from collections.abc import Callable, Set

from paragate_workers.text import words

Split = Callable[[str], list[str]]  # a language's way to find the words of a text

RANGES = (*(f"[{tenth / 10:.1f}, {(tenth + 1) / 10:.1f})" for tenth in range(10)), "1.0")
TRIVIAL = 0.6  # their example of a trivial paraphrase has this overlap


def jaccard(first: Set[str], second: Set[str]) -> float:
    shared = len(first & second)
    return shared / max(1, len(first) + len(second) - shared)


def overlap_of(source: str, text: str, split: Split = words) -> float:
    return round(jaccard(set(split(source)), set(split(text))), 4)


def range_of(overlap: float) -> int:
    """The index in RANGES."""
    return round(overlap * 10_000) // 1_000
