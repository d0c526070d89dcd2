"""What the checks give back."""

from dataclasses import dataclass
from typing import Literal, get_args

from paragate.checks.ratings import Ratings
from paragate_workers.filters import Filter, Filtered, Label
from paragate_workers.work import Finding, WrittenSet

LABELS: tuple[str, ...] = get_args(Label)
SCORES = ("incorrect", *LABELS)

Severity = Literal["block", "warn", "info"]


@dataclass(frozen=True, kw_only=True)
class Hint:
    """Advice on a draft. It says only what the instructions could say."""

    kind: str
    severity: Severity
    message: str
    start: int | None = None  # code points
    end: int | None = None
    suggestions: tuple[str, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class TextAssessment:
    """As the `strict` filter has it."""

    incorrect: bool
    labels: tuple[str, ...]
    scores: dict[str, float]  # "incorrect" and each of LABELS


@dataclass(frozen=True, kw_only=True)
class SetAssessment:
    texts: tuple[TextAssessment, ...]
    findings: tuple[Finding, ...]
    cheating: float  # the chance that the set is cheated, from its own text alone
    summary: tuple[float, ...]  # what later sets need to know of this one; stored with it
    model_version: str
    ratings: tuple[Ratings, ...] = ()  # one for each text, where the server has added them

    def filtered(self, text_filter: Filter) -> list[Filtered]:
        return text_filter.apply([*map(vars, self.texts)], map(vars, self.findings))


@dataclass(frozen=True, kw_only=True)
class EarlierSet:
    """A set that is already assessed, as context for later ones."""

    written: WrittenSet
    summary: tuple[float, ...]
