"""Which texts the intents are learnt from. The choice does not depend on their order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from zlib import crc32

from paragate_workers.filters import Filter
from paragate_workers.text import normalise
from paragate_workers.work import Prompt, WrittenSet

REQUESTER = 0  # the voice of the prompts
TEACHING = Filter(keep_labels=frozenset({"misspelling", "linguistic"}))

_MOST_FOR_AN_INTENT = 200
_MOST_IN_ALL = 100_000  # of collected texts, and again of prompts
_MOST_OF_A_WORKER = 20  # for one intent
_LIKELY_CHEATED = 0.5


class Intent(NamedTuple):
    name: str
    is_prompt: bool  # a prompt with no intent is one of its own, and `name` is its text

    @classmethod
    def of(cls, prompt: Prompt) -> "Intent":
        return cls(prompt.intent or prompt.text, not prompt.intent)


class Example(NamedTuple):
    text: str
    voice: int


def voice_of(worker: str | None, text: str) -> int:
    """Where nobody is named, each distinct text speaks for itself."""
    return 1 + _digest(f"worker {worker}" if worker else normalise(text))


class Lessons:
    """Takes all the prompts first, then any amount of work. It keeps a bounded sample of each."""

    def __init__(self) -> None:
        self._prompts: dict[Intent, set[Example]] = defaultdict(set)
        self._collected: dict[Intent, set[Example]] = defaultdict(set)

    def add_prompt(self, prompt: Prompt) -> None:
        self._add(self._prompts, Intent.of(prompt), Example(prompt.text, REQUESTER))

    def add_work(self, written: WrittenSet, cheating: float, kept: Iterable[bool]) -> None:
        """`kept` is by TEACHING, before the texts' fit to the intents is judged."""
        intent = Intent.of(written.prompt)
        if cheating >= _LIKELY_CHEATED or intent not in self._prompts:
            return
        for text, is_kept in zip(written.texts, kept, strict=True):
            if is_kept and normalise(text):
                self._add(self._collected, intent, Example(text, voice_of(written.worker, text)))

    def __iter__(self) -> Iterator[tuple[Intent, list[Example]]]:
        for intent in sorted(self._prompts):
            collected = self._collected.get(intent, ())
            yield intent, [*self._sample(self._prompts[intent]), *self._sample(collected)]

    @property
    def _most(self) -> int:
        return max(1, min(_MOST_FOR_AN_INTENT, _MOST_IN_ALL // len(self._prompts)))

    def _add(self, kept: dict[Intent, set[Example]], intent: Intent, example: Example) -> None:
        kept[intent].add(example)
        if len(kept[intent]) > 2 * self._most:
            kept[intent] = set(self._sample(kept[intent]))

    def _sample(self, examples: Iterable[Example]) -> list[Example]:
        chosen, taken = [], Counter[int]()
        for one in sorted(examples, key=lambda one: (_digest(one.text), one)):
            taken[one.voice] += 1
            if one.voice == REQUESTER or taken[one.voice] <= _MOST_OF_A_WORKER:
                chosen.append(one)
        return chosen[: self._most]


def _digest(text: str) -> int:
    return crc32(text.encode(errors="replace"))
