"""Measured figures as a table."""

from collections.abc import Iterable, Sequence

from rich.table import Table

Row = Sequence[str | int | float | None]


def table_of(title: str, headings: Sequence[str], rows: Iterable[Row]) -> Table:
    table = Table(headings[0], title=title, title_justify="left")
    for heading in headings[1:]:
        table.add_column(heading, justify="right")
    for row in rows:
        table.add_row(*map(_cell, row))
    return table


def _cell(value: str | float | None) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else value or "–"
