"""Excel workbooks."""

import io
import warnings
from collections.abc import Callable
from functools import cache

from openpyxl import Workbook, load_workbook
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.worksheet import Worksheet

from paragate.corpus.cells import quoted
from paragate.corpus.table import HeaderScore, Table, TextRow, find_header, is_blank, table_of
from paragate.errors import InvalidInputError, MalformedInputError


def read_workbook(data: bytes, score: HeaderScore, sheet_name: str | None) -> Table:
    sheets = _open(data, results=False).worksheets
    results = cache(lambda: _open(data, results=True))
    if sheet_name is None:
        wanted = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    else:
        wanted = [sheet for sheet in sheets if sheet.title.casefold() == sheet_name.casefold()]
    if not wanted:
        names = ", ".join(quoted(sheet.title) for sheet in sheets)
        raise InvalidInputError(f"Give --sheet one of the workbook's sheets: {names}.")

    tables, scores = {}, {}
    for sheet in wanted:
        if rows := _rows(sheet, results):
            header, *body = rows[find_header(rows, score) :]
            tables[sheet.title], scores[sheet.title] = table_of(header, body), score(header.cells)
    if not tables:
        raise InvalidInputError("The workbook is empty.")
    # One known name, such as `worker` on a sheet of totals, does not make a sheet of answers.
    best = [name for name in tables if scores[name] >= min(2, max(scores.values()))]
    if len(best) > 1:
        names = ", ".join(map(quoted, best))
        raise InvalidInputError(f"Several sheets could be meant: {names}. Name one with --sheet.")
    return tables[best[0]]


def _open(data: bytes, *, results: bool) -> Workbook:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            return load_workbook(io.BytesIO(data), data_only=results)
    except Exception as error:  # openpyxl passes on whatever zipfile and the XML parser raise
        raise MalformedInputError(
            "The file is not a readable xlsx workbook. Save it as xlsx or CSV, with no password."
        ) from error


def _rows(sheet: Worksheet, results: Callable[[], Workbook]) -> list[TextRow]:
    grid = [[_text(value) for value in row] for row in sheet.iter_rows(values_only=True)]
    for row, cells in enumerate(grid):
        for column, text in enumerate(cells):
            if text.startswith("="):
                result = results()[sheet.title].cell(row + 1, column + 1)
                # With no result, it is a worker's text that the spreadsheet took for a formula.
                if result.data_type != "e" and (
                    result.value is not None or result.data_type != "n"
                ):
                    cells[column] = _text(result.value)
    # A prompt or a worker merged down over several rows belongs to each of them.
    for merged in sheet.merged_cells.ranges:
        for cells in grid[merged.min_row : merged.max_row]:
            cells[merged.min_col - 1] = grid[merged.min_row - 1][merged.min_col - 1]
    return [
        TextRow(line=line, cells=cells) for line, cells in enumerate(grid, 1) if not is_blank(cells)
    ]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        # A workbook keeps 15 digits. Shown as rounded, a longer id is refused, not mistaken.
        return str(int(value)) if abs(value) < 1e15 else f"{value:.14E}"
    return "" if value is None else unescape(str(value))
