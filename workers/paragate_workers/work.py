"""What a worker was asked, what they wrote, and what can be wrong with it."""

from dataclasses import dataclass
from typing import Literal

Accept = Literal["meaning", "intent"]  # what a paraphrase must share with its prompt
# That a text fits another intent, or none. It changes as more is collected, so it is no evidence.
INTENT_FINDING = "intent"


@dataclass(frozen=True, kw_only=True)
class Prompt:
    text: str
    slots: tuple[str, ...] = ()
    intent: str | None = None  # with none, the prompt is an intent of its own
    accept: Accept = "meaning"


@dataclass(frozen=True, kw_only=True)
class WrittenSet:
    """One worker's paraphrases of one prompt. With no worker, the set stands alone."""

    prompt: Prompt
    texts: tuple[str, ...]
    worker: str | None = None
    seconds: float | None = None


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One thing wrong, in words that a person can check against the text."""

    kind: str
    message: str
    text_index: int | None = None  # None: the whole set
    start: int | None = None  # code points
    end: int | None = None
    other_account: str | None = None  # whose texts these are like; for reviewers, never workers
