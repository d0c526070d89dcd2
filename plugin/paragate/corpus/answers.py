"""A table's rows as checked answers. Every bad row is named by its line."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import TypeVar

from paragate.corpus import cells
from paragate.corpus.cells import Cell, CellError, quoted
from paragate.corpus.layout import Layout, Task
from paragate.corpus.options import DateOrder
from paragate.corpus.table import Column, Table
from paragate.corpus.times import LineError, read_seconds, read_times
from paragate.errors import bad_rows
from paragate_workers.work import Prompt

Value = TypeVar("Value")

_TOTAL = re.compile(r"(grand )?(totals?|sum|average|mean):?", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True, slots=True)
class Answer:
    """What one row says to one prompt."""

    row: int
    prompt: Prompt
    texts: tuple[str, ...]
    is_whole_set: bool
    worker: str | None
    submission: str | None
    at: datetime | None
    seconds: float | None
    page_seconds: float | None


def read_answers(table: Table, layout: Layout, date_order: DateOrder | None) -> list[Answer]:
    reader = CellReader(table)
    work = {
        row: answered
        for row in range(len(table.lines))
        if (answered := [found for task in layout.tasks if (found := reader.task(row, task))])
    }
    rows = list(work)
    times = partial(read_times, order=date_order, usual=layout.export.date_order)
    durations = partial(read_seconds, may_use_decimal_comma=table.may_use_decimal_comma)
    workers = reader.each(rows, layout.worker, cells.read_id)
    submissions = reader.each(rows, layout.submission, cells.read_id)
    submitted = reader.together(rows, layout.submitted, times)
    started = reader.together(rows, layout.page_started, times)
    seconds = reader.together(rows, layout.seconds, durations)
    page_seconds = reader.together(rows, layout.page_seconds, durations)
    if reader.problems:
        raise bad_rows(reader.problems)

    for row in started.keys() & submitted.keys():
        if started[row] <= submitted[row]:
            page_seconds[row] = (submitted[row] - started[row]).total_seconds()
    return [
        Answer(
            row=row,
            prompt=prompt,
            texts=texts,
            is_whole_set=is_whole_set,
            worker=workers.get(row),
            submission=submissions.get(row),
            at=submitted.get(row),
            seconds=seconds[row] / len(answered) if row in seconds else None,
            page_seconds=page_seconds.get(row),
        )
        for row, answered in work.items()
        for prompt, texts, is_whole_set in answered
    ]


class CellReader:
    """Reads on past a bad cell, so that one message names many."""

    def __init__(self, table: Table) -> None:
        self.lines = table.lines
        self.problems: list[tuple[int, str]] = []

    def task(self, row: int, task: Task) -> tuple[Prompt, tuple[str, ...], bool] | None:
        """None where the row holds no work for the task."""
        known_problems = len(self.problems)
        source = self._cell(row, task.source, cells.read_text)
        texts = tuple(
            text
            for column in task.paraphrases
            for text in self._cell(row, column, cells.read_texts) or []
        )
        given = [column.cells[row] for column in task.paraphrases]
        is_last = row == len(self.lines) - 1
        if len(self.problems) > known_problems:
            return None
        if not any(texts) and (not source or (is_last and _TOTAL.fullmatch(source))):
            return None
        if not source:
            self._report(row, f"{quoted(task.source.name)} is empty")
            return None
        if all(cell is None for cell in given):
            self._report(row, f"{quoted(task.paraphrases[0].name)} is missing")
            return None
        slots = self._cell(row, task.slots, cells.read_slots) if task.slots else ()
        intent = self._cell(row, task.intent, cells.read_id) if task.intent else None
        is_whole_set = len(given) > 1 or isinstance(given[0], list)
        return Prompt(text=source, slots=slots or (), intent=intent), texts, is_whole_set

    def each(
        self, rows: list[int], column: Column | None, read: Callable[[Cell], str | None]
    ) -> dict[int, str]:
        if column is None:
            return {}
        return {row: text for row in rows if (text := self._cell(row, column, read))}

    def together(
        self,
        rows: list[int],
        column: Column | None,
        read: Callable[[Mapping[str, int]], Mapping[str, Value]],
    ) -> dict[int, Value]:
        if column is None:
            return {}
        texts = self.each(rows, column, cells.read_optional)
        first_lines: dict[str, int] = {}
        for row, text in texts.items():
            first_lines.setdefault(text, self.lines[row])
        try:
            values = read(first_lines)
        except LineError as error:
            self.problems.append((error.line, f"in {quoted(column.name)}, {error}"))
            return {}
        return {row: values[text] for row, text in texts.items()}

    def _cell(self, row: int, column: Column, read: Callable[[Cell], Value]) -> Value | None:
        try:
            return read(column.cells[row])
        except CellError as error:
            self._report(row, f"in {quoted(column.name)}, {error}")
            return None

    def _report(self, row: int, problem: str) -> None:
        self.problems.append((self.lines[row], problem))
