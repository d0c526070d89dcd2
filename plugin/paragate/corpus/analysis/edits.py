"""How a text was made from its source, in terms that say little of the subject."""

from collections.abc import Sequence
from functools import cache
from math import log, log1p
from statistics import fmean

from rapidfuzz.distance import Indel

from paragate.checks.quick.proofreader import shared_proofreader
from paragate.corpus.analysis.plain import plain_form
from paragate.corpus.analysis.register import is_marked
from paragate.corpus.analysis.syntax import (
    PARTS,
    dice,
    parts_of_speech,
    syntactic_similarity,
    without,
)
from paragate_workers.text import words

_CHARACTERS_READ = 1_000
_PERSONAL = frozenset(
    "i me my im ive we us our you your youre u ur thou thee thy ye".split()  # noqa: SIM905
)


class Edits:
    """Both sentences are taken in plain form, so that no corpus's formatting shows."""

    def __init__(self, source: str, text: str) -> None:
        self._plain = plain_form(source[:_CHARACTERS_READ]), plain_form(text[:_CHARACTERS_READ])
        self._source, self._text = map(words, self._plain)
        self._removed = without(self._source, self._text)
        self._added = without(self._text, self._source)

    def measures(self) -> dict[str, float]:
        source, text = self._source, self._text
        measures = {
            "length_ratio": log((len(text) + 1) / (len(source) + 1)),
            "shared": dice(source, text),
            "syntax": syntactic_similarity(source, text),
            "removed_share": len(self._removed) / max(1, len(source)),
            "added_share": len(self._added) / max(1, len(text)),
            "adds_nothing": not self._added,
            "removes_nothing": not self._removed,
            "same_start": source[:2] == text[:2],
            "same_end": source[-2:] == text[-2:],
            "more_sentences": min(2, self._plain[1].count(". ") - self._plain[0].count(". ")),
            "commas": log1p(self._plain[0].count(",")),
            "commas_left": log1p(self._plain[1].count(",")),
            "marked_words": any(map(is_marked, [*source, *text])),
            "marked_words_traded": any(map(is_marked, [*self._removed, *self._added])),
            **self._alignment(),
        }
        named = _named("edits", measures)
        sides = {"source": source, "text": text, "removed": self._removed, "added": self._added}
        for side, its_words in sides.items():
            named |= _named(f"edits.{side}", _traits(its_words))
        return named

    def terms(self) -> list[str]:
        """The words that went, came and stayed."""
        return sorted(
            {
                *(f"-{word}" for word in self._removed),
                *(f"+{word}" for word in self._added),
                *(f"={word}" for word in {*self._source} & {*self._text}),
            }
        )

    def _alignment(self) -> dict[str, float]:
        blocks = Indel.editops(self._source, self._text).as_matching_blocks()
        ends = [(0, 0), *((block.a + block.size, block.b + block.size) for block in blocks)]
        gaps = [(block.a - a, block.b - b) for block, (a, b) in zip(blocks, ends, strict=False)]
        kept = sum(block.size for block in blocks)
        return {
            "cuts": log1p(sum(lost > 0 and not new for lost, new in gaps)),
            "insertions": log1p(sum(new > 0 and not lost for lost, new in gaps)),
            "replacements": log1p(sum(lost > 0 and new > 0 for lost, new in gaps)),
            "longest_cut": log1p(max(lost for lost, _ in gaps)),
            "longest_insertion": log1p(max(new for _, new in gaps)),
            "moved": log1p(len(self._text) - len(self._added) - kept),
        }


def _named(group: str, measures: dict[str, float]) -> dict[str, float]:
    return dict(zip(_names(group, *measures), map(float, measures.values()), strict=True))


@cache  # a pair has a hundred measures, and building their names would take longer than they do
def _names(group: str, *names: str) -> list[str]:
    return [f"{group}.{name}" for name in names]


def _traits(its_words: Sequence[str]) -> dict[str, float]:
    lexicon = shared_proofreader().lexicon
    count = max(1, len(its_words))
    zipfs = list(map(lexicon.zipf, its_words)) or [5.0]
    parts = parts_of_speech(its_words)
    return {
        "count": log1p(min(50, len(its_words))),
        "frequency": fmean(zipfs),
        "rarest": min(zipfs),
        "letters": min(12, sum(map(len, its_words)) / count),
        "unlisted": (len(its_words) - sum(map(lexicon.in_dictionary, its_words))) / count,
        "personal": not _PERSONAL.isdisjoint(its_words),
        **{part: parts.count(part) / count for part in PARTS},
    }
