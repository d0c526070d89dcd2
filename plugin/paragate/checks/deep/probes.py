"""Regressions from DeBERTa's hidden states to each label. Their outputs are inputs of the heads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel

from paragate.checks.deep.observing import Columns
from paragate.checks.deep.reading import Reading
from paragate.checks.results import LABELS

SCORES = ("incorrect", *LABELS)
FORM_WIDTH = 3 * 768  # the first three pools, which hold spelling, grammar and sentence type
LANDMARK_STEPS = 16  # landmarks are stored as bytes, in sixteenths of a standard deviation
_KERNEL_SHARPNESS = 0.35


@dataclass(frozen=True, kw_only=True)
class Probes:
    mean: np.ndarray
    scale: np.ndarray
    form_weights: np.ndarray  # linear, a column for each of SCORES
    landmarks: np.ndarray
    landmark_weights: np.ndarray  # on the likeness to each landmark

    @cached_property
    def _landmark_states(self) -> np.ndarray:
        return self.landmarks / LANDMARK_STEPS

    def apply(self, readings: Sequence[Reading]) -> Columns:
        if not readings:
            return {}
        # In double precision, the size of the batch leaves no trace in the rounded scores.
        states = (flat_states(readings).astype(np.float64) - self.mean) / self.scale
        return probe_columns(
            form=states[:, :FORM_WIDTH] @ self.form_weights,
            kernel=likeness(states, self._landmark_states) @ self.landmark_weights,
        )

    def word_scores(self, reading: Reading, label: str) -> np.ndarray:
        """Each word's part in a form probe, whose first pool is a mean over the text."""
        width = reading.word_states.shape[1]
        weights = self.form_weights[:width, SCORES.index(label)] / self.scale[:width]
        scores: np.ndarray = reading.word_states @ weights
        return scores


def flat_states(readings: Sequence[Reading]) -> np.ndarray:
    return np.array([reading.states.ravel() for reading in readings])


def likeness(states: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    kernel: np.ndarray = rbf_kernel(states, landmarks, gamma=_KERNEL_SHARPNESS / states.shape[1])
    return kernel


def probe_columns(*, form: np.ndarray, kernel: np.ndarray) -> Columns:
    return {
        f"{group}.{name}": column
        for group, values in (("form", form), ("probe", kernel))
        for name, column in zip(SCORES, values.T, strict=True)
    }
