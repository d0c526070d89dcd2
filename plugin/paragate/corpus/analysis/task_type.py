"""Which of five paraphrasing tasks a pair is most like."""

from dataclasses import dataclass
from functools import cached_property
from math import hypot

import numpy as np

from paragate.checks.ratings import TASK_TYPES
from paragate.corpus.analysis.edits import Edits
from paragate.corpus.analysis.pairs import ReadPair


@dataclass(frozen=True, kw_only=True)
class TaskClassifier:
    """A logistic regression on measures and on TF-IDF of terms, with a column for each task."""

    names: np.ndarray
    weights: np.ndarray
    terms: np.ndarray
    rarities: np.ndarray  # each term's inverse document frequency
    term_weights: np.ndarray
    bias: np.ndarray

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms.tolist())}

    @cached_property
    def _names(self) -> list[str]:
        return list(self.names.tolist())

    def classify(self, measures: dict[str, float], terms: list[str]) -> str:
        scores = np.array([measures[name] for name in self._names]) @ self.weights + self.bias
        if rows := [self._rows[term] for term in terms if term in self._rows]:
            rarities = self.rarities[rows]
            scores += rarities @ self.term_weights[rows] / hypot(*rarities.tolist())
        return TASK_TYPES[int(scores.argmax())]


def task_inputs(pair: ReadPair) -> tuple[dict[str, float], list[str]]:
    edits = Edits(pair.mended.source, pair.mended.text)
    return pair.measures | edits.measures(), edits.terms()
