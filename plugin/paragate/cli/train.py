"""`paragate train`."""

from typing import TYPE_CHECKING

import click

from paragate.cli.database_option import database_option, run_on_database
from paragate.cli.evaluate_analysis import analysis
from paragate.cli.train_shipped import shipped

if TYPE_CHECKING:
    from paragate.services.core.backend import Backend

_ACTOR = "command line"
_FROM_NOW = "The server assesses new work with it from now on. Earlier work is left as it is."


@click.group(invoke_without_command=True)
@database_option
@click.option("--list", "listing", is_flag=True, help="Show the versions, and train nothing.")
@click.option(
    "--use",
    metavar="VERSION",
    type=click.IntRange(0, 2**31 - 1),
    help="Roll back or forward to this version; 0 is the shipped model.",
)
@click.pass_context
def train(context: click.Context, database: str | None, listing: bool, use: int | None) -> None:
    """Learn from reviewers' labels, and install the new model if it is better."""
    if context.invoked_subcommand:
        return
    if use is not None:
        run_on_database(database, lambda backend: _use(backend, use))
    if listing:
        run_on_database(database, _list)
    elif use is None:
        run_on_database(database, _train)


train.add_command(shipped)
train.add_command(analysis)


async def _train(backend: "Backend") -> None:
    from rich.console import Console

    from paragate.cli.progress import progress_bar
    from paragate.services.review.reviewed_sets import read_reviews
    from paragate.training.feedback.from_database import train_on_reviews
    from paragate.training.feedback.tables import comparison_table

    reviews = await read_reviews(backend)
    with progress_bar("Reading", len(reviews.sets)) as advance:
        done = await train_on_reviews(backend, reviews, actor=_ACTOR, on_progress=advance)
    Console().print(comparison_table(done))
    if done.new_version:
        click.echo(f"Installed version {done.new_version}. {_FROM_NOW}")
        click.echo(f"To roll back: paragate train --use {done.old_version}")
    else:
        click.echo(f"The new model is not clearly better, so version {done.old_version} stays.")


async def _use(backend: "Backend", number: int) -> None:
    from paragate.checks.deep.model import Model
    from paragate.services.assessment.model_versions import use_version

    await use_version(backend, number, base=Model.load().version, actor=_ACTOR)
    click.echo(f"Version {number} is in use. {_FROM_NOW}")


async def _list(backend: "Backend") -> None:
    from rich.console import Console

    from paragate.checks.deep.model import Model
    from paragate.services.assessment.model_versions import all_versions
    from paragate.training.feedback.tables import versions_table

    Console().print(versions_table(await all_versions(backend), Model.load().version))
