"""How near texts lie to one intent's examples, in a way that no single worker can decide."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paragate.checks.intents.lessons import REQUESTER

# At 1 this is the cosine with the examples' mean. Higher, the nearest examples count for more,
# which suits an intent that is asked for in several unlike ways.
_POWER = 2.5
_WEIGHT_OF_A_WORKER = 3  # at most; a text or a prompt weighs 1


class Nearness(NamedTuple):
    """For each text. Its writer's own examples never count, and any one other worker's may not."""

    least: np.ndarray
    most: np.ndarray
    weight: np.ndarray  # of the examples that count in any case


def nearness(
    texts: np.ndarray, writers: Sequence[int], examples: np.ndarray, voices: Sequence[int]
) -> Nearness:
    """At least one of the examples is the requester's."""
    speakers, spoken_by, counts = np.unique(voices, return_inverse=True, return_counts=True)
    is_worker = speakers != REQUESTER
    weights = np.where(is_worker, np.minimum(counts, _WEIGHT_OF_A_WORKER), counts)
    shares = (np.eye(len(speakers)) * weights / counts).astype(np.float32)[spoken_by]
    to_speakers = _likeness(texts, examples) @ shares
    between = shares.T @ _likeness(examples, examples) @ shares

    heard = (np.array(writers)[:, None] != speakers).astype(np.float32)
    # A cosine with the sum of what is heard. Each column takes one worker out of that sum again.
    out = heard * is_worker
    products = (heard * to_speakers).sum(axis=1, keepdims=True) - out * to_speakers
    to_sum = heard @ between
    squares = (heard * to_sum).sum(axis=1, keepdims=True) - out * (2 * to_sum - between.diagonal())
    near = (products.clip(0) / np.sqrt(squares)) ** (1 / _POWER)
    return Nearness(
        least=near.min(axis=1),
        most=near.max(axis=1),
        weight=heard @ weights - (out * weights).max(axis=1),
    )


def _likeness(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    found: np.ndarray = (some @ others.T).clip(0) ** _POWER
    return found
