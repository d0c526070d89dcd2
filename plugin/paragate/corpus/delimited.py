"""CSV and TSV: which separator and quoting a file uses, and whether its rows are whole."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from paragate.corpus.table import (
    HEADER_SEARCH_ROWS,
    HeaderScore,
    Table,
    TextRow,
    find_header,
    header_rank,
    is_blank,
    table_of,
)
from paragate.errors import InvalidInputError, bad_rows

_SEPARATORS = ",\t;|"
_NEEDLESSLY_QUOTED = re.compile(r'"[^",;]+"')
_QUOTING_ADVICE = 'Put such a text in quotation marks, and double those inside it: "say ""hi"""'

# Columns that we never read, such as a log of keystrokes, can be longer than csv allows.
csv.field_size_limit(2**31 - 1)


def read_delimited(text: str, score: HeaderScore) -> Table:
    separator = max(_SEPARATORS, key=lambda candidate: _best_header(text, candidate, score))
    rows = _tsv_rows(text, score) if separator == "\t" else list(_rows(text, separator))
    if not rows:
        raise InvalidInputError("The file is empty.")
    header, *body = rows[find_header(rows, score) :]
    # Without a header that we know, the message on columns helps more than one on rows.
    if score(header.cells):
        problems = [*_overlong(header, body), *_swallowing(header, body, separator)]
        if problems:
            raise bad_rows(problems)
    return replace(table_of(header, body), may_use_decimal_comma=separator == ";")


def _rows(text: str, separator: str, *, quoted: bool = True) -> Iterator[TextRow]:
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=separator != "\t",
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            if not is_blank(cells):
                yield TextRow(line=line, cells=cells)
            line = reader.line_num + 1
    except csv.Error as error:
        problem = f"a quotation mark opens a cell and does not close it. {_QUOTING_ADVICE}"
        raise bad_rows([(line, problem)]) from error


def _best_header(text: str, separator: str, score: HeaderScore) -> tuple[int, int]:
    rows: list[TextRow] = []
    with suppress(InvalidInputError):  # the rows before a broken one are enough
        rows.extend(islice(_rows(text, separator), HEADER_SEARCH_ROWS))
    return header_rank(rows[find_header(rows, score)], score) if rows else (0, 0)


def _tsv_rows(text: str, score: HeaderScore) -> list[TextRow]:
    """Spreadsheets quote TSV cells as in CSV. Most corpora never do: their marks are text."""
    literal = list(_rows(text, "\t", quoted=False))
    header = literal[find_header(literal, score)].cells
    if any(name.startswith('"') for name in header):
        return list(_rows(text, "\t"))
    if any(_NEEDLESSLY_QUOTED.fullmatch(cell) for row in literal for cell in row.cells):
        return literal
    try:
        quoted = list(_rows(text, "\t"))
    except InvalidInputError:
        return literal
    return max(quoted, literal, key=lambda rows: sum(len(row.cells) == len(header) for row in rows))


def _overlong(header: TextRow, rows: Sequence[TextRow]) -> Iterator[tuple[int, str]]:
    width = len(header.cells)
    every_row_is_longer = all(len(row.cells) > width for row in rows)
    for row in rows:
        if len(row.cells) > width and not (every_row_is_longer and is_blank(row.cells[width:])):
            yield (
                row.line,
                f"{len(row.cells)} cells stand under {width} column names. "
                "Put a text that holds the separator in quotation marks",
            )


def _swallowing(
    header: TextRow, rows: Sequence[TextRow], separator: str
) -> Iterator[tuple[int, str]]:
    """Two stray quotation marks make valid CSV: one cell that holds the rows between them."""
    first_cells = {row.cells[0] for row in rows}
    for row in rows:
        later_lines = (line for cell in row.cells for line in cell.splitlines()[1:])
        if any(
            len(cells) == len(header.cells) > 1 and cells[0] in first_cells
            for cells in (line.split(separator) for line in later_lines)
        ):
            yield row.line, f"a quotation mark takes the next rows into a cell. {_QUOTING_ADVICE}"
