"""The prompt handed back as it came."""

from collections.abc import Iterator

from paragate_workers.patterns.case import Case
from paragate_workers.patterns.pattern import Advice, Pattern
from paragate_workers.work import Finding

KIND = "copied_prompt"


def find(case: Case) -> Iterator[Finding]:
    copies = {
        index: f"Paraphrase {index + 1} is the prompt itself."
        for index, text in case.texts.items()
        if text == case.prompt
    }
    return case.report(KIND, copies)


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="blatant",
    rule="Make each version different from the sentence and from the others.",
    advice=Advice("own_words", "Each of these must differ from the original and from the others."),
    any_language=True,
)
