"""The `paragate evaluate` commands for the corpus analysis, and the one that fits its heads."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paragate.cli.training_options import FOLDER, cache_option, seed_option
from paragate.errors import InvalidInputError

if TYPE_CHECKING:
    from paragate.corpus.analysis.pairs import ReadPair
    from paragate.training.analysis.figures import Row
    from paragate.training.analysis.fit import ReadAll

_folder = click.argument("folder", type=FOLDER)
_PAIRS_A_STEP = 128


@click.command()
@_folder
@cache_option
def dimensions(folder: Path, cache: Path) -> None:
    """Measure the dimensions of `analyze` on the rated data sets in FOLDER."""
    from paragate.corpus.analysis.heads import Heads
    from paragate.training.analysis import dimension_figures as figures

    read = _reading(cache)
    bench = figures.Bench(folder=folder, read=read, heads=Heads.load())
    _print("Against people's ratings", figures.STAND_IN_HEADINGS, bench.stand_ins())
    _print("Close STS-B pairs, changed", figures.ROBUSTNESS_HEADINGS, bench.robustness())


@click.command()
@_folder
@cache_option
def overlap(folder: Path, cache: Path) -> None:
    """Measure the difficulty of the corpora in FOLDER, and the mining of hard negatives."""
    from paragate.training.analysis import overlap_figures as figures

    read = _reading(cache)
    _print("Accuracy of word overlap", figures.DIFFICULTY_HEADINGS, figures.difficulties(folder))
    _print("Hard negatives", figures.MINING_HEADINGS, figures.mining(folder, read))


@click.command("task-types")
@_folder
@cache_option
def task_types(folder: Path, cache: Path) -> None:
    """Measure the task types of `analyze`, and the paper's baseline, on FOLDER/tasks."""
    from paragate.corpus.analysis.heads import Heads
    from paragate.training.analysis import task_figures as figures

    read = _reading(cache)
    bench = figures.TaskBench(folder, read)
    _print("F1, split by source", figures.SPLIT_HEADINGS, bench.on_split(Heads.load().task))
    _print("Accuracy on an unseen data set", figures.HELD_OUT_HEADINGS, bench.held_out())


@click.command()
@_folder
@click.option("--pairs", type=click.IntRange(1), default=10_000, show_default=True)
@click.option("--without-models", is_flag=True, help="Only the steps that see the whole corpus.")
def scaling(folder: Path, pairs: int, without_models: bool) -> None:
    """Time `analyze` on a corpus made from FOLDER's CLINC150, and on ten times as much."""
    from paragate.training.analysis import scaling as figures

    rows = figures.scaling(folder, (pairs, 10 * pairs), with_models=not without_models)
    _print("After start-up", figures.HEADINGS, rows)


@click.command()
@_folder
@click.option("--output", required=True, type=click.Path(path_type=Path), help="A .npz file.")
@cache_option
@seed_option
def analysis(folder: Path, output: Path, cache: Path, seed: int) -> None:
    """Fit the heads of `analyze` to the public data sets in FOLDER."""
    if output.suffix != ".npz" or output.is_dir() or not output.parent.is_dir():
        raise InvalidInputError(f"Cannot write {output}: name a .npz file in a folder that exists.")

    from paragate.training.analysis.fit import fit_heads

    read = _reading(cache)
    fit_heads(folder, read, seed).save(output)
    click.echo(f"Wrote {output}.")


MEASUREMENTS = (dimensions, overlap, task_types, scaling)


def _reading(cache: Path) -> "ReadAll":
    from paragate.cli.progress import progress_bar
    from paragate.corpus.analysis.pairs import read_pairs
    from paragate.settings import Settings
    from paragate.training.cache import CachedReader

    reader = CachedReader(cache, Settings().models_folder)

    def read(name: str, pairs: Sequence[tuple[str, str]]) -> list["ReadPair"]:
        done: list[ReadPair] = []
        with progress_bar(name, len(pairs)) as advance:
            for start in range(0, len(pairs), _PAIRS_A_STEP):
                done += read_pairs(pairs[start : start + _PAIRS_A_STEP], reader.read)
                advance(len(done) - start)
        return done

    return read


def _print(title: str, headings: Sequence[str], rows: Iterable["Row"]) -> None:
    from rich.console import Console

    from paragate.training.analysis.figures import table_of

    Console().print(table_of(title, headings, rows))
