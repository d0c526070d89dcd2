"""Words added around a prompt that is itself left unchanged, in every paraphrase."""

from collections.abc import Iterator

from paragate_workers.patterns import small_changes
from paragate_workers.patterns.case import Case, around
from paragate_workers.patterns.pattern import USUAL_WAY, Advice, Pattern
from paragate_workers.wording import listed, quoted
from paragate_workers.work import Finding

KIND = "filler"


def find(case: Case) -> Iterator[Finding]:
    frames = [frame for text in case.texts.values() if (frame := around(case.prompt, text))]
    # One real rewording among three shows that the worker tried.
    if len(frames) >= 3 and len(frames) >= 0.75 * len(case.texts):
        added = listed(quoted(f"{before} … {after}".strip()) for before, after in frames)
        message = f"The prompt is kept word for word, with only {added} added around it."
        yield Finding(kind=KIND, message=message)


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="holds",
    # "Could you…" around the prompt is lazy, but people who label one such set split evenly on it.
    habit=USUAL_WAY,
    rule=small_changes.PATTERN.rule,
    advice=Advice(
        "own_words",
        "Adding words around the original is not enough. How would you say it yourself?",
    ),
    any_language=True,
)
