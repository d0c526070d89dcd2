"""The part of an export's query that chooses by the corpus analysis."""

import operator
import re
from collections import Counter
from collections.abc import AsyncIterator, Callable
from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from paragate.checks.balance import balanced
from paragate.checks.languages import DEFAULT, Language
from paragate.checks.overlap import Split, overlap_of
from paragate.checks.ratings import DIMENSIONS, HIGHEST, LOWEST, TASK_TYPES, TaskType
from paragate.errors import InvalidInputError
from paragate.services.core.fields import RequesterInput
from paragate.store.exported import ExportRow
from paragate_workers.wording import listed

Pages = AsyncIterator[list[ExportRow]]
Condition = tuple[str, Callable[[float, float], bool], float]
LeftOut = Literal["unwanted", "unrated"]

_CONDITION = re.compile(r"(\w+) *(>=|<=|>|<) *(\d+(?:\.\d+)?)")
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_BEYOND_ENGLISH = ("irrelevant", "semantic_similarity", "lexical_similarity", "entailment")


def dimensions_in(language: Language) -> tuple[str, ...]:
    return DIMENSIONS if language is DEFAULT else _BEYOND_ENGLISH


def task_types_in(language: Language) -> tuple[str, ...]:
    return TASK_TYPES if language is DEFAULT else ()


@lru_cache(maxsize=16)
def _conditions(text: str) -> tuple[Condition, ...]:
    conditions = []
    for part in filter(None, map(str.strip, text.split(","))):
        if not (match := _CONDITION.fullmatch(part)):
            raise ValueError(f"{part!r} is not like paraphrase_quality>=4")
        if match[1] not in DIMENSIONS:
            raise ValueError(f"{match[1]!r} is none of {', '.join(DIMENSIONS)}")
        if not LOWEST <= float(match[3]) <= HIGHEST:
            raise ValueError(f"ratings run from 1 to 6, so {part!r} cannot be meant")
        conditions.append((match[1], _COMPARISONS[match[2]], float(match[3])))
    return tuple(conditions)


def _understood(text: str) -> str:
    _conditions(text)
    return text


def _task_type(given: object) -> str:
    """Also as the report writes it: "Style transfer"."""
    name = re.sub("[ -]", "_", str(given).strip().lower())
    if name not in ("", *TASK_TYPES):
        raise ValueError(f"must be one of {', '.join(TASK_TYPES)}")
    return name


class RatingFilter(RequesterInput):
    """`rated` and `task_type` leave out a paraphrase that lacks the rating in question."""

    rated: Annotated[str, Field(max_length=1_000), AfterValidator(_understood)] = Field(
        default="", description="Conditions on the dimensions: `paraphrase_quality>=4,garbage<2`."
    )
    min_overlap: float = Field(default=0, ge=0, le=1)
    max_overlap: float = Field(default=1, ge=0, le=1)
    task_type: Annotated[TaskType | Literal[""], BeforeValidator(_task_type)] = ""
    balanced: bool = Field(default=False, description="As many from each range of word overlap.")
    per_range: int | None = Field(default=None, ge=1, description="How many. Implies `balanced`.")

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        if self.min_overlap > self.max_overlap:
            raise ValueError("min_overlap is above max_overlap")
        return self

    def check_against(self, language: Language) -> None:
        """A filter on what the language is never rated on could only give an empty file."""
        offered = dimensions_in(language)
        for name, _, _ in _conditions(self.rated):
            if name not in offered:
                raise InvalidInputError(
                    f"This project is in {language.name}, where {name} is not rated. "
                    f"Its dimensions are {listed(offered)}."
                )
        if self.task_type and not task_types_in(language):
            raise InvalidInputError(
                f"This project is in {language.name}, and only {DEFAULT.name} has task types."
            )

    def why_left_out(self, row: ExportRow, split: Split) -> LeftOut | None:
        is_bounded = (self.min_overlap, self.max_overlap) != (0, 1)
        if is_bounded and not self.min_overlap <= _overlap(row, split) <= self.max_overlap:
            return "unwanted"
        ratings = row.ratings or {"dimensions": {}, "task_type": None}
        for name, holds, limit in _conditions(self.rated):
            if (rating := ratings["dimensions"].get(name)) is None:
                return "unrated"
            if not holds(rating, limit):
                return "unwanted"
        if self.task_type not in ("", ratings["task_type"]):
            return "unwanted" if ratings["task_type"] else "unrated"
        return None

    async def drawn_from(self, pages: Callable[[], Pages], split: Split) -> Pages:
        """To balance, the pages are read twice: the draw needs every overlap first."""
        if not self._balances:
            async for page in pages():
                yield page
            return
        rows = [(_identity(row), _overlap(row, split)) async for page in pages() for row in page]
        drawn = Counter(rows[at][0] for at in balanced([row[1] for row in rows], self.per_range))

        def take(row: ExportRow) -> bool:
            drawn[_identity(row)] -= 1
            return drawn[_identity(row)] >= 0

        async for page in pages():
            yield list(filter(take, page))

    @property
    def _balances(self) -> bool:
        return self.balanced or self.per_range is not None


def _overlap(row: ExportRow, split: Split) -> float:
    """It needs no model, so a machine-made or unassessed paraphrase has one too."""
    return row.ratings["overlap"] if row.ratings else overlap_of(row.source, row.paraphrase, split)


def _identity(row: ExportRow) -> int:
    return hash((row.prompt_id, row.paraphrase, row.submitted_at))
