"""Prompts with their slots and intents, from pasted lines or from a file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import PurePath

from paragate.checks.quick.slots import Slot, missing_slots
from paragate.corpus.cells import Cell, CellError, quoted, read_id, read_slots, read_text
from paragate.corpus.decoding import decode
from paragate.corpus.delimited import read_delimited
from paragate.corpus.json_objects import read_objects, table_of_objects
from paragate.corpus.names import key
from paragate.corpus.table import Column, Table
from paragate.corpus.workbook import read_workbook
from paragate.errors import InvalidInputError, bad_rows
from paragate_workers.text import MARKED_SLOT
from paragate_workers.work import Prompt

_PROMPT_NAMES = ("prompt", "source", "text", "sentence", "utterance", "question", "expression")
_SLOT_NAMES = ("slot", "parameter")
_INTENT_NAMES = ("intent", "intentname")
_INTENT_LINE = re.compile(r"\s*intent\s*:(.*)", re.IGNORECASE)
_LINE_END = re.compile(r"\r\n?|\n")

_Row = tuple[int, Cell, Cell, Cell]  # line, prompt, slots and intent


def read_pasted_prompts(text: str) -> list[Prompt]:
    """One a line, with slots in [[double brackets]] or after a tab, as spreadsheets paste them.

    A line `intent: NAME` is the intent of the prompts under it.
    """
    lines = [(n, line) for n, line in enumerate(_LINE_END.split(text), 1) if line.strip()]
    if lines and _header_score(None, lines[0][1].split("\t")):
        if "\t" in lines[0][1]:
            return _from_table(read_delimited(text, partial(_header_score, None)), None)
        del lines[0]
    return _prompts(_pasted_rows(lines))


def _pasted_rows(lines: Iterable[tuple[int, str]]) -> Iterator[_Row]:
    intent = None
    for number, line in lines:
        if heading := _INTENT_LINE.fullmatch(line):
            intent = heading[1]
        else:
            prompt, _, slots = line.strip().partition("\t")
            yield number, prompt, slots.replace("\t", "|"), intent


def read_prompt_file(name: str, data: bytes, column: str | None = None) -> list[Prompt]:
    suffix, score = PurePath(name).suffix.lower(), partial(_header_score, column)
    if suffix in (".xlsx", ".xls"):
        prompts = _from_table(read_workbook(data, score, None), column)
    elif suffix in (".json", ".jsonl", ".ndjson"):
        prompts = _from_table(table_of_objects(read_objects(decode(data))), column)
    elif suffix == ".txt" and not column:
        prompts = read_pasted_prompts(decode(data))
    else:
        prompts = _from_table(read_delimited(decode(data), score), column)
    if not prompts:
        raise InvalidInputError("The file holds no prompts.")
    return prompts


def as_pasted(prompts: Sequence[Prompt]) -> str | None:
    """The lines that `read_pasted_prompts` reads as these prompts, if there are such lines."""
    lines, intent = [], None
    for prompt in prompts:
        if prompt.intent != intent:
            intent = prompt.intent
            lines.append(f"intent: {intent or ''}")
        lines.append(_marked(prompt))
    text = "\n".join(lines)
    try:
        again = read_pasted_prompts(text)
    except InvalidInputError:
        return None
    same = [(one.text, set(one.slots), one.intent) for one in again] == [
        (one.text, set(one.slots), one.intent) for one in prompts
    ]
    return text if same else None


def _marked(prompt: Prompt) -> str:
    text = prompt.text
    for slot in prompt.slots:
        whole = re.search(rf"(?<!\w){re.escape(slot)}(?!\w)", text)
        if not whole:
            return f"{prompt.text}\t{'|'.join(prompt.slots)}"
        text = f"{text[: whole.start()]}[[{slot}]]{text[whole.end() :]}"
    return text


def _singular(name: str) -> str:
    return key(name).removesuffix("s")


def _header_score(column: str | None, names: Sequence[str]) -> int:
    wanted = (_singular(column),) if column else _PROMPT_NAMES
    found = set(map(_singular, names))
    return 0 if found.isdisjoint(wanted) else 1 + len(found & {*_SLOT_NAMES, *_INTENT_NAMES})


def _from_table(table: Table, column: str | None) -> list[Prompt]:
    def named(*names: str) -> list[Column]:
        return [one for one in table.columns if _singular(one.name) in names]

    found = named(_singular(column)) if column else named("prompt") or named(*_PROMPT_NAMES)
    optional = named(*_SLOT_NAMES), named(*_INTENT_NAMES)
    if len(found) != 1 or any(len(columns) > 1 for columns in optional):
        names = ", ".join(quoted(one.name) for one in table.columns[:30]) or "none"
        raise InvalidInputError(
            f"It is not clear which column holds the prompts. The columns are: {names}. Give the"
            " file one column headed “prompt” and at most one each headed “slots” and “intent”, or"
            " name the column."
        )
    slots, intents = (one[0].cells if one else [None] * len(table.lines) for one in optional)
    return _prompts(zip(table.lines, found[0].cells, slots, intents, strict=True))


def _prompts(rows: Iterable[_Row]) -> list[Prompt]:
    prompts, problems = [], []
    for line, *cells in rows:
        try:
            prompts.append(prompt_of(*cells))
        except CellError as error:
            problems.append((line, str(error)))
    if problems:
        raise bad_rows(problems)
    return prompts


def prompt_of(text_cell: Cell, slots_cell: Cell, intent_cell: Cell = None) -> Prompt:
    written = read_text(text_cell)
    text = MARKED_SLOT.sub(r"\1", written)
    if not text.strip():
        raise CellError("the prompt is empty")
    slots = read_slots([*MARKED_SLOT.findall(written), *read_slots(slots_cell)])
    # Such a slot would never be enforced, and mostly means that the columns were misread.
    if absent := missing_slots(tuple(map(Slot.of, slots)), text):
        raise CellError(
            f"the slot {quoted(absent[0].value)} does not occur in {quoted(text)}."
            " Separate several slots with |"
        )
    return Prompt(text=text, slots=slots, intent=read_id(intent_cell))
