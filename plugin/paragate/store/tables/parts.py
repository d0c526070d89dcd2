"""What several tables are built from."""

import secrets
from typing import Any

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column

# Tokens and links name rows by id, so an erased row's id must never come back.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


def belongs_to(table: str, *, index: bool = False, primary_key: bool = False) -> Any:
    key = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return mapped_column(key, index=index, primary_key=primary_key)


def partial_index(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    only = text(where)
    return Index(name, *columns, unique=unique, sqlite_where=only, postgresql_where=only)


def new_step() -> str:
    return secrets.token_hex(8)


class WorkCounts:
    """Assessed work, counted on the row itself so that lists can be sorted by an index."""

    sets: Mapped[int] = mapped_column(default=0)
    paraphrases: Mapped[int] = mapped_column(default=0)
    incorrect: Mapped[int] = mapped_column(default=0)
    error_rate: Mapped[float] = mapped_column(default=0.0)
