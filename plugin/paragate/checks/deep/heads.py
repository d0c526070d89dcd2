"""A head turns a text's columns into one probability. It is plain arrays, fitted elsewhere."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from paragate.checks.deep.observing import Columns

# Columns of `Head.nodes`. A leaf is its own left and right child.
FEATURE, CUT, LEFT, RIGHT, VALUE = range(5)


@dataclass(frozen=True, kw_only=True)
class Head:
    """A logistic regression plus boosted trees, added up as log odds."""

    names: np.ndarray
    weights: np.ndarray
    bias: np.ndarray
    nodes: np.ndarray
    roots: np.ndarray

    def log_odds(self, columns: Columns) -> np.ndarray:
        values = np.array([columns[name] for name in self.names.tolist()]).T
        # Not `@`: BLAS would wake its threads for so small a product, and they spin afterwards.
        linear = np.einsum("ij,j->i", values, self.weights)
        odds: np.ndarray = linear + self.bias + self._trees(values)
        return odds

    def chances(self, columns: Columns) -> np.ndarray:
        chances: np.ndarray = expit(self.log_odds(columns))
        return chances

    @cached_property
    def _links(self) -> np.ndarray:
        return np.ascontiguousarray(self.nodes[:, [FEATURE, LEFT, RIGHT]].T, np.intp)

    def _trees(self, values: np.ndarray) -> np.ndarray:
        feature, left, right = self._links
        at = np.tile(self.roots, (len(values), 1))
        while (left[at] != at).any():
            goes_left = np.take_along_axis(values, feature[at], axis=1) <= self.nodes[at, CUT]
            at = np.where(goes_left, left[at], right[at])
        total: np.ndarray = self.nodes[at, VALUE].sum(axis=1)
        return total
