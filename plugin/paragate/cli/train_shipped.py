"""`paragate train shipped`: fit the assessment model."""

from pathlib import Path

import click

from paragate.cli.training_options import (
    FILE,
    cache_option,
    outside_folder,
    outside_option,
    seed_option,
)
from paragate.errors import InvalidInputError


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--output",
    required=True,
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="The model file to write; its name ends in .npz.",
)
@outside_option
@cache_option
@seed_option
def shipped(file: Path, output: Path, outside: Path | None, cache: Path, seed: int) -> None:
    """Fit the assessment model to FILE, a labelled corpus in ParaQuality's format."""
    if output.suffix != ".npz" or not output.parent.is_dir():
        raise InvalidInputError(f"Cannot write {output}: name a .npz file in a folder that exists.")

    import numpy as np
    from rich.console import Console
    from rich.progress import Progress

    from paragate.corpus.paraquality import read_paraquality
    from paragate.settings import Settings
    from paragate.training.cache import CachedReader
    from paragate.training.fitting import fit
    from paragate.training.sources import load_dataset

    corpus, outside = read_paraquality(file), outside_folder(file, outside)
    reader = CachedReader(cache, Settings().models_folder)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        data = load_dataset(corpus, outside, reader, seed, progress)
        progress.add_task("Fitting", total=None)
        model = fit(data, np.ones(len(data.set_of), bool), seed).model
    model.save(output)
    click.echo(f"Wrote model {model.version}, from {len(data.set_of):,} paraphrases, to {output}.")
