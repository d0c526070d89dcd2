"""Ways of filling the fields without paraphrasing, each with evidence that a person can see.

A pattern is a module with a `PATTERN`, named in `_MODULES`. A finding with no `text_index` covers
most of the set; one with an index may be a single slip.
"""

from collections.abc import Sequence
from importlib import import_module

from paragate_workers.patterns.case import Case
from paragate_workers.patterns.pattern import Pattern
from paragate_workers.work import Finding, WrittenSet

_MODULES = (
    "keyboard_mashing",
    "copied_prompt",
    "repeated_text",
    "word_dropping",
    "random_characters",
    "shuffled_words",
    "filler",
    "reused_template",
    "copied_text",
    "unrelated_text",
    "small_changes",
    "word_salad",
    "near_copy",
    "chatbot_reply",
    "markup",
)
PATTERNS: dict[str, Pattern] = {
    pattern.kind: pattern
    for pattern in (import_module(f"{__name__}.{name}").PATTERN for name in _MODULES)
}
RULES = tuple(dict.fromkeys(pattern.rule for pattern in PATTERNS.values()))


def find_patterns(
    written: WrittenSet,
    history: Sequence[WrittenSet],
    peers: Sequence[WrittenSet],
    *,
    similarities: Sequence[float] | None = None,
) -> list[Finding]:
    """Find the patterns in one English set.

    `history` is the worker's earlier sets and `peers` other workers' earlier sets on this prompt,
    both oldest first. `similarities` is each text's cosine with the prompt, where it is known.
    """
    case = Case(
        written=written,
        history=[Case(written=earlier) for earlier in history],
        peers=[Case(written=earlier) for earlier in peers],
        similarities=similarities,
    )
    return patterns_of(case)


def patterns_of(case: Case) -> list[Finding]:
    """For a caller that keeps its earlier cases, so that each is split into words only once."""
    return [finding for pattern in patterns_for(case) for finding in pattern.find(case)]


def patterns_for(case: Case) -> list[Pattern]:
    return [one for one in PATTERNS.values() if case.is_english or one.any_language]
