"""The hints that answer every draft at once."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from cachetools import LRUCache

from paragate.checks.context import Context
from paragate.checks.quick import messages
from paragate.checks.quick.english import EnglishCoach
from paragate.checks.quick.meaning import Encoder
from paragate.checks.quick.proofreader import shared_proofreader
from paragate.checks.quick.slots import Slot, enforced_slots, missing_slots
from paragate.checks.results import Hint
from paragate.checks.set_hints import Shown, can_show_pattern, with_set_hints
from paragate_workers.patterns.case import Case
from paragate_workers.work import Prompt, WrittenSet

# One draft's share of the process, in characters. New texts past it get only the blocking rules,
# and past the deadline no hints at all, until the next draft takes them up.
_DRAFT_BUDGET = 10_000
_LEAST_TEXT_COST = 500
_DEADLINE_CPU_SECONDS = 0.1
_SLOTS_LOCATED = 3
_LOCATED_CHARACTERS = 500
_CACHE_BYTES = 24 * 2**20  # each of the two, by a generous estimate


class Coach(Protocol):
    """What one language can say of the drafts for one prompt."""

    def normalise(self, text: str) -> str:
        """Equal for texts that are repeats of each other, and empty for one with no words."""

    def changed_into(self, slot: Slot, text: str) -> tuple[int, int] | None:
        """The place of what looks like the slot, written another way."""

    def advise(self, text: str, normalised: str) -> list[Hint]:
        """The hints that do not block."""

    def patterns(self, written: WrittenSet, context: Context[Any]) -> Shown:
        """What the assessment will find in the set, as far as no large model is needed."""


class _Original:
    """A prompt, with everything that can be worked out before a draft arrives."""

    def __init__(self, prompt: Prompt, coach: Coach) -> None:
        self.coach = coach
        self.normalised = coach.normalise(prompt.text)
        self.slots = enforced_slots(prompt)
        self.characters = len(prompt.text) + sum(map(len, prompt.slots))


@dataclass(frozen=True, kw_only=True, slots=True)
class _Checked:
    normalised: str
    hints: tuple[Hint, ...]
    size: int


_UNCHECKED = _Checked(normalised="", hints=(), size=0)
_ALONE: Context[Any] = Context()
_WRITER = "the writer of the draft"  # patterns look for copies only in a known worker's set


class QuickHints:
    """Not thread-safe: one belongs to one event loop."""

    def __init__(
        self,
        coach_for: Callable[[Prompt], Coach],
        split: Callable[[WrittenSet], Any] = lambda written: Case(written=written),
    ) -> None:
        self._coach_for, self._split = coach_for, split
        self._originals: LRUCache[Prompt, _Original] = LRUCache(
            _CACHE_BYTES, lambda original: min(4_000 + 100 * original.characters, 2**22)
        )
        self._checked: LRUCache[tuple[Prompt, str], _Checked] = LRUCache(
            _CACHE_BYTES, lambda checked: checked.size
        )

    @classmethod
    def load(cls, models_folder: Path | None = None) -> "QuickHints":
        """For English."""
        encoder = Encoder(models_folder)
        return cls(partial(EnglishCoach, shared_proofreader(), encoder))

    def split(self, written: WrittenSet) -> Any:
        return self._split(written)

    def hints(
        self, prompt: Prompt, texts: Sequence[str], context: Context[Any] = _ALONE
    ) -> list[list[Hint]]:
        """A list for each text of a set, with those that block first."""
        hints = self._on_each_text(prompt, texts)
        if not can_show_pattern(texts):
            return hints
        written = WrittenSet(prompt=prompt, texts=tuple(texts), worker=_WRITER)
        return with_set_hints(hints, texts, self._original(prompt).coach.patterns(written, context))

    def _on_each_text(self, prompt: Prompt, texts: Sequence[str]) -> list[list[Hint]]:
        budget = _DRAFT_BUDGET
        deadline = time.thread_time() + _DEADLINE_CPU_SECONDS
        first_with: dict[str, int] = {}
        answer = []
        for index, text in enumerate(texts):
            key = (prompt, text)
            checked = self._checked.get(key, _UNCHECKED)
            if checked is _UNCHECKED and (budget == _DRAFT_BUDGET or time.thread_time() < deadline):
                checked = self._check(self._original(prompt), text, advise=budget > 0)
                if budget > 0:
                    self._checked[key] = checked
                budget -= max(_LEAST_TEXT_COST, len(text))
            first = first_with.setdefault(checked.normalised, index)
            if first < index and checked.normalised:
                answer.append([messages.repeats_sibling(first)])
            else:
                answer.append(list(checked.hints))
        return answer

    def _original(self, prompt: Prompt) -> _Original:
        if (original := self._originals.get(prompt)) is None:
            original = self._originals[prompt] = _Original(prompt, self._coach_for(prompt))
        return original

    def _check(self, original: _Original, text: str, advise: bool) -> _Checked:
        normalised = original.coach.normalise(text)
        if not normalised:
            hints = [messages.EMPTY]
        elif normalised == original.normalised:
            hints, normalised = [messages.REPEATS_PROMPT], ""
        else:
            hints = list(_slot_hints(original, text, locate=advise))
            if advise:
                changed = [hint for hint in hints if hint.suggestions]
                advice = original.coach.advise(text, normalised)
                hints += [hint for hint in advice if not any(_overlap(hint, c) for c in changed)]
        size = 500 * (1 + len(hints)) + 4 * (len(text) + len(normalised) + original.characters)
        return _Checked(normalised=normalised, hints=tuple(hints), size=size)


def _slot_hints(original: _Original, text: str, locate: bool) -> Iterator[Hint]:
    for count, slot in enumerate(missing_slots(original.slots, text)):
        place = None
        if locate and count < _SLOTS_LOCATED and len(text) <= _LOCATED_CHARACTERS:
            place = original.coach.changed_into(slot, text)
        yield (
            messages.changed_slot(slot.value, *place)
            if place
            else messages.missing_slot(slot.value)
        )


def _overlap(first: Hint, second: Hint) -> bool:
    return (first.start or 0) < (second.end or 0) and (second.start or 0) < (first.end or 0)
