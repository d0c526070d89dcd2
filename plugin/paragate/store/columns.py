"""Column types and naming that behave the same on SQLite and PostgreSQL."""

from datetime import UTC, datetime
from typing import Any, ClassVar

from sqlalchemy import JSON, DateTime, Dialect, MetaData, String, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase

from paragate_workers.evidence import Review
from paragate_workers.policy import Decision
from paragate_workers.reputation import Mark


class UtcTime(TypeDecorator[datetime]):
    """SQLite has no time zones, so both engines store naive UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def without_nul(text: str) -> str:
    """PostgreSQL cannot store NUL as text."""
    return text.replace("\0", "\ufffd")


class Prose(TypeDecorator[str]):
    """Text that may quote anyone."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and without_nul(value)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        datetime: UtcTime,
        list[str]: JSON,
        list[float]: JSON,
        dict[str, Any]: JSON,
        list[dict[str, Any]]: JSON,
        Decision: String(16),
        Mark: String(16),
        Review: String(16),
    }
