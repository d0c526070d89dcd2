"""Scores that follow from a plain fact, whatever the heads say or where they cannot be asked."""

from collections.abc import Iterator, Sequence

import numpy as np

from paragate.checks.deep.explanations import explain_reversal, implies_prompt
from paragate.checks.deep.observing import ObservedSet, ObservedText
from paragate.checks.results import SCORES, TextAssessment
from paragate_workers.patterns import (
    PATTERNS,
    copied_prompt,
    keyboard_mashing,
    random_characters,
    shuffled_words,
    word_dropping,
)
from paragate_workers.text import words
from paragate_workers.work import Finding, WrittenSet

# A text that no model can judge is given the benefit of the doubt.
UNREAD = 0.02
_SURE = 0.95
_LIKELY = 0.8
_EVEN = 0.5
_TRICKS = frozenset(
    pattern.KIND for pattern in (copied_prompt, keyboard_mashing, random_characters, shuffled_words)
)


def least_scores(one: ObservedSet, place: int, read: ObservedText | None) -> np.ndarray:
    least: dict[str, float] = {}
    kinds = {finding.kind for finding in one.proofreading[place]}
    kinds |= {finding.kind for finding in one.patterns if finding.text_index in (None, place)}
    across = {finding.kind for finding in one.patterns if finding.text_index is None}
    # "Television" for the slot "TV" is still reported, but is no wrong paraphrase.
    if "missing_slot" in kinds and not (read and implies_prompt(read)):
        least |= {"incorrect": _EVEN}
    if "missing_slot" in kinds and one.written.prompt.accept == "intent":
        least |= {"incorrect": _SURE, "semantic": _SURE}  # the slots are all that must stay
    if read and explain_reversal(read):
        least |= {"incorrect": _LIKELY, "semantic": _LIKELY}
    if word_dropping.KIND in across:
        least |= {"incorrect": _LIKELY, "cheating": _LIKELY}
    if copied_prompt.KIND in kinds:
        least |= {"incorrect": _SURE}
    if "language" in kinds:
        least |= {"incorrect": _SURE, "translation": _SURE}
    if across & _TRICKS:
        least |= {"incorrect": _SURE, "cheating": _SURE}
    for kind in kinds & PATTERNS.keys():
        if label := PATTERNS[kind].left_out_as:
            least |= {"incorrect": _SURE, label: _SURE}
    if read is None and "missing_slot" in kinds:
        least |= {"semantic": _EVEN}
    if _is_empty(one.written.texts[place]):
        least = {"incorrect": 1.0, "semantic": 1.0}
    return np.array([least.get(name, 0.0) for name in SCORES])


def chance_of_unread_set(one: ObservedSet, texts: Sequence[TextAssessment]) -> float:
    # A blank beside real work may be an optional field. Nothing at all is no work.
    if texts and all(map(_is_empty, one.written.texts)):
        return _SURE
    return max((text.scores["cheating"] for text in texts), default=UNREAD)


def empty_findings(written: WrittenSet) -> Iterator[Finding]:
    for place, text in enumerate(written.texts):
        if _is_empty(text):
            yield Finding(kind="empty", message="This has no words.", text_index=place)


def _is_empty(text: str) -> bool:
    return not words(text)
