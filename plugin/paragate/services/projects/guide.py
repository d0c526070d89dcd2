"""What the hosted page tells a worker to do: the requester's words, or the usual ones."""

import re
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from paragate.services.core.fields import Statement
from paragate_workers.patterns import RULES
from paragate_workers.text import MARKED_SLOT
from paragate_workers.work import Accept

_VERSION = re.compile(r"([+-])\s*([^|]+?)\s*(?:\|\s*(.*))?")


class Wording(NamedTuple):
    rules: str
    example: str


USUAL: dict[Accept, Wording] = {
    "meaning": Wording(
        rules="Rewrite each sentence so that it means the same, in the words you would use"
        " yourself.\nKeep the meaning. Add nothing and leave nothing out.",
        example="When is the next ferry to [[Oban]]?\n"
        "+ How soon can I catch a boat to Oban? | Good: same meaning, new words\n"
        "- When is the ferry to Oban? | Only drops a word\n"
        "- The ferry to Oban leaves at noon. | Answers the question",
    ),
    "intent": Wording(
        rules="Ask for the same thing as each sentence, the way you would say it yourself.\n"
        "Keep the request. Other details may come and go.",
        example="When is the next ferry to [[Oban]]?\n"
        "+ I need to get to Oban today, what time do the boats go? | Good: same request, your way\n"
        "- How much is the ferry to Oban? | Asks for something else\n"
        "- When is the ferry to Oban? | Only drops a word\n"
        "- The ferry to Oban leaves at noon. | Answers the question",
    ),
}


@dataclass(frozen=True, kw_only=True)
class Version:
    text: str
    good: bool
    note: str


@dataclass(frozen=True, kw_only=True)
class Example:
    text: str
    slots: list[str]
    versions: list[Version]


@dataclass(frozen=True, kw_only=True)
class Guide:
    lead: str
    rules: list[str]  # those that can hold pay come last, whatever the requester wrote
    example: Example


def guide_for(accept: Accept, rules: str | None, example: str | None) -> Guide:
    lead, *others = _lines(rules or USUAL[accept].rules)
    return Guide(
        lead=lead, rules=[*others, *RULES], example=_example(example or USUAL[accept].example)
    )


def _lines(text: str) -> list[str]:
    if lines := [line.strip() for line in text.splitlines() if line.strip()]:
        return lines
    raise ValueError("must not be blank")


def _example(text: str) -> Example:
    first, *others = _lines(text)
    versions = []
    for line in others:
        if not (found := _VERSION.fullmatch(line)):
            raise ValueError(f"must start each line but the first with + or -, unlike {line!r}")
        versions.append(Version(text=found[2], good=found[1] == "+", note=found[3] or ""))
    slots = MARKED_SLOT.findall(first)
    return Example(text=MARKED_SLOT.sub(r"\1", first), slots=slots, versions=versions)


def _unless_usual(text: str) -> str | None:
    """A form sends back the usual wording that it showed, which should go on following `accept`."""
    text = "\n".join(line for line in _lines(text) if line not in RULES)
    return None if not text or any(text in wording for wording in USUAL.values()) else text


def _readable(text: str) -> str:
    _example(text)
    return text


OwnRules = Annotated[Statement | None, AfterValidator(lambda text: text and _unless_usual(text))]
OwnExample = Annotated[OwnRules, AfterValidator(lambda text: text and _readable(text))]
