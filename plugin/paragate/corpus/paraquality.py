"""The ParaQuality corpus (Yaghoub-Zadeh-Fard et al. 2019): its facts, and apart, its labels."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from paragate import limits
from paragate.corpus.cells import CellError, read_id, read_slots, read_text
from paragate.corpus.decoding import decode, read_bytes
from paragate.corpus.entries import Entry
from paragate.errors import InvalidInputError, MalformedInputError
from paragate_workers.work import Prompt, WrittenSet

_LABELS = {
    "Cheating": "cheating",
    "Semantic Error": "semantic",
    "Linguistic Error": "linguistic",
    "Misspelling": "misspelling",
    "Answering": "answering",
    "Translation": "translation",
}


@dataclass(frozen=True, kw_only=True)
class LabelledCorpus:
    entries: tuple[Entry, ...]
    # labels[i][j] is for entries[i].written.texts[j]: "incorrect" and the six label names.
    labels: tuple[tuple[frozenset[str], ...], ...]


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Parameter(_Part):
    value: str


class _Paraphrase(_Part):
    paraphrase: str | None
    category: list[str] | None = None


class _Item(_Part):
    expression: str
    paraphrases: list[_Paraphrase] = Field(max_length=limits.TEXTS_PER_SET)
    worker_id: str | None = None
    parameters: list[_Parameter] | None = None
    timestamp: datetime | None = None
    duration: float | None = Field(default=None, ge=0, allow_inf_nan=False)


def read_paraquality(path: Path) -> LabelledCorpus:
    """The corpus in the file's order."""
    try:
        content = json.loads(decode(read_bytes(path)))
    except json.JSONDecodeError as error:
        raise MalformedInputError(f"{path} is not ParaQuality's JSON: {error}.") from error
    if not isinstance(content, list) or not content:
        raise InvalidInputError(f"{path} is not ParaQuality's JSON, which is a list of sets.")
    items = _items(content)
    return LabelledCorpus(
        entries=tuple(_entries(items)),
        labels=tuple(_labels(number, item) for number, item in enumerate(items, 1)),
    )


def is_paraquality(content: object) -> bool:
    return isinstance(content, dict) and {"expression", "paraphrases"} <= content.keys()


def paraquality_entries(objects: Sequence[object]) -> list[Entry]:
    return _entries(_items(objects))


def _items(objects: Sequence[object]) -> list[_Item]:
    items = []
    for number, content in enumerate(objects, 1):
        try:
            items.append(_Item.model_validate(content))
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"]))
            raise InvalidInputError(f"Entry {number}, {field}: {first['msg']}.") from error
    return items


def _entries(items: Sequence[_Item]) -> list[Entry]:
    entries, places = [], count()
    for number, item in enumerate(items, 1):
        try:
            written = WrittenSet(
                prompt=Prompt(
                    text=read_text(item.expression),
                    slots=read_slots([parameter.value for parameter in item.parameters or []]),
                ),
                texts=tuple(read_text(text.paraphrase) for text in item.paraphrases),
                worker=read_id(item.worker_id),
                seconds=item.duration,
            )
        except CellError as error:
            raise InvalidInputError(f"Entry {number}: {error}.") from error
        at = item.timestamp and item.timestamp.replace(tzinfo=item.timestamp.tzinfo or UTC)
        own_places = tuple(next(places) for _ in written.texts)
        entries.append(Entry(written=written, places=own_places, at=at))
    return entries


def _labels(number: int, item: _Item) -> tuple[frozenset[str], ...]:
    labels = []
    for text in item.paraphrases:
        if text.category is None or not set(text.category) <= {"Correct", *_LABELS}:
            raise InvalidInputError(
                f"Entry {number}: each category must be Correct or of {', '.join(_LABELS)}."
            )
        names = {_LABELS[name] for name in text.category if name != "Correct"}
        labels.append(frozenset(names if "Correct" in text.category else names | {"incorrect"}))
    return tuple(labels)
