"""Ways of filling the fields without paraphrasing, each with evidence that a person can see.

A pattern is a module with a `KIND` and a `find`, named in `_PATTERNS`. A finding with no
`text_index` covers most of the set; one with an index may be a single slip.
"""

from collections.abc import Sequence

from paragate_workers.patterns import (
    copied_prompt,
    copied_text,
    filler,
    keyboard_mashing,
    random_characters,
    repeated_text,
    reused_template,
    shuffled_words,
    unrelated_text,
    word_dropping,
)
from paragate_workers.patterns.case import Case
from paragate_workers.work import Finding, WrittenSet

_PATTERNS = (
    keyboard_mashing,
    copied_prompt,
    repeated_text,
    word_dropping,
    random_characters,
    shuffled_words,
    filler,
    reused_template,
    copied_text,
    unrelated_text,
)
KINDS: tuple[str, ...] = tuple(pattern.KIND for pattern in _PATTERNS)


def find_patterns(
    written: WrittenSet,
    history: Sequence[WrittenSet],
    peers: Sequence[WrittenSet],
    *,
    similarities: Sequence[float] | None = None,
) -> list[Finding]:
    """Find the patterns in one set.

    `history` is the worker's earlier sets and `peers` other workers' earlier sets on this prompt,
    both oldest first. `similarities` is each text's cosine with the prompt; leave it out where
    the encoder does not know the language.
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
    return [finding for pattern in _PATTERNS for finding in pattern.find(case)]
