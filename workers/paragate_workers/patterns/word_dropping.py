"""Paraphrases made by deleting words, from the prompt or from the one before."""

from collections.abc import Iterator
from itertools import pairwise

from paragate_workers.patterns.case import Case, dropped_from
from paragate_workers.patterns.pattern import Advice, Habit, Pattern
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
    if not steps or len(steps) >= _TEXTS:
        return steps
    return (
        [*steps, "The work before it was made the same way."] if case.has_run(_cuts, _TEXTS) else []
    )


def _cuts(case: Case) -> list[str]:
    cuts = [
        f"Paraphrase {index + 1} is the prompt without {quoted(dropped)}."
        for index, text in case.texts.items()
        if (dropped := dropped_from(case.prompt, text))
    ]
    return cuts if len(cuts) >= 0.75 * len(case.texts) else []


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="blatant",
    # An honest writer may once shorten their own sentence twice over.
    habit=Habit(sets=2, within=100),
    rule="Use new words; do not just drop or shuffle them.",
    advice=Advice("own_words", "Leaving words out is not enough. How would you say it yourself?"),
    any_language=True,
)
