"""Workers, and what they submit."""

from datetime import datetime
from random import random
from typing import Any

from sqlalchemy import CheckConstraint, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from paragate.store.columns import Base
from paragate.store.tables.parts import (
    NEVER_REUSE_IDS,
    WorkCounts,
    belongs_to,
    partial_index,
)
from paragate_workers.evidence import Review
from paragate_workers.policy import Decision
from paragate_workers.reputation import Mark


class Worker(WorkCounts, Base):
    """A verified worker. The reputation columns are a copy, for lists, of what evidence gives."""

    __tablename__ = "workers"
    __table_args__ = (
        Index(None, "reputation", "id"),
        Index(None, "standing", "rated_at"),
        Index(None, "sets", "id"),
        Index(None, "error_rate", "id"),
        Index(None, "held", "id"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    external_id: Mapped[str] = mapped_column(unique=True)
    mark: Mapped[Mark | None]
    mark_until: Mapped[datetime | None]
    cleared_at: Mapped[datetime | None]  # evidence up to here is forgiven
    reputation: Mapped[float]
    standing: Mapped[str]
    rated_at: Mapped[datetime]
    held: Mapped[int] = mapped_column(default=0)  # submissions on hold now


class Submission(Base):
    """One worker's go at a task. The row begins when its session opens."""

    __tablename__ = "submissions"
    __table_args__ = (
        UniqueConstraint("project_id", "receipt"),
        # One payment for each of the platform's ids; a mere claim cannot take one.
        partial_index(
            "uq_submissions_verified_id",
            "project_id",
            "external_id",
            where="worker_id IS NOT NULL",
            unique=True,
        ),
        # Nothing is decided for a worker who is only claimed.
        CheckConstraint("decision = 'pending' OR worker_id IS NOT NULL", name="verified_first"),
        Index(None, "project_id", "external_id"),
        Index(None, "project_id", "id"),
        Index(None, "project_id", "decision", "id"),
        Index(None, "project_id", "first_decided_at"),
        partial_index("ix_submissions_to_assess", "submitted_at", where="assess_at IS NOT NULL"),
        Index(None, "awaits_policy", "settles_at"),
        Index(None, "project_id", "decision", "draw"),
        Index(None, "project_id", "decision", "submitted_at"),
        Index(None, "project_id", "labelled_at"),
        Index(None, "recount", "id"),
        partial_index(
            "ix_submissions_unverified",
            "project_id",
            "decision",
            "id",
            where="worker_id IS NULL AND submitted_at IS NOT NULL",
        ),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[str] = belongs_to("projects")
    receipt: Mapped[str]
    external_id: Mapped[str | None]
    named_as: Mapped[str | None]  # the id that its results file would give it without this row
    claimed_worker: Mapped[str | None] = mapped_column(index=True)
    worker_id: Mapped[int | None] = belongs_to("workers", index=True)  # set once verified
    displaced: Mapped[bool] = mapped_column(default=False)  # its id went to another session
    preview: Mapped[bool] = mapped_column(default=False)
    opened_at: Mapped[datetime]
    abandon_at: Mapped[datetime | None] = mapped_column(index=True)

    submitted_at: Mapped[datetime | None]
    content_digest: Mapped[str | None]
    late: Mapped[bool] = mapped_column(default=False)
    missing_sets: Mapped[int] = mapped_column(default=0)

    assess_at: Mapped[datetime | None]  # when a job may take it; None once assessed
    assess_attempts: Mapped[int] = mapped_column(default=0)
    settles_at: Mapped[datetime | None]
    awaits_policy: Mapped[bool] = mapped_column(default=False)
    paused_by_breaker: Mapped[bool] = mapped_column(default=False)
    importing: Mapped[bool] = mapped_column(default=False)  # waits for the rest of its file

    decision: Mapped[Decision] = mapped_column(default="pending")
    reasons: Mapped[list[str]] = mapped_column(default=list)
    would_have: Mapped[Decision | None]  # in shadow mode, and for unverified work
    decided_by: Mapped[str | None]  # policy, reviewer, deadline or platform
    decided_at: Mapped[datetime | None]
    first_decision: Mapped[Decision | None]  # the policy's, which the breaker watches
    first_decided_at: Mapped[datetime | None]
    listed_at: Mapped[datetime | None]  # the platform had it finished before its work came here
    deadline_warned: Mapped[bool] = mapped_column(default=False)
    return_requested: Mapped[bool] = mapped_column(default=False)
    platform_status: Mapped[str | None]
    confirmed_at: Mapped[datetime | None]  # the platform acknowledged a final decision

    draw: Mapped[float] = mapped_column(default=random)  # the lowest are the sample for review
    labelled_at: Mapped[datetime | None]
    # Any update sets this, so no service has to remember the dashboard's counts.
    recount: Mapped[bool] = mapped_column(default=True, onupdate=True)


class Proposal(Base):
    """A decision that waits out its grace period, and can be undone until then."""

    __tablename__ = "proposals"

    submission_id: Mapped[int] = belongs_to("submissions", primary_key=True)
    decision: Mapped[Decision]
    reasons: Mapped[list[str]]
    verdict: Mapped[Review | None]
    decided_by: Mapped[str]
    actor: Mapped[str]
    effective_at: Mapped[datetime] = mapped_column(index=True)


class Deal(Base):
    """A prompt in a session. It may come from the worker's page, so it carries its own text."""

    __tablename__ = "deals"

    submission_id: Mapped[int] = belongs_to("submissions", primary_key=True)
    prompt_id: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int]
    text: Mapped[str]
    slots: Mapped[list[str]]
    required: Mapped[bool]
    counted: Mapped[bool] = mapped_column(default=False)  # in its prompt's `dealt`


class StoredSet(Base):
    """A submitted set with its assessment. Ids are in the order of submission."""

    __tablename__ = "sets"
    __table_args__ = (
        UniqueConstraint("submission_id", "prompt_id"),
        Index(None, "worker_id", "submitted_at", "id"),
        Index(None, "prompt_id", "submitted_at", "id"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = belongs_to("submissions")
    prompt_id: Mapped[str] = belongs_to("prompts")
    slots: Mapped[list[str]]
    texts: Mapped[list[str]]
    submitted_at: Mapped[datetime]
    seconds: Mapped[float | None]
    typed: Mapped[int | None]
    pasted: Mapped[int | None]

    # Set only once it is assessed as a verified worker's; from then on it is evidence.
    worker_id: Mapped[int | None] = belongs_to("workers")
    cheating: Mapped[float | None]
    text_results: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    findings: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    ratings: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    summary: Mapped[list[float]] = mapped_column(default=list)
    model_version: Mapped[str | None]
