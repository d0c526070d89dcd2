"""What is said and done about the work."""

from datetime import datetime
from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from paragate.store.columns import Base, Prose
from paragate.store.tables.parts import (
    NEVER_REUSE_IDS,
    belongs_to,
    new_step,
)
from paragate_workers.evidence import Review
from paragate_workers.policy import Decision


class SetReview(Base):
    """A person's verdict on a set. Only appended to; the latest counts."""

    __tablename__ = "set_reviews"

    id: Mapped[int] = mapped_column(primary_key=True)
    set_id: Mapped[int] = belongs_to("sets", index=True)
    verdict: Mapped[Review | None]  # None: undone, so the model's score counts again
    actor: Mapped[str]
    at: Mapped[datetime]
    step: Mapped[str | None]  # the labelling that it follows from


class TextLabel(Base):
    """A reviewer's labels for one paraphrase; none means correct. Only appended to."""

    __tablename__ = "text_labels"

    id: Mapped[int] = mapped_column(primary_key=True)
    set_id: Mapped[int] = belongs_to("sets", index=True)
    text_index: Mapped[int]
    labels: Mapped[list[str]]
    actor: Mapped[str]
    at: Mapped[datetime]
    # Labels that were given together share a step. A row that undoes it voids them all.
    step: Mapped[str] = mapped_column(default=new_step)
    undoes: Mapped[bool] = mapped_column(default=False)


class Appeal(Base):
    __tablename__ = "appeals"
    __table_args__ = (Index(None, "project_id", "outcome", "id"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[str] = belongs_to("projects")
    worker_id: Mapped[int] = belongs_to("workers", index=True)
    submission_id: Mapped[int | None] = belongs_to("submissions", index=True)  # None: a refusal
    message: Mapped[str]
    filed_at: Mapped[datetime]
    outcome: Mapped[str] = mapped_column(default="open", index=True)  # open, upheld or denied
    answer: Mapped[str | None]
    resolved_at: Mapped[datetime | None]


class Delivery(Base):
    """The outbox. A row commits with the fact that it reports."""

    __tablename__ = "deliveries"
    __table_args__ = (
        Index(None, "state", "next_attempt_at"),
        Index(None, "project_id", "state", "next_attempt_at"),
        Index(None, "project_id", "state", "id"),
        Index(None, "project_id", "id"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    # For pay and reject this is derived from the submission, so there can be only one.
    message_id: Mapped[str] = mapped_column(unique=True)
    project_id: Mapped[str] = belongs_to("projects")
    submission_id: Mapped[int | None] = belongs_to("submissions", index=True)
    worker_id: Mapped[int | None] = belongs_to("workers", index=True)
    channel: Mapped[str]  # webhook, or a platform's name
    type: Mapped[str]
    data: Mapped[dict[str, Any]]
    created_at: Mapped[datetime]
    state: Mapped[str] = mapped_column(default="pending")  # delivered, failed or superseded
    attempts: Mapped[int] = mapped_column(default=0)
    next_attempt_at: Mapped[datetime]
    log: Mapped[list[dict[str, Any]]] = mapped_column(default=list)


class Pause(Base):
    """A platform has asked us to slow down, which holds for every project and node."""

    __tablename__ = "pauses"

    channel: Mapped[str] = mapped_column(primary_key=True)
    until: Mapped[datetime]


class Alert(Base):
    """Something that needs the requester. Each subject is raised once while it stands."""

    __tablename__ = "alerts"
    __table_args__ = (
        Index(None, "project_id", "kind", "subject"),
        Index(None, "project_id", "dismissed_at", "id"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[str] = belongs_to("projects")
    submission_id: Mapped[int | None] = belongs_to("submissions", index=True)
    kind: Mapped[str]
    subject: Mapped[str]
    message: Mapped[str] = mapped_column(Prose)
    raised_at: Mapped[datetime]
    dismissed_at: Mapped[datetime | None]


class AuditEntry(Base):
    """Who did what. Only appended to."""

    __tablename__ = "audit"
    __table_args__ = (Index(None, "project_id", "id"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime]
    actor: Mapped[str]
    action: Mapped[str]
    note: Mapped[str] = mapped_column(Prose)
    project_id: Mapped[str | None] = belongs_to("projects")
    submission_id: Mapped[int | None] = belongs_to("submissions", index=True)
    worker_id: Mapped[int | None] = belongs_to("workers", index=True)


class Tombstone(Base):
    """A keyed hash that stands for work or a block whose rows are not here, as after erasure."""

    __tablename__ = "tombstones"

    digest: Mapped[str] = mapped_column(primary_key=True)
    decision: Mapped[Decision | None]
    platform_status: Mapped[str | None]
    until: Mapped[datetime | None]
