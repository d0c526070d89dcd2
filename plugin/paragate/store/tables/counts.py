"""Counts that spare the dashboard from reading all the work."""

from typing import Any

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column

from paragate.store.columns import Base
from paragate.store.tables.parts import belongs_to


class Tally(Base):
    """One of a project's running counts."""

    __tablename__ = "tallies"

    project_id: Mapped[str] = belongs_to("projects", primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    period: Mapped[int] = mapped_column(primary_key=True)  # 0 for a count over all time
    key: Mapped[str] = mapped_column(primary_key=True)
    count: Mapped[int]


class Counted(Base):
    """What a submission has added to the counts, so that a change can take it back exactly."""

    __tablename__ = "counted"

    submission_id: Mapped[int] = belongs_to("submissions", primary_key=True)
    counts: Mapped[list[list[Any]]] = mapped_column(JSON)
