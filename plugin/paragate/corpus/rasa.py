"""Rasa's NLU training data: each prompt under its intent, and its slots as entities."""

import json
from collections.abc import Iterable, Iterator

import regex

from paragate.corpus.slot_spans import slot_spans
from paragate.store.exported import ExportRow
from paragate_workers.text import words

# Rasa decodes every \u in a file that is all ASCII, so the comment holds a dash that is not.
HEADER = '# Paragate – a block for each prompt\nversion: "3.1"\n'

# An example is one line, and YAML forbids control characters.
_BREAKS = regex.compile(r"[\s\p{Cc}\p{Cs}\ufeff\ufffe\uffff]+")
# Rasa has no escape for a square bracket, and may read any as the start of an entity.
_ROUND_BRACKETS = str.maketrans("[]", "()")
_NAME_CHARACTERS = 50


class Intents:
    """Takes rows in the order of their prompts, a page at a time."""

    def __init__(self, *, with_labels: bool) -> None:
        self._with_labels = with_labels
        self._prompt_id: str | None = None
        self._origin: str | None = None

    def lines(self, rows: Iterable[ExportRow]) -> Iterator[str]:
        for row in rows:
            if not (example := _marked(row)):
                continue
            if (row.prompt_id, row.origin) != (self._prompt_id, self._origin):
                yield from self._start_intent(row)
            if self._with_labels:
                facts: dict[str, object] = {
                    "accepted": row.accepted,
                    "labels": row.labels,
                    "origin": row.origin,
                }
                # YAML reads 1e-05 as text, and four places never print like that.
                scores = row.scores and {name: round(one, 4) for name, one in row.scores.items()}
                facts |= {"unsure": row.unsure, "pasted": row.pasted, "scores": scores}
                yield f"  - text: |\n      {example}\n    metadata: {json.dumps(facts)}\n"
            else:
                yield f"    - {example}\n"

    def end(self) -> str:
        return "" if self._prompt_id else "nlu: []\n"

    def _start_intent(self, row: ExportRow) -> Iterator[str]:
        if self._prompt_id is None:
            yield "nlu:\n"
        self._prompt_id, self._origin = row.prompt_id, row.origin
        # Rasa joins the blocks of one intent. Two prompts with none can begin with the same words.
        name = row.intent or f"{_name(row.source)}_{row.prompt_id[:8]}"
        yield f"- intent: {_quoted(name)}\n  metadata:\n    prompt: {_quoted(row.source)}\n"
        if row.origin == "machine":
            yield "    origin: machine\n"
        yield "  examples:\n" if self._with_labels else "  examples: |\n"


def _marked(row: ExportRow) -> str:
    text = _one_line(row.paraphrase).translate(_ROUND_BRACKETS)
    slots = [slot.translate(_ROUND_BRACKETS) for slot in row.slots]
    parts, done = [], 0
    for span in slot_spans(text, slots):
        start, end = span["start"], span["end"]
        parts += [text[done:start], f"[{text[start:end]}]({_name(span['slot'])})"]
        done = end
    return "".join(parts) + text[done:]


def _name(text: str) -> str:
    return "_".join(words(text))[:_NAME_CHARACTERS].rstrip("_") or "unnamed"


def _one_line(text: str) -> str:
    return _BREAKS.sub(" ", text).strip()


def _quoted(text: str) -> str:
    return json.dumps(_one_line(text), ensure_ascii=False)
