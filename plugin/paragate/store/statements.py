"""Statements that leave the session's loaded rows as they are."""

from sqlalchemy import Update, update

from paragate.store.columns import Base


def changing(table: type[Base]) -> Update:
    """For columns that the transaction does not read afterwards: keeping up costs a query."""
    return update(table).execution_options(synchronize_session=False)
