"""One paraphrase handed in more than once."""

from collections.abc import Iterator

from paragate_workers.patterns import copied_prompt
from paragate_workers.patterns.case import Case, Words
from paragate_workers.patterns.pattern import Pattern
from paragate_workers.work import Finding

KIND = "repeated_text"


def find(case: Case) -> Iterator[Finding]:
    first_at: dict[Words, int] = {}
    repeats = {}
    for index, text in case.texts.items():
        first = first_at.setdefault(text, index)
        if first != index and text != case.prompt:
            repeats[index] = f"Paraphrase {index + 1} repeats paraphrase {first + 1}."
    return case.report(KIND, repeats)


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="blatant",
    rule=copied_prompt.PATTERN.rule,
    advice=copied_prompt.PATTERN.advice,
    any_language=True,
)
