"""The part of an export's query that chooses by the corpus analysis."""

import operator
import re
from collections import Counter
from collections.abc import AsyncIterator, Callable
from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from paragate.checks.balance import balanced
from paragate.checks.ratings import DIMENSIONS, HIGHEST, LOWEST, TaskType
from paragate.services.fields import RequesterInput
from paragate.store.exported import ExportRow

Pages = AsyncIterator[list[ExportRow]]
Condition = tuple[str, Callable[[float, float], bool], float]

_CONDITION = re.compile(r"(\w+) *(>=|<=|>|<) *(\d+(?:\.\d+)?)")
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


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


class RatingFilter(RequesterInput):
    """With any of these set, a paraphrase that lacks the rating in question is left out."""

    rated: Annotated[str, Field(max_length=1_000), AfterValidator(_understood)] = Field(
        default="", description="Conditions on the dimensions: `paraphrase_quality>=4,garbage<2`."
    )
    min_overlap: float = Field(default=0, ge=0, le=1)
    max_overlap: float = Field(default=1, ge=0, le=1)
    task_type: TaskType | Literal[""] = ""
    balanced: bool = Field(default=False, description="As many from each range of word overlap.")
    per_range: int | None = Field(default=None, ge=1, description="How many. Implies `balanced`.")

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        if self.min_overlap > self.max_overlap:
            raise ValueError("min_overlap is above max_overlap")
        return self

    def is_rated_as_wanted(self, row: ExportRow) -> bool:
        conditions = _conditions(self.rated)
        if row.ratings is None:
            by_overlap = (self.min_overlap, self.max_overlap) != (0, 1) or self._balances
            return not (conditions or self.task_type or by_overlap)
        dimensions = row.ratings["dimensions"]
        return (
            self.min_overlap <= row.ratings["overlap"] <= self.max_overlap
            and self.task_type in ("", row.ratings["task_type"])
            and all(
                dimensions[name] is not None and holds(dimensions[name], limit)
                for name, holds, limit in conditions
            )
        )

    async def drawn_from(self, pages: Callable[[], Pages]) -> Pages:
        """To balance, the pages are read twice: the draw needs every overlap first."""
        if not self._balances:
            async for page in pages():
                yield page
            return
        rows = [
            (_identity(row), row.ratings["overlap"])
            async for page in pages()
            for row in page
            if row.ratings
        ]
        drawn = Counter(rows[at][0] for at in balanced([row[1] for row in rows], self.per_range))

        def take(row: ExportRow) -> bool:
            drawn[_identity(row)] -= 1
            return drawn[_identity(row)] >= 0

        async for page in pages():
            yield list(filter(take, page))

    @property
    def _balances(self) -> bool:
        return self.balanced or self.per_range is not None


def _identity(row: ExportRow) -> int:
    return hash((row.prompt_id, row.paraphrase, row.submitted_at))
