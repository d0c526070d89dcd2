"""Which texts a corpus keeps. It reads stored results, so a new choice needs no new assessment."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any, Literal, NamedTuple, get_args

Label = Literal["cheating", "semantic", "linguistic", "misspelling", "answering", "translation"]
FilterName = Literal["sure", "strict"]

SURE = 0.7  # the chance of being wrong from which the default leaves a text out
_LIKELY = 0.5
_PLAIN_FACTS = ("missing_slot", "negation")


class Filtered(NamedTuple):
    labels: tuple[str, ...]
    incorrect: bool  # left out
    unsure: bool  # `strict` leaves it out, and `sure` keeps it


def share_incorrect(labels_of_set: Iterable[Sequence[str]]) -> float:
    labelled = [bool(labels) for labels in labels_of_set]
    return sum(labelled) / len(labelled) if labelled else 0.0


@dataclass(frozen=True, kw_only=True)
class Filter:
    name: FilterName = "sure"
    keep_labels: frozenset[str] = frozenset()

    def leaves_out(self, labels: Iterable[str]) -> bool:
        return not self.keep_labels.issuperset(labels)

    def chance_wrong(self, scores: Mapping[str, float]) -> float:
        """A fault that the requester chooses to keep is no error."""
        if not self.keep_labels:
            return scores["incorrect"]
        others = (name for name in get_args(Label) if name not in self.keep_labels)
        return min(scores["incorrect"], 1 - prod(1 - scores[name] for name in others))

    def apply(
        self, texts: Sequence[Mapping[str, Any]], findings: Iterable[Mapping[str, Any]]
    ) -> list[Filtered]:
        """For one assessed set. The detector's own labels are the strict ones."""
        changed = {one["text_index"] for one in findings if one["kind"] in _PLAIN_FACTS}
        found = []
        for index, text in enumerate(texts):
            strict = tuple(text["labels"])
            if strict and index in changed and not self.leaves_out(strict):
                strict = tuple(dict.fromkeys((*strict, "semantic")))  # a kept typo saves no slot
            sure = strict and _sure_labels(strict, text["scores"], index in changed)
            if not self.leaves_out(strict):  # `sure` never leaves out what `strict` keeps
                sure = tuple(label for label in sure if label in strict)
            labels = sure if self.name == "sure" else strict
            unsure = self.leaves_out(strict) and not self.leaves_out(sure)
            found.append(Filtered(labels, self.leaves_out(labels), unsure))
        return found


def _sure_labels(
    strict: Sequence[str], scores: Mapping[str, float], has_changed_a_fact: bool
) -> tuple[str, ...]:
    if max(scores.values()) < SURE:
        return ("semantic",) if has_changed_a_fact else ()
    labels = [label for label in strict if scores[label] >= _LIKELY]
    if has_changed_a_fact and "semantic" not in labels:
        labels.append("semantic")
    # Surely wrong, for no sure reason. Nobody is said to cheat for want of a better one.
    honest = [label for label in strict if label != "cheating"] or ["semantic"]
    return tuple(labels or [max(honest, key=scores.__getitem__)])
