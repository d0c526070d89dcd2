"""`paragate export`."""

import io
import sys
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from paragate.cli.database_option import (
    database_option,
    project_id_for,
    project_option,
    run_on_database,
)

if TYPE_CHECKING:
    from paragate.services.core.backend import Backend
    from paragate.services.export.rating_filter import LeftOut
    from paragate.store.exported import ExportRow

_NOTHING_ACCEPTED = (
    "Accepted means paid and judged correct, which the jobs of `paragate serve` decide."
    " --all writes the rest too."
)
_LEFT_OUT = {
    "unwanted": "outside the filters",
    "unrated": "with no such rating: machine-made, not yet assessed, or in another language",
}


@click.command()
@project_option
@database_option
@click.option(
    "--output",
    metavar="OUT",
    type=click.Path(path_type=Path),
    help="A .csv, .jsonl or .yml (Rasa) file.  [default: standard output]",
)
@click.option(
    "--format",
    type=click.Choice(["csv", "jsonl", "rasa"]),
    help="[default: by the name of OUT, else csv]",
)
@click.option("--all", "everything", is_flag=True, help="Every paraphrase, with its labels.")
@click.option("--keep-duplicates", is_flag=True, help="Also those that repeat an earlier one.")
@click.option("--without-pasted", is_flag=True, help="Leave out sets that were mostly pasted.")
@click.option(
    "--rated",
    multiple=True,
    metavar="CONDITIONS",
    help='As "paraphrase_quality>=4". With several, all must hold.',
)
@click.option("--min-overlap", default=0.0, help="The least word overlap with the prompt, 0 to 1.")
@click.option("--max-overlap", default=1.0, help="The most.")
@click.option("--task-type", default="", metavar="NAME", help="Only pairs of this task type.")
@click.option("--balanced", is_flag=True, help="As many from each range of word overlap.")
@click.option("--per-range", type=int, help="How many. Implies --balanced.")
def export(
    project: str,
    database: str | None,
    output: Path | None,
    format: str | None,
    everything: bool,
    rated: tuple[str, ...],
    **filters: Any,
) -> None:
    """Write a project's accepted paraphrases: those paid and judged correct."""
    from paragate.corpus.export_formats import FORMATS
    from paragate.corpus.records import check_output
    from paragate.services.export.exporting import ExportQuery, check_export, export_pages

    if output:
        named = {end: name for name, one in FORMATS.items() for end in one.suffixes}
        suffixes = FORMATS[format].suffixes if format else list(named)
        check_output(output, source=Path(), suffixes=suffixes)
        format = named[output.suffix.lower()]
    query = ExportQuery.model_validate(
        {"format": format or "csv", "include": "all" if everything else "accepted"}
        | {"rated": ",".join(rated), **filters}
    )
    written = 0
    left_out: Counter[LeftOut] = Counter()

    async def pages(backend: "Backend", project_id: str) -> AsyncIterator[list["ExportRow"]]:
        nonlocal written
        async for page in export_pages(backend, project_id, query, left_out):
            written += len(page)
            yield page

    async def write(backend: "Backend") -> None:
        project_id = await project_id_for(backend, project)
        await check_export(backend, project_id, query)
        with _opened(output) as file:
            async for text in FORMATS[query.format].write(pages(backend, project_id), everything):
                file.write(text)

    run_on_database(database, write)
    where = f" to {output}" if output else ""
    click.echo(f"Wrote {written:,} paraphrase{'s' * (written != 1)}{where}.", err=True)
    for why, count in left_out.most_common():
        click.echo(f"Left out {count:,} {_LEFT_OUT[why]}.", err=True)
    if not (written or left_out or everything):
        click.echo(_NOTHING_ACCEPTED, err=True)


@contextmanager
def _opened(output: Path | None) -> Iterator[TextIO]:
    from paragate.corpus.records import written_whole

    if output:
        with written_whole(output) as file:
            yield file
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    yield sys.stdout
