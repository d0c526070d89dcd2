"""The --accept option."""

from typing import TYPE_CHECKING, get_args

import click

from paragate_workers.work import Accept

if TYPE_CHECKING:
    from paragate.checks.intents.vectors import Vectors

accept_option = click.option(
    "--accept",
    type=click.Choice(get_args(Accept)),
    default="meaning",
    show_default=True,
    help="meaning: a text must say the same as its source. intent: it must ask for the same thing.",
)


def vectors_for(accept: Accept) -> "Vectors | None":
    from paragate.checks.intents.vectors import Vectors
    from paragate.settings import Settings

    return Vectors(Settings().models_folder) if accept == "intent" else None
