"""The options that choose which texts count as incorrect."""

from collections.abc import Callable
from functools import wraps
from typing import Any, get_args

import click

from paragate_workers.filters import Filter, FilterName, Label


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command one argument, `text_filter`."""

    @click.option(
        "--filter",
        "name",
        type=click.Choice(get_args(FilterName)),
        default=Filter().name,
        show_default=True,
        help="sure: only what is surely wrong is incorrect. strict: also what is doubtful.",
    )
    @click.option(
        "--keep-label",
        type=click.Choice(get_args(Label)),
        multiple=True,
        help="This label does not make a text incorrect. May be repeated.",
    )
    @wraps(command)
    def with_filter(name: FilterName, keep_label: tuple[str, ...], **rest: Any) -> None:
        command(text_filter=Filter(name=name, keep_labels=frozenset(keep_label)), **rest)

    return with_filter
