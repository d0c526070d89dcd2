"""A Prolific export, which says who submitted and holds no answers."""

from collections.abc import Sequence
from functools import partial

from paragate.corpus import names
from paragate.corpus.answers import CellReader
from paragate.corpus.cells import read_id
from paragate.corpus.layout import column_named, export_of
from paragate.corpus.options import ReadOptions
from paragate.corpus.result_cells import read_status, status_column
from paragate.corpus.table import Column, Table
from paragate.corpus.times import read_times
from paragate.errors import InvalidInputError, bad_rows
from paragate.platforms.result_rows import ResultRow


def only_says_who_submitted(columns: Sequence[Column], options: ReadOptions) -> bool:
    if options.source_columns or options.paraphrase_columns:
        return False
    has_answers = any(
        names.stem(column.name).startswith(("source", "paraphrase"))
        or names.ANSWER_PREFIX.match(column.name)
        for column in columns
    )
    is_prolific = export_of(columns).platform == "Prolific"
    return is_prolific and not has_answers and bool(status_column(columns))


def read_confirmations(table: Table, options: ReadOptions) -> list[ResultRow]:
    columns, reader, rows = table.columns, CellReader(table), list(range(len(table.lines)))
    export = export_of(columns)
    if not (ids := column_named(columns, export.submission)):
        raise InvalidInputError("A Prolific export needs its column 'Submission id'.")
    submissions = reader.each(rows, ids, read_id)
    workers = reader.each(rows, column_named(columns, export.marks), read_id)
    statuses = reader.each(rows, status_column(columns), read_status)
    times = partial(read_times, order=options.date_order, usual=export.date_order)
    rows = [row for row in rows if row in submissions or row in workers or row in statuses]
    completed = reader.together(rows, column_named(columns, export.submitted), times)
    faulty = {line for line, _ in reader.problems}
    for row in rows:
        for what, found in (("submission", submissions), ("worker", workers), ("status", statuses)):
            if row not in found and table.lines[row] not in faulty:
                reader.problems.append((table.lines[row], f"it names no {what}"))
    if reader.problems:
        raise bad_rows(reader.problems)
    return [
        ResultRow(
            line=table.lines[row],
            worker=workers[row],
            submission=submissions[row],
            status=statuses[row],
            at=completed.get(row),
        )
        for row in rows
    ]
