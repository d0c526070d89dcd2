"""A set in the form that patterns look at, and the comparisons that they share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from paragate_workers.text import words
from paragate_workers.wording import in_brief
from paragate_workers.work import Finding, WrittenSet

Words = tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Case:
    written: WrittenSet
    history: Sequence["Case"] = ()
    peers: Sequence["Case"] = ()
    similarities: Sequence[float] | None = None

    @cached_property
    def prompt(self) -> Words:
        return tuple(words(self.written.prompt.text))

    @cached_property
    def texts(self) -> dict[int, Words]:
        """The texts that have words, by their place in the set."""
        split = enumerate(tuple(words(text)) for text in self.written.texts)
        return {index: text for index, text in split if text}

    def is_most(self, count: int) -> bool:
        """Once may be a slip. A pattern shows at least twice, and in over half of the set."""
        return count >= 2 and 2 * count > len(self.texts)

    def report(self, kind: str, messages: Mapping[int, str]) -> Iterator[Finding]:
        """A finding on the set if the faulty texts are most of it, else one on each of them."""
        if 2 * len(messages) > len(self.written.texts):
            yield Finding(kind=kind, message=in_brief(messages.values()))
        else:
            for index, message in messages.items():
                yield Finding(kind=kind, message=message, text_index=index)


def dropped_from(longer: Sequence[str], shorter: Sequence[str]) -> list[str]:
    """What must go from `longer` to leave `shorter`; nothing if removal alone cannot do it."""
    dropped, kept = [], 0
    for item in longer:
        if kept < len(shorter) and item == shorter[kept]:
            kept += 1
        else:
            dropped.append(item)
    return dropped if kept == len(shorter) else []


def around(core: Words, text: Words) -> tuple[str, str] | None:
    """What stands before and after `core`, if `text` holds it unchanged and something more."""
    before, found, after = f" {' '.join(text)} ".partition(f" {' '.join(core)} ")
    return (before.strip(), after.strip()) if core and found and text != core else None
