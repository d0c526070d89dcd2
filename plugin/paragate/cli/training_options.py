"""The options that `evaluate` and `train` share."""

from pathlib import Path

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

cache_option = click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: Path.home() / ".cache" / "paragate",
    show_default="~/.cache/paragate",
    help="Where the encoders' outputs are kept between runs.",
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True
)
outside_option = click.option(
    "--outside",
    type=FOLDER,
    help="The folder of other data sets to learn from, laid out as in docs/detector.md.  "
    "[default: the folder above FILE's, if they are there]",
)


def outside_folder(file: Path, named: Path | None) -> Path | None:
    from paragate.training.outside.tables import TRAINED_ON

    beside = file.resolve().parent.parent
    folder = named or (beside if all((beside / name).is_file() for name in TRAINED_ON) else None)
    if folder:
        click.echo(f"Also learning from {', '.join(TRAINED_ON)} in {folder}.", err=True)
    else:
        click.echo("Learning from FILE alone; the shipped model also had --outside.", err=True)
    return folder
