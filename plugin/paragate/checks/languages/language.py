"""What a language gives the rest of Paragate."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from paragate.checks.context import Context
from paragate.checks.correction import Correction
from paragate.checks.deep.reading import Pair
from paragate.checks.results import EarlierSet, Hint, SetAssessment
from paragate.checks.steps import Steps
from paragate.errors import InvalidInputError
from paragate_workers.work import Accept, Prompt, WrittenSet


class GivesHints(Protocol):
    def hints(
        self, prompt: Prompt, texts: Sequence[str], context: Context[Any] = ...
    ) -> list[list[Hint]]: ...

    def split(self, written: WrittenSet) -> Any:
        """A set as `context` holds it. It is split into words once, for many drafts."""


class Assesses(Protocol):
    def assess(
        self,
        sets: Sequence[WrittenSet],
        earlier: Sequence[EarlierSet] = ...,
        *,
        on_progress: Callable[[int], None] = ...,
    ) -> Iterator[SetAssessment]: ...

    def deep_hints(self, prompt: Prompt, texts: Sequence[str]) -> list[list[Hint]]: ...

    def pairs_to_read(self, sets: Sequence[WrittenSet]) -> list[Pair]:
        """What its encoders need to read, to assess these sets or give hints on them."""

    def read_ahead(self, pairs: Sequence[Pair]) -> Steps[None]:
        """Does the encoders' work in short steps. What follows at once finds it done."""


@runtime_checkable
class Learns(Protocol):
    def taught(self, correction: Correction) -> Assesses: ...


@dataclass(frozen=True, kw_only=True)
class Language:
    """Its functions import what they need when called: an unused language costs nothing."""

    code: str  # also the name of its extra, if it has one
    name: str
    words: Callable[[str], list[str]]
    load_hints: Callable[[Path | None], GivesHints]  # small enough for a web process
    load_assessor: Callable[[Path | None], Assesses]
    is_written_in: Callable[[str], bool] = lambda text: False  # for certain, by its script
    extra_modules: tuple[str, ...] = ()
    checks_off: tuple[str, ...] = ()  # labels that are never given, and score 0
    accepts_intent: bool = False

    def check_accepts(self, accept: Accept) -> None:
        if accept == "intent" and not self.accepts_intent:
            raise InvalidInputError(
                f"{self.name} texts cannot be accepted by intent, only by meaning."
            )

    def check_installed(self) -> None:
        if not all(map(find_spec, self.extra_modules)):
            raise InvalidInputError(
                f"{self.name} needs the extra paragate[{self.code}]. "
                f'In Paragate\'s folder, run: pip install ".[{self.code}]"'
            )
