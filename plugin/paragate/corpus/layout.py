"""Which columns of a table hold what."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from paragate.corpus import names
from paragate.corpus.cells import quoted
from paragate.corpus.options import ReadOptions
from paragate.corpus.table import Column, HeaderScore
from paragate.errors import InvalidInputError
from paragate_workers.text import words

_SOURCE_STEMS = ("source", "prompt", "sentence", "utterance", "expression", "original")
_PARAPHRASE_STEMS = ("paraphrase", "paraphrases")
_SLOT_STEMS = ("slots", "parameters")
_INTENT_STEMS = ("intent", "intentname")
_NO_PLATFORM = names.Export(platform="")


@dataclass(frozen=True, kw_only=True)
class Task:
    """The columns of one prompt. A wide row has several tasks."""

    source: Column
    paraphrases: Sequence[Column]
    slots: Column | None
    intent: Column | None


@dataclass(frozen=True, kw_only=True)
class Layout:
    tasks: Sequence[Task]
    export: names.Export
    worker: Column | None
    submission: Column | None
    submitted: Column | None
    seconds: Column | None  # of one set
    page_started: Column | None  # a platform times the whole page
    page_seconds: Column | None


def header_score(options: ReadOptions) -> HeaderScore:
    marks = [mark for export in names.EXPORTS for mark in export.marks]
    roles = [
        options.source_columns or ["source"],
        options.paraphrase_columns or _PARAPHRASE_STEMS,
        [options.worker_column] if options.worker_column else [*names.WORKER_NAMES, *marks],
    ]

    def score(cells: Sequence[str]) -> int:
        short = [cell for cell in cells if len(cell) < 500]
        return sum(any(names.matching(name, short) for name in role) for role in roles)

    return score


def export_of(columns: Sequence[Column]) -> names.Export:
    keys = {names.key(column.name) for column in columns}
    return next(
        (export for export in names.EXPORTS if keys & set(map(names.key, export.marks))),
        _NO_PLATFORM,
    )


def find_layout(columns: Sequence[Column], options: ReadOptions) -> Layout:
    columns = [column for column in columns if column.name]
    export = export_of(columns)
    tasks = _tasks(columns, options, export)
    worker: Column | None
    if options.worker_column:
        worker = _only(_chosen(columns, options.worker_column, "--worker-column"))
    else:
        worker = column_named(columns, names.WORKER_NAMES)
    seconds = column_named(columns, ["seconds"])
    page_seconds = None if seconds else column_named(columns, export.seconds)
    return Layout(
        tasks=tasks,
        export=export,
        worker=worker,
        submission=column_named(columns, export.submission),
        submitted=column_named(columns, ["submitted_at", *export.submitted]),
        seconds=seconds,
        page_started=None if seconds or page_seconds else column_named(columns, export.started),
        page_seconds=page_seconds,
    )


def _tasks(columns: Sequence[Column], options: ReadOptions, export: names.Export) -> list[Task]:
    source_groups = [_chosen(columns, name, "--source-column") for name in options.source_columns]
    answer_groups = [
        _answers_within(_chosen(columns, name, "--paraphrase-column"), columns)
        for name in options.paraphrase_columns
    ]
    sources = _joined(source_groups) or _sources(columns)
    answers = _joined(answer_groups) or _answers(columns, export)
    if not sources or not answers:
        raise _unclear(columns, export, sources=bool(sources), answers=bool(answers))
    if both := [source for source in sources if any(source is answer for answer in answers)]:
        raise InvalidInputError(f"{_listed(both)} cannot be both source and paraphrase.")

    if len(sources) == 1:
        groups = [answers]
    elif len(sources) == len(source_groups) == len(answer_groups):
        groups = answer_groups
    else:
        groups = _paired_by_number(sources, answers)
    return [
        Task(
            source=source,
            paraphrases=group,
            slots=_beside(columns, source, len(sources), _SLOT_STEMS),
            intent=_beside(columns, source, len(sources), _INTENT_STEMS),
        )
        for source, group in zip(sources, groups, strict=True)
    ]


def _sources(columns: Sequence[Column]) -> list[Column]:
    if plain := column_named(columns, ["source"]):
        return [plain]
    inputs = [column for column in columns if names.INPUT_PREFIX.match(column.name)]
    likely = [column for column in inputs if names.stem(column.name).endswith(_SOURCE_STEMS)]
    return _with_stem(columns, ["source"]) or _only_family(likely or inputs)


def _answers(columns: Sequence[Column], export: names.Export) -> list[Column]:
    inputs = [column for column in columns if names.INPUT_PREFIX.match(column.name)]
    others = [column for column in columns if not names.INPUT_PREFIX.match(column.name)]
    if plain := _with_stem([c for c in others if not _holds_objects(c)], _PARAPHRASE_STEMS):
        # `review.paraphrase` beside `paraphrase` is another column, not one more answer.
        return [column for column in plain if names.field(column.name) == column.name] or plain
    answers = [column for column in others if names.ANSWER_PREFIX.match(column.name)]
    if not answers and inputs and export.platform == "Toloka":
        answers = [column for column in others if ":" not in column.name]
    return _only_family(answers)


def _answers_within(chosen: Sequence[Column], columns: Sequence[Column]) -> list[Column]:
    """A column of JSON objects stands for the answers among its fields."""
    if len(chosen) != 1 or not _holds_objects(chosen[0]):
        return list(chosen)
    fields = [column for column in columns if column.name.startswith(f"{chosen[0].name}.")]
    if answers := _with_stem(fields, _PARAPHRASE_STEMS) or _only_family(fields):
        return answers
    raise InvalidInputError(f"Give --paraphrase-column one of these: {_listed(fields)}.")


def _paired_by_number(sources: Sequence[Column], answers: Sequence[Column]) -> list[list[Column]]:
    """`Paraphrase2-1` belongs to `sentence2`, or to `sentence1`: the shared words tell which."""
    wanted = [names.numbers(source.name)[-1:] for source in sources]
    pairings = []
    for position in (slice(0, 1), slice(-1, None)):
        given = [names.numbers(answer.name)[position] for answer in answers]
        if all(wanted) and sorted(wanted) == sorted(set(given)):
            numbered = list(zip(given, answers, strict=True))
            pairings.append([[a for n, a in numbered if n == number] for number in wanted])
    if not pairings:
        raise InvalidInputError(
            f"Cannot tell which of {_listed(answers)} belong to which of {_listed(sources)}. Give "
            "--source-column and --paraphrase-column once for each prompt, in the same order."
        )
    return max(pairings, key=lambda groups: sum(map(_shared_words, sources, groups)))


def _shared_words(source: Column, answers: Sequence[Column]) -> int:
    return sum(
        len(set(words(str(prompt))) & set(words(str(text))))
        for answer in answers
        for prompt, text in zip(source.cells[:200], answer.cells[:200], strict=True)
    )


def _beside(
    columns: Sequence[Column], source: Column, tasks: int, stems: Sequence[str]
) -> Column | None:
    """The column that goes with a source. Only a platform's input may have the later stems."""
    if tasks == 1 and (plain := column_named(columns, stems[:1])):
        return plain
    inputs = [column for column in columns if names.INPUT_PREFIX.match(column.name)]
    candidates = _with_stem(columns, stems[:1]) or _with_stem(inputs, stems)
    number = names.numbers(source.name)
    return next((column for column in candidates if names.numbers(column.name) == number), None)


def _only_family(columns: Sequence[Column]) -> list[Column]:
    """The columns of sentences, if they differ only in their numbers."""
    stems = {names.stem(column.name) for column in columns if _holds_sentences(column)}
    return _with_stem(columns, stems) if len(stems) == 1 else []


def _holds_sentences(column: Column) -> bool:
    filled = [cell for cell in column.cells if cell]
    sentences = sum(isinstance(cell, str) and " " in cell and cell[0] != "[" for cell in filled)
    # A box for comments is mostly left empty.
    return 2 * sentences > len(filled) and 2 * len(filled) >= len(column.cells)


def _holds_objects(column: Column) -> bool:
    first = next(filter(None, column.cells), None)
    return isinstance(first[0] if isinstance(first, list) else first, dict)


def _with_stem(columns: Iterable[Column], stems: Iterable[str]) -> list[Column]:
    return [column for column in columns if names.stem(column.name) in stems]


def column_named(columns: Sequence[Column], known: Iterable[str]) -> Column | None:
    for name in known:
        exact = [column for column in columns if column.name == name]
        if found := exact or [c for c in columns if names.key(c.name) == names.key(name)]:
            return _only(found)
    return None


def _chosen(columns: Sequence[Column], name: str, option: str) -> list[Column]:
    if found := names.matching(name, [column.name for column in columns]):
        return [columns[index] for index in found]
    raise InvalidInputError(
        f"{option} names {quoted(name)}, which is not a column. Found: {_listed(columns)}."
    )


def _only(columns: Sequence[Column]) -> Column:
    if len(columns) > 1:
        raise InvalidInputError(
            f"Only one of the columns {_listed(columns)} can be read. Rename the others."
        )
    return columns[0]


def _joined(groups: Iterable[Sequence[Column]]) -> list[Column]:
    return list({id(column): column for group in groups for column in group}.values())


def _unclear(
    columns: Sequence[Column], export: names.Export, *, sources: bool, answers: bool
) -> InvalidInputError:
    missing = [role for role, found in (("source", sources), ("paraphrase", answers)) if not found]
    advice = (
        f"Cannot tell which column holds the {' and which the '.join(missing)}. "
        f"Use {' and '.join(f'--{role}-column' for role in missing)}. Found: {_listed(columns)}."
    )
    if export.platform == "Prolific" and not answers and column_named(columns, ["Status"]):
        advice = (
            "A Prolific export says who submitted and when, but holds no answers. "
            f"Check the file from the tool where the answers were typed. {advice}"
        )
    return InvalidInputError(advice)


def _listed(columns: Iterable[Column]) -> str:
    return ", ".join(quoted(column.name) for column in columns)
