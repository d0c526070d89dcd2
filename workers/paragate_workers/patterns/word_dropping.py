"""Paraphrases made by deleting words, from the prompt or from the one before."""

from collections.abc import Iterator
from itertools import pairwise

from paragate_workers.patterns.case import Case, dropped_from
from paragate_workers.wording import in_brief, quoted
from paragate_workers.work import Finding

KIND = "word_dropping"

# One or two short versions are what a terse, honest writer makes too.
_TEXTS = 3


def find(case: Case) -> Iterator[Finding]:
    if steps := _one_by_one(case) or _from_the_prompt(case):
        yield Finding(kind=KIND, message=in_brief(steps))


def _one_by_one(case: Case) -> list[str]:
    steps = [
        f"Paraphrase {index + 1} is paraphrase {before + 1} without {quoted(dropped)}."
        for (before, longer), (index, shorter) in pairwise(case.texts.items())
        if (dropped := dropped_from(longer, shorter))
    ]
    return steps if case.is_most(len(steps)) else []


def _from_the_prompt(case: Case) -> list[str]:
    steps = _cuts(case)
    if not steps or len(steps) < 0.75 * len(case.texts):
        return []
    # Where a task asks for only one or two paraphrases, the sets before show the pattern.
    shown = len(steps)
    for earlier in reversed(case.history):
        if shown >= _TEXTS or len(_cuts(earlier)) < len(earlier.written.texts):
            break
        shown += len(earlier.texts)
    if shown < _TEXTS:
        return []
    return steps if shown == len(steps) else [*steps, "The work before it was made the same way."]


def _cuts(case: Case) -> list[str]:
    return [
        f"Paraphrase {index + 1} is the prompt without {quoted(dropped)}."
        for index, text in case.texts.items()
        if (dropped := dropped_from(case.prompt, text))
    ]
