"""Key paging: a page costs the same wherever it lies."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import Select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import InstrumentedAttribute

Item = TypeVar("Item")


class PageQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    before: int | None = Field(default=None, ge=0, lt=2**31, description="The last page's `next`.")
    limit: int = Field(default=100, ge=1, le=1000)


@dataclass(frozen=True, kw_only=True)
class Page(Generic[Item]):
    items: list[Item]
    next: int | None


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
