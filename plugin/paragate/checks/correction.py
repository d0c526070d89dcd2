"""What a requester's reviewers taught, as plain numbers that fit in a database row or a call."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Correction:
    """A head's new log odds are `slope * old + weights @ columns + bias`."""

    base: str  # the version of the model that it was fitted to; it means nothing to any other
    columns: list[str]
    # By the score's name.
    slopes: dict[str, float]
    weights: dict[str, list[float]]
    biases: dict[str, float]
