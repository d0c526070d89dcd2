"""The FILE argument and its options, for every command that reads a results file."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from paragate.corpus.options import DateOrder, ReadOptions

encoding_option = click.option(
    "--encoding", metavar="NAME", help="For a file not in UTF-8, UTF-16 or Windows-1252."
)
_PARAMETERS = (
    click.argument("file", type=click.Path(path_type=Path, readable=False)),
    click.option(
        "--source-column",
        "source_columns",
        metavar="NAME",
        multiple=True,
        help="The column of prompts. A name without its number means all: sentence1, sentence2.",
    ),
    click.option(
        "--paraphrase-column",
        "paraphrase_columns",
        metavar="NAME",
        multiple=True,
        help="The column of paraphrases, or several with commas between them.",
    ),
    click.option("--worker-column", metavar="NAME", help="The column of worker ids."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    encoding_option,
    click.option(
        "--date-order",
        type=click.Choice(get_args(DateOrder), case_sensitive=False),
        help="For dates such as 03/04/2024.",
    ),
)


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `file: Path` and `options: ReadOptions`."""

    @wraps(command)
    def with_options(**given: Any) -> None:
        options = ReadOptions(
            **{field.name: given.pop(field.name) for field in fields(ReadOptions)}
        )
        command(options=options, **given)

    for parameter in reversed(_PARAMETERS):
        parameter(with_options)
    return with_options
