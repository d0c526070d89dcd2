"""Turns texts and their labels into examples."""

from collections.abc import Sequence
from dataclasses import replace

from paragate.checks.deep.probes import CHEATING_BY_INTENT
from paragate.training.examples import Example
from paragate_workers.work import Prompt, WrittenSet

Labelled = tuple[str, frozenset[str]]

BAD_FAITH = frozenset({"cheating", CHEATING_BY_INTENT})


def labelled(text: str, *labels: str) -> Labelled:
    return text, frozenset([*labels, "incorrect"] if labels else ())


def example_of(prompt: str, texts: Sequence[Labelled]) -> Example:
    return Example(
        written=WrittenSet(prompt=Prompt(text=prompt), texts=tuple(text for text, _ in texts)),
        labels=tuple(labels for _, labels in texts),
    )


def doubtful(prompt: str, texts: Sequence[Labelled]) -> Example:
    """For texts where nobody said whether another meaning, or a reply, came in bad faith."""
    is_unclear = any(labels & {"semantic", "answering"} for _, labels in texts)
    return replace(example_of(prompt, texts), unknown=BAD_FAITH if is_unclear else frozenset())
