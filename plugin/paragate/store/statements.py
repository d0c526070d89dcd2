"""Forms of statement that many services need."""

from typing import Any, TypeVar

from sqlalchemy import BindParameter, Executable, Select, Update, bindparam, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncSession

from paragate.store.columns import Base

Query = TypeVar("Query", bound=Select[*tuple[Any, ...]])


def many(name: str) -> BindParameter[Any]:
    """A parameter that takes a list, for `in_`."""
    return bindparam(name, expanding=True)


def changing(table: type[Base]) -> Update:
    """For columns that the transaction does not read afterwards: keeping up costs a query."""
    return update(table).execution_options(synchronize_session=False)


def locked(query: Query, table: type[Base], *, skip_busy: bool = False) -> Query:
    """Locks the table's rows until the commit, and reads them anew. SQLite needs no row locks."""
    query = query.with_for_update(of=table, key_share=True, skip_locked=skip_busy)
    return query.execution_options(populate_existing=True)


def upserting(db: AsyncSession, table: type[Base]) -> sqlite.Insert | postgresql.Insert:
    """An insert that has `on_conflict_do_update` and `on_conflict_do_nothing`."""
    return (
        sqlite.insert(table) if db.get_bind().dialect.name == "sqlite" else postgresql.insert(table)
    )


async def for_each_row(db: AsyncSession, statement: Executable, rows: list[dict[str, Any]]) -> None:
    """Runs it for all of them in one call, without making an object of each."""
    if rows:
        await (await db.connection()).execute(statement, rows)
