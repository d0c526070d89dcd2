"""A set in the form that patterns look at, and the comparisons that they share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from paragate_workers.patterns.padding import unpadded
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
    is_english: bool = True

    @cached_property
    def prompt(self) -> Words:
        return tuple(words(self.written.prompt.text))

    @cached_property
    def texts(self) -> dict[int, Words]:
        """The texts that have words, by their place in the set."""
        split = enumerate(tuple(words(text)) for text in self.written.texts)
        return {index: text for index, text in split if text}

    @cached_property
    def cores(self) -> dict[int, Words]:
        """The texts without "please" and the like."""
        return {index: unpadded(text) for index, text in self.texts.items()}

    @cached_property
    def bags(self) -> list[frozenset[str]]:
        """The cores, in any order of words."""
        return [frozenset(core) for core in self.cores.values()]

    @cached_property
    def new_words(self) -> frozenset[str]:
        return frozenset().union(*self.texts.values()).difference(self.prompt)

    def has_run(self, faults: Callable[["Case"], Sequence[str]], texts: int) -> bool:
        """Where a task asks for only one or two paraphrases, the sets before show a pattern."""
        shown = len(faults(self))
        for earlier in reversed(self.history):
            if shown >= texts or len(faults(earlier)) < len(earlier.written.texts):
                break
            shown += len(earlier.texts)
        return shown >= texts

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


def differ(one: Words, other: Words) -> bool:
    """Prompts that differ in little more than a slot fairly get the same wording."""
    return 2 * len(set(one) & set(other)) < min(len(set(one)), len(set(other)))


def around(core: Words, text: Words) -> tuple[str, str] | None:
    """What stands before and after `core`, if `text` holds it unchanged and something more."""
    before, found, after = f" {' '.join(text)} ".partition(f" {' '.join(core)} ")
    return (before.strip(), after.strip()) if core and found and text != core else None
