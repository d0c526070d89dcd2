"""Key paging: a page costs the same wherever it lies."""

from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from sqlalchemy import ColumnElement, Select, func, literal, select, tuple_
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import InstrumentedAttribute

from paragate.errors import InvalidInputError

Item = TypeVar("Item")

_NEXT = "The last page's `next`."
_CURSOR = r"^[0-9]{1,9}(\.[0-9]{1,24})?(e-[0-9]{1,3})?~([0-9]{1,9}|[0-9a-f]{24})$"


class _Query(BaseModel):
    model_config = ConfigDict(extra="forbid")

    limit: int = Field(default=100, ge=1, le=1000)


class PageQuery(_Query):
    before: int | None = Field(default=None, ge=0, lt=2**31, description=_NEXT)


class SortedQuery(_Query):
    before: str | None = Field(default=None, pattern=_CURSOR, description=_NEXT)


@dataclass(frozen=True, kw_only=True)
class Page(Generic[Item]):
    items: list[Item]
    next: int | str | None


async def newest_first(
    db: AsyncSession,
    query: Select[*tuple[Any, ...]],
    key: InstrumentedAttribute[int],
    page: PageQuery,
) -> Page[Any]:
    """One page of the query's rows. Each row gains its key as a last column."""
    if page.before is not None:
        query = query.where(key < page.before)
    query = query.add_columns(key).order_by(key.desc()).limit(page.limit + 1)
    rows = (await db.execute(query)).all()
    shown = list(rows[: page.limit])
    return Page(items=shown, next=shown[-1][-1] if len(rows) > page.limit else None)


async def sorted_by(
    db: AsyncSession,
    query: Select[*tuple[Any, ...]],
    value: InstrumentedAttribute[Any],
    key: InstrumentedAttribute[Any],
    page: SortedQuery,
    *,
    descending: bool = False,
) -> Page[Any]:
    """One page in the order of a number, with ties in the key's. Each row gains both."""
    columns = [key] if value is key else [value, key]
    if page.before:
        last = _read_cursor(page.before, value, key)[-len(columns) :]
        here, there = (tuple_(*columns), tuple_(*last)) if len(columns) > 1 else (key, last[0])
        query = query.where(here < there if descending else here > there)
    order = [column.desc() if descending else column for column in columns]
    query = query.add_columns(value.label("sort_value"), key.label("sort_key"))
    rows = (await db.execute(query.order_by(*order).limit(page.limit + 1))).all()
    shown = list(rows[: page.limit])
    more = len(rows) > page.limit
    return Page(items=shown, next=f"{shown[-1][-2]}~{shown[-1][-1]}" if more else None)


def count_up_to(query: Select[*tuple[Any, ...]], most: int) -> Select[int]:
    """A count whose cost stops growing."""
    ones = query.with_only_columns(literal(1), maintain_column_froms=True).limit(most)
    return select(func.count()).select_from(ones.subquery())


def unindexed(column: InstrumentedAttribute[Any]) -> ColumnElement[str]:
    """For a condition that most rows meet. SQLite has no statistics, and would search by it."""
    return column + ""


def _read_cursor(cursor: str, *columns: InstrumentedAttribute[Any]) -> list[Any]:
    try:
        return [
            literal(_READERS[column.type.python_type].validate_python(part), column.type)
            for column, part in zip(columns, cursor.split("~"), strict=True)
        ]
    except ValidationError:
        raise InvalidInputError("`before` belongs to another list or order.") from None


_READERS: dict[type, TypeAdapter[Any]] = {
    int: TypeAdapter(Annotated[int, Field(lt=2**31)]),
    float: TypeAdapter(float),
    str: TypeAdapter(str),
}
