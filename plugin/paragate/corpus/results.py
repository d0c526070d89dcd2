"""A results file as submissions: who sent what, under which receipt, and what the platform did."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from paragate import limits
from paragate.corpus.answers import Answer, CellReader, read_answers
from paragate.corpus.cells import quoted
from paragate.corpus.confirmations import only_says_who_submitted, read_confirmations
from paragate.corpus.entries import Entry
from paragate.corpus.grouping import group_answers
from paragate.corpus.layout import column_named, find_layout
from paragate.corpus.options import ReadOptions
from paragate.corpus.reading import read_table
from paragate.corpus.result_cells import holds_receipts, read_receipt, read_status, status_column
from paragate.corpus.table import Column, Table, unpack_json
from paragate.errors import InvalidInputError, MalformedInputError, bad_rows
from paragate.platforms.result_rows import ResultRow
from paragate.platforms.statuses import CLOSED, UNDER_WAY
from paragate_workers.work import WrittenSet

_NO_WORKER = (
    "An import must know who wrote each row, and no column says so. Name it with --worker-column."
    " `paragate check` judges a file that has no workers."
)
_OWN_EXPORT = "This is an export of Paragate. Import the file from the platform instead."


def read_results(
    data: bytes, name: str, options: ReadOptions, *, already_paid: bool = False
) -> list[ResultRow]:
    """All of the file, or an error that says what to change."""
    try:
        content = read_table(data, PurePath(name).suffix.lower(), options)
        rows = _from_table(content, options) if isinstance(content, Table) else _from_sets(content)
        if not rows:
            raise InvalidInputError("The file holds no submissions.")
    except (InvalidInputError, MalformedInputError) as error:
        raise type(error)(f"{name}: {error}") from error
    if already_paid:
        return [
            replace(row, status="PAID") if row.is_finished and not row.settled else row
            for row in rows
        ]
    return rows


def first_pair(rows: Sequence[ResultRow]) -> str:
    """A sentence that lets a person see whether the right columns were read."""
    pairs = ((one.prompt.text, text) for row in rows for one in row.sets for text in one.texts)
    if not (pair := next((pair for pair in pairs if pair[1]), None)):
        return "The file holds no paraphrases, so it only confirms who submitted."
    return f"The first prompt is {quoted(pair[0])}, and its first paraphrase {quoted(pair[1])}."


def _from_sets(entries: Sequence[Entry]) -> list[ResultRow]:
    rows = []
    for number, entry in enumerate(entries, 1):
        if not (worker := entry.written.worker):
            raise InvalidInputError(f"Entry {number} has no worker.")
        written = replace(entry.written, texts=entry.written.texts or ("",))
        rows.append(ResultRow(line=number, worker=worker, at=entry.at, sets=(written,)))
    return rows


def _from_table(table: Table, options: ReadOptions) -> list[ResultRow]:
    if not table.lines:
        return []
    columns = unpack_json(table).columns
    if column_named(columns, ["labelled_by"]) and column_named(columns, ["origin"]):
        raise InvalidInputError(_OWN_EXPORT)  # its texts would replace the whole submissions
    others = [column for column in columns if not holds_receipts(column)]
    if only_says_who_submitted(others, options):
        return read_confirmations(table, options)

    layout = find_layout(others, options)
    if not layout.worker:
        found = ", ".join(quoted(column.name) for column in columns)
        raise InvalidInputError(f"{_NO_WORKER} Found: {found}.")
    layout = replace(layout, submission=layout.submission or column_named(others, ["submission"]))
    answers = read_answers(table, layout, options.date_order)
    reader = CellReader(table)
    facts = _facts_by_row(reader, columns, answers)
    is_wide = len(layout.tasks) > 1
    rows = [_joined(own, reader.problems) for own in _submissions(answers, facts, is_wide=is_wide)]
    if reader.problems:
        raise bad_rows(reader.problems)
    return rows


def _facts_by_row(
    reader: CellReader, columns: Sequence[Column], answers: Sequence[Answer]
) -> dict[int, ResultRow]:
    answer_in = {answer.row: answer for answer in answers}
    statuses = reader.each(list(answer_in), status_column(columns), read_status)
    receipts: dict[int, str] = {}
    for column in filter(holds_receipts, columns):
        receipts = reader.each(list(answer_in), column, read_receipt) | receipts
    facts = {}
    first_with_status: dict[object, ResultRow] = {}
    for row, answer in answer_in.items():
        line, status = reader.lines[row], statuses.get(row)
        if not answer.worker:
            if status not in (*UNDER_WAY, *CLOSED):
                reader.problems.append((line, "it names no worker"))
            continue
        facts[row] = own = ResultRow(
            line=line,
            worker=answer.worker,
            submission=answer.submission,
            receipt=receipts.get(row),
            status=status,
        )
        if status and own.submission:
            first = first_with_status.setdefault((own.worker, own.submission), own)
            if first.status != status:
                differs = f"it is {status}, but line {first.line} has it as {first.status}"
                reader.problems.append((line, differs))
    return facts


def _submissions(
    answers: Sequence[Answer], facts: dict[int, ResultRow], *, is_wide: bool
) -> Iterable[list[tuple[ResultRow, Entry]]]:
    """The rows with one id, or else with one receipt. Without either, a wide row or one set."""
    units = {
        row: one.submission or (one.receipt and f"{one.receipt} {one.status}")
        for row, one in facts.items()
    }
    # Two goes of one worker at one prompt are two sets, if their receipts or fates differ.
    answers = [
        replace(
            answer,
            submission=units[answer.row] or facts[answer.row].status,
            is_whole_set=answer.is_whole_set or is_wide,
        )
        for answer in answers
        if answer.row in facts
    ]
    row_at = [answer.row for answer in answers for _ in answer.texts]
    parts = defaultdict(list)
    for entry in group_answers(answers):
        row = row_at[entry.places[0]]
        parts[entry.written.worker, units[row] or row].append((facts[row], entry))
    return parts.values()


def _joined(parts: list[tuple[ResultRow, Entry]], problems: list[tuple[int, str]]) -> ResultRow:
    first = parts[0][0]
    sets: dict[str, WrittenSet] = {}
    for row, entry in parts:
        prompt = " ".join(entry.written.prompt.text.split())
        sets[prompt] = _merged(sets.get(prompt), entry.written)
        if len(sets[prompt].texts) > limits.TEXTS_PER_SET:
            too_many = f"a submission has at most {limits.TEXTS_PER_SET} texts for one prompt"
            problems.append((row.line, too_many))
            break
        if "\0" in prompt + row.worker + (row.submission or ""):
            problems.append((row.line, "a prompt or an id holds a NUL character"))
    if len(sets) > limits.SETS_PER_SUBMISSION:
        too_many = f"a submission has at most {limits.SETS_PER_SUBMISSION} prompts"
        problems.append((first.line, too_many))
    return replace(
        first,
        receipt=next((row.receipt for row, _ in parts if row.receipt), None),
        status=next((row.status for row, _ in parts if row.status), None),
        at=max((entry.at for _, entry in parts if entry.at), default=None),
        sets=tuple(sets.values()),
    )


def _merged(earlier: WrittenSet | None, later: WrittenSet) -> WrittenSet:
    """Overlapping downloads repeat a row, which is not the worker repeating a text."""
    if earlier is None:
        return later
    more = [text for text in later.texts if text and text not in earlier.texts]
    return replace(earlier, texts=(*earlier.texts, *more))
