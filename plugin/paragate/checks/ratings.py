"""What the corpus analysis says of one pair. It never counts against anybody's pay."""

from dataclasses import dataclass
from typing import Literal, get_args

# McCarthy and McNamara's ten. The first four are faults, so there a low rating is the good one.
DIMENSIONS = (
    *("garbage", "frozen_expression", "irrelevant", "elaboration", "writing_quality"),
    *("semantic_similarity", "lexical_similarity", "entailment", "syntactic_similarity"),
    "paraphrase_quality",
)
TaskType = Literal["compression", "simplification", "style_transfer", "recaptioning", "entailment"]
TASK_TYPES: tuple[str, ...] = get_args(TaskType)
LOWEST, MIDDLE, HIGHEST = 1.0, 3.5, 6.0  # from the middle up, a rating means yes


@dataclass(frozen=True, kw_only=True)
class Ratings:
    dimensions: dict[str, float | None]  # None where the language has no such check
    overlap: float
    task_type: str | None


@dataclass(frozen=True, kw_only=True, slots=True)
class RatedPair:
    source: str
    text: str
    is_correct: bool
    ratings: Ratings
