"""Text about something else. Shared words cannot tell this: it needs a measure of meaning."""

from collections.abc import Iterator

from paragate_workers.patterns import reused_template
from paragate_workers.patterns.case import Case
from paragate_workers.patterns.pattern import Advice, Pattern
from paragate_workers.wording import quoted
from paragate_workers.work import Finding

KIND = "unrelated_text"

_SIMILARITY = 0.15  # cosine under all-MiniLM-L6-v2; sentences picked at random lie around 0.05


def find(case: Case) -> Iterator[Finding]:
    if case.similarities is None:
        return
    unrelated = {
        index: f"Paraphrase {index + 1}, {quoted(case.written.texts[index])}, "
        "does not seem to be about the prompt."
        for index in case.texts
        if case.similarities[index] < _SIMILARITY
    }
    # A free rewording can lie this far from its prompt, but hardly most of a set.
    if case.is_most(len(unrelated)):
        yield from case.report(KIND, unrelated)


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="noted",
    rule=reused_template.PATTERN.rule,
    advice=Advice("meaning", "Is this still about the same thing as the original?"),
    mechanical=False,
    any_language=True,
)
