"""Regressions from DeBERTa's hidden states to each label. Their outputs are inputs of the heads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from paragate.checks.deep.observing import Columns, Observed
from paragate.checks.deep.reading import Reading
from paragate.checks.results import SCORES

CHEATING_BY_INTENT = "cheating_by_intent"  # where a text need only share its prompt's intent
TARGETS = (*SCORES, CHEATING_BY_INTENT)
FORM_WIDTH = 3 * 768  # the first three pools, which hold spelling, grammar and sentence type
LANDMARK_STEPS = 16  # landmarks are stored as bytes, in sixteenths of a standard deviation
_KERNEL_SHARPNESS = 0.35


@dataclass(frozen=True, kw_only=True)
class Probes:
    mean: np.ndarray
    scale: np.ndarray
    form_weights: np.ndarray  # linear, a column for each of TARGETS
    landmarks: np.ndarray
    landmark_weights: np.ndarray  # on the likeness to each landmark

    @cached_property
    def _landmark_states(self) -> np.ndarray:
        states: np.ndarray = self.landmarks / LANDMARK_STEPS
        return states

    @cached_property
    def _outputs(self) -> WeakKeyDictionary[Reading, np.ndarray]:
        """The probes are a last layer on the encoder, so their outputs last as its readings do."""
        return WeakKeyDictionary()

    def apply(self, observed: Observed) -> Columns:
        if not observed.texts:
            return {}
        readings = [text.reading for text in observed.texts]
        if fresh := [one for one in dict.fromkeys(readings) if one not in self._outputs]:
            self._outputs.update(zip(fresh, map(np.copy, self._run(fresh)), strict=True))
        form, kernel = np.hsplit(np.array([self._outputs[one] for one in readings]), 2)
        return probe_columns(form=form, kernel=kernel)

    def _run(self, readings: Sequence[Reading]) -> np.ndarray:
        # In double precision, the size of the batch leaves no trace in the rounded scores.
        flat = np.array([reading.states.ravel() for reading in readings], np.float64)
        states = (flat - self.mean) / self.scale
        form = states[:, :FORM_WIDTH] @ self.form_weights
        return np.hstack([form, likeness(states, self._landmark_states) @ self.landmark_weights])

    def word_scores(self, reading: Reading, label: str) -> np.ndarray:
        """Each word's part in a form probe, whose first pool is a mean over the text."""
        width = reading.word_states.shape[1]
        weights = self.form_weights[:width, SCORES.index(label)] / self.scale[:width]
        scores: np.ndarray = reading.word_states @ weights
        return scores


def flat_states(observed: Observed) -> np.ndarray:
    return np.array([text.reading.states.ravel() for text in observed.texts])


def likeness(states: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """A Gaussian kernel. scikit-learn's works in double precision, which slows fitting fivefold."""
    squares = [np.einsum("ij,ij->i", rows, rows) for rows in (states, landmarks)]
    kernel: np.ndarray = states @ landmarks.T
    kernel -= squares[0][:, None] / 2
    kernel -= squares[1] / 2
    kernel *= 2 * _KERNEL_SHARPNESS / states.shape[1]
    np.exp(kernel, out=kernel)
    return kernel


def probe_columns(*, form: np.ndarray, kernel: np.ndarray) -> Columns:
    return {
        f"{group}.{name}": column
        for group, values in (("form", form), ("probe", kernel))
        for name, column in zip(TARGETS, values.T, strict=True)
    }
