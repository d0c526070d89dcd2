"""Gathers the named data and has the encoders read it."""

from collections.abc import Sequence
from pathlib import Path

from rich.progress import Progress

from paragate.checks.deep.reading import Pair, Reading
from paragate.corpus.paraquality import LabelledCorpus
from paragate.errors import InvalidInputError
from paragate.training.cache import CachedReader
from paragate.training.examples import Dataset, crowd_examples, pairs_of
from paragate.training.outside.examples import outside_examples

_FEWEST_PROMPTS = 3


def load_dataset(
    corpus: LabelledCorpus,
    outside: Path | None,
    reader: CachedReader,
    seed: int,
    progress: Progress,
) -> Dataset:
    """The crowd's sets in time order, then the outside ones."""
    examples = crowd_examples(corpus)
    if len({prompt for prompt, _ in pairs_of(examples)}) < _FEWEST_PROMPTS:
        raise InvalidInputError(f"Training needs at least {_FEWEST_PROMPTS} English prompts.")
    if outside:
        examples += outside_examples(outside, seed)
    return Dataset.of(examples, read_all(pairs_of(examples), reader, progress))


def read_all(
    pairs: Sequence[Pair], reader: CachedReader, progress: Progress
) -> dict[Pair, Reading]:
    task = progress.add_task("Encoding", total=len(pairs))
    return reader.read(pairs, lambda done: progress.advance(task, done))
