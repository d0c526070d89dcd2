"""Long work in short steps, so that whoever drives it can do other work in between."""

from collections.abc import Generator, Iterator, Sequence
from typing import TypeVar

from paragate.checks.deep.reading import Pair
from paragate_workers.work import WrittenSet

Result = TypeVar("Result")
Steps = Generator[None, None, Result]  # it yields between steps, and returns its result

_CHUNK_BYTES = 16_000  # about 200 short pairs
_STEP_BYTES = 1_500  # a few tenths of a second in the encoders
_LEAST_PAIR_BYTES = 60


def finished(work: Steps[Result]) -> Result:
    """For a caller that has nothing else to do."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: Result = end.value
            return result


def chunks(sets: Sequence[WrittenSet]) -> Iterator[Sequence[WrittenSet]]:
    """Runs of sets that are scored together. A run's readings fit in an assessor's cache."""
    start = size = 0
    for end, written in enumerate(sets, 1):
        size += sum(map(_size, pairs_of(written)))
        if size >= _CHUNK_BYTES or end == len(sets):
            yield sets[start:end]
            start, size = end, 0


def short_runs(pairs: Sequence[Pair]) -> Iterator[list[Pair]]:
    """What the encoders read in a step. Pairs of like length go together, which is faster."""
    run: list[Pair] = []
    size = 0
    for pair in sorted(pairs, key=_size):
        if run and size + _size(pair) > _STEP_BYTES:
            yield run
            run, size = [], 0
        run.append(pair)
        size += _size(pair)
    if run:
        yield run


def pairs_of(written: WrittenSet) -> list[Pair]:
    return [(written.prompt.text, text) for text in written.texts]


def _size(pair: Pair) -> int:
    # A Japanese character is about a token, as three or four English ones are. So are its bytes.
    return max(_LEAST_PAIR_BYTES, len("".join(pair).encode(errors="replace")))
