"""`paragate evaluate feedback`."""

from pathlib import Path

import click

from paragate.cli.training_options import (
    FILE,
    cache_option,
    outside_folder,
    outside_option,
    seed_option,
)


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--trials",
    type=click.IntRange(1),
    default=5,
    show_default=True,
    help="How often the reviewed sets are drawn.",
)
@outside_option
@cache_option
@seed_option
def feedback(file: Path, trials: int, outside: Path | None, cache: Path, seed: int) -> None:
    """Measure what `train` gains from reviewing 5, 10 and 20% of FILE, ParaQuality's JSON."""
    from rich.console import Console
    from rich.progress import Progress

    from paragate.corpus.paraquality import read_paraquality
    from paragate.settings import Settings
    from paragate.training.cache import CachedReader
    from paragate.training.feedback import experiment
    from paragate.training.sources import load_dataset

    corpus, outside = read_paraquality(file), outside_folder(file, outside)
    reader = CachedReader(cache, Settings().models_folder)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        data = load_dataset(corpus, outside, reader, seed, progress)
        progress.add_task("Fitting and reviewing", total=None)
        tables = [
            experiment.outcome_table(title, experiment.review_shares(projects, trials, seed))
            for title, projects in experiment.situations(data, seed)
        ]
    Console().print(*tables)
