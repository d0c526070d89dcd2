"""`paragate import`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from paragate.cli.database_option import (
    database_option,
    project_id_for,
    project_option,
    run_on_database,
)
from paragate.cli.file_options import file_options
from paragate.corpus.options import ReadOptions

if TYPE_CHECKING:
    from paragate.services.core.backend import Backend
    from paragate.services.intake.importing import ImportReport


@click.command("import")
@file_options
@project_option
@database_option
@click.option(
    "--already-paid",
    is_flag=True,
    help="All work that the file does not reject has been paid, so deliver no payment for it.",
)
def import_(
    file: Path, options: ReadOptions, project: str, database: str | None, already_paid: bool
) -> None:
    """Add a platform's results file to a project. Importing it again changes nothing.

    FILE has the columns worker, source and paraphrase, or a platform's own, and may have
    submission, status and paragate_receipt. One with no texts confirms who submitted.
    """
    from paragate.corpus.decoding import read_bytes
    from paragate.corpus.results import first_pair, read_results
    from paragate.platforms.results_file import ResultsFile
    from paragate.services.intake.importing import import_results

    rows = read_results(read_bytes(file), str(file), options, already_paid=already_paid)

    async def run(backend: "Backend") -> "ImportReport":
        project_id = await project_id_for(backend, project)
        return await import_results(backend, project_id, ResultsFile(rows), "command line")

    for sentence in run_on_database(database, run).sentences():
        click.echo(sentence)
    click.echo(first_pair(rows))
