"""The server's secrets and keys, and its projects with their prompts."""

from datetime import datetime
from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from paragate.store.columns import Base
from paragate.store.tables.parts import (
    NEVER_REUSE_IDS,
    WorkCounts,
    belongs_to,
)


class Secret(Base):
    __tablename__ = "secrets"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class ApiKey(Base):
    __tablename__ = "api_keys"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    role: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime]
    revoked_at: Mapped[datetime | None]


class Project(Base):
    __tablename__ = "projects"

    id: Mapped[str] = mapped_column(primary_key=True)
    public_key: Mapped[str] = mapped_column(unique=True)
    webhook_secret: Mapped[str]
    former_secret: Mapped[str | None]  # also signs until `former_secret_until`
    former_secret_until: Mapped[datetime | None]
    options: Mapped[dict[str, Any]]
    # Each pay that the project has had, oldest first. Only appended to.
    rates: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    created_at: Mapped[datetime]
    webhook_gone_at: Mapped[datetime | None]
    breaker_tripped_at: Mapped[datetime | None]
    breaker_reset_at: Mapped[datetime | None]
    reconcile_at: Mapped[datetime | None]
    recount_after: Mapped[int | None]  # submissions past this id are counted by an earlier filter


class Refit(Base):
    """For a project that has accepted by intent: how up to date its texts' fits are."""

    __tablename__ = "refits"

    project_id: Mapped[str] = belongs_to("projects", primary_key=True)
    version: Mapped[int] = mapped_column(default=0)  # rises when its prompts or its work change
    applying: Mapped[int] = mapped_column(default=0)  # the version of the latest pass over them
    after: Mapped[int | None]  # the last submission that the pass has done; None once it is over
    began_at: Mapped[datetime]
    due_at: Mapped[datetime]  # when a job may take the next turn


class ProjectPrompt(WorkCounts, Base):
    __tablename__ = "prompts"
    __table_args__ = (
        Index(None, "project_id", "dealt", "position"),
        Index(None, "project_id", "confirmed", "position", "id"),
        Index(None, "project_id", "confirmed", "paid_sets", "id"),
        Index(None, "project_id", "confirmed", "error_rate", "id"),
        Index(None, "project_id", "confirmed", "looks_ambiguous", "position", "id"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    project_id: Mapped[str] = belongs_to("projects")
    text: Mapped[str]
    slots: Mapped[list[str]]
    intent: Mapped[str | None]  # None: it is an intent of its own
    position: Mapped[int] = mapped_column(default=0)
    confirmed: Mapped[bool]  # false: only a worker's page has named it
    at_fault: Mapped[bool] = mapped_column(default=False)
    dealt: Mapped[int] = mapped_column(default=0)  # live deals; the lowest is dealt next
    taken: Mapped[int] = mapped_column(default=0)  # those that count towards its wanted sets

    paid_sets: Mapped[int] = mapped_column(default=0)
    sincere_sets: Mapped[int] = mapped_column(default=0)  # not cheated
    misread_sets: Mapped[int] = mapped_column(default=0)  # sincere, and mostly of another meaning
    looks_ambiguous: Mapped[bool] = mapped_column(default=False)
    doubts: Mapped[int] = mapped_column(default=0)  # paid texts that wait on the Rescue page
