"""Hints on a set as a whole. They come from the patterns, so none can hold pay unannounced."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paragate.checks.merging import says_it_all
from paragate.checks.results import Hint, Severity
from paragate_workers.patterns import PATTERNS, patterns_for, patterns_of, unrelated_text
from paragate_workers.patterns.case import Case
from paragate_workers.text import words
from paragate_workers.work import Finding, Prompt, WrittenSet

_LONGEST_SET = 10_000  # characters; everyone else's drafts would wait for a longer one


class Shown(NamedTuple):
    findings: Sequence[Finding]
    possible: Sequence[str] = ()  # kinds that would be found after more sets like this one


def shown_in(case: Case) -> Shown:
    findings = patterns_of(case)
    return Shown(findings, [one.kind for one in patterns_for(case) if one.could_show(case)])


def can_show_pattern(texts: Sequence[str]) -> bool:
    """A set with a blank field is still being written, and the page does not let it be sent."""
    return all(map(str.strip, texts)) and 0 < sum(map(len, texts)) <= _LONGEST_SET


def with_set_hints(hints: list[list[Hint]], texts: Sequence[str], shown: Shown) -> list[list[Hint]]:
    if not (shown.findings or shown.possible):
        return hints
    return [
        _joined(own, _hints_on(index, shown)) if words(text) else own
        for index, (own, text) in enumerate(zip(hints, texts, strict=True))
    ]


def with_unrelated_hint(
    hints: list[list[Hint]], prompt: Prompt, texts: Sequence[str], similarities: Sequence[float]
) -> list[list[Hint]]:
    """For the deep hints: the one pattern that needs an encoder's view of every text."""
    case = Case(written=WrittenSet(prompt=prompt, texts=tuple(texts)), similarities=similarities)
    return with_set_hints(hints, texts, Shown(list(unrelated_text.find(case))))


def _hints_on(index: int, shown: Shown) -> Iterator[Hint]:
    for finding in shown.findings:
        if finding.text_index in (None, index):
            yield _hint(finding.kind, "warn", finding.start, finding.end)
    for kind in shown.possible:
        yield _hint(kind, "info")


def _hint(kind: str, severity: Severity, start: int | None = None, end: int | None = None) -> Hint:
    return Hint(**PATTERNS[kind].advice._asdict(), severity=severity, start=start, end=end)


def _joined(own: list[Hint], on_set: Iterator[Hint]) -> list[Hint]:
    if says_it_all(own):
        return own
    for hint in on_set:
        kinds = {one.kind for one in own}
        if hint.kind in kinds or (hint.severity == "info" and "too_close" in kinds):
            continue
        # The warning says what the milder hint on closeness did.
        own = [*(one for one in own if one.kind != "too_close"), hint]
    return own
