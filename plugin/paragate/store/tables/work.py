"""Workers, and what they submit."""

from datetime import datetime
from random import random
from typing import Any, Literal

from sqlalchemy import JSON, CheckConstraint, Index, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from paragate.store.columns import Base
from paragate.store.tables.parts import (
    NEVER_REUSE_IDS,
    WorkCounts,
    belongs_to,
    partial_index,
)
from paragate_workers.pasting import Pasted, Pasting
from paragate_workers.policy import Decision
from paragate_workers.reputation import Mark
from paragate_workers.work import Accept

State = Literal[
    "open",  # its work has not arrived
    "unverified",  # nobody has confirmed who sent it
    "settling",  # the policy is to decide it
    "unconfirmed",  # the same, once the requester has confirmed its prompts
    "paused",  # the same, once the breaker is reset
    "held",
    "reopened",  # held, and the policy is to look again
    "closed",  # the platform closed it unpaid, so only a person can have it paid
    "pay",
    "reject",
    "settled",  # the platform has paid or rejected it, so nobody is asked to
]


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
    pasted_sets: Mapped[int] = mapped_column(default=0)


class Submission(Base):
    """One worker's go at a task. The row begins when its session opens.

    Only services/payments/lifecycle.py writes the columns from `state` to `confirmed_at`.
    """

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
        partial_index(
            "ix_submissions_to_assess", "project_id", "submitted_at", where="assess_at IS NOT NULL"
        ),
        partial_index("ix_submissions_unassessed_of", "worker_id", where="assess_at IS NOT NULL"),
        partial_index("ix_submissions_upcoming", "upcoming_at", where="upcoming_at IS NOT NULL"),
        Index(None, "project_id", "state", "settles_at"),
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
    named_as: Mapped[str | None]  # the id that its results file would give it without this row
    preview: Mapped[bool] = mapped_column(default=False)
    opened_at: Mapped[datetime]
    content_digest: Mapped[str | None]
    late: Mapped[bool] = mapped_column(default=False)

    # The task as it was shown. A later change of the project's options does not reach back.
    language: Mapped[str]
    accept: Mapped[Accept] = mapped_column(String(16), default="meaning")
    pasting: Mapped[Pasting] = mapped_column(String(16), default="allow")
    fields: Mapped[int]  # for each prompt
    full_task: Mapped[int]  # the sets that earn a completion code; 0 where there is none
    rate: Mapped[int]  # its place among the project's `rates`

    state: Mapped[State] = mapped_column(String(16))
    revision: Mapped[int]  # rises with each change that a reviewer would have to see
    external_id: Mapped[str | None]
    claimed_worker: Mapped[str | None] = mapped_column(index=True)
    worker_id: Mapped[int | None] = belongs_to("workers", index=True)  # set once verified
    displaced: Mapped[bool] = mapped_column(default=False)  # its id went to another session
    abandon_at: Mapped[datetime | None] = mapped_column(index=True)
    submitted_at: Mapped[datetime | None]
    missing_sets: Mapped[int] = mapped_column(default=0)
    assess_at: Mapped[datetime | None]  # when a job may take it; None once assessed
    assess_attempts: Mapped[int] = mapped_column(default=0)
    settles_at: Mapped[datetime | None]
    batch_id: Mapped[int | None]  # it waits while that batch lasts
    reopened_by: Mapped[str | None]  # the reviewer whose word led to the policy's second look
    decision: Mapped[Decision]
    reasons: Mapped[list[str]]
    would_have: Mapped[Decision | None]  # in shadow mode, and for unverified work
    decided_by: Mapped[str | None]  # policy, reviewer, deadline or platform
    decided_at: Mapped[datetime | None]
    first_decision: Mapped[Decision | None]  # the policy's, which the breaker watches
    first_decided_at: Mapped[datetime | None]
    upcoming: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    upcoming_at: Mapped[datetime | None]  # when that decision's grace period ends
    overturned: Mapped[bool] = mapped_column(default=False)  # rejected, then paid on appeal
    listed_at: Mapped[datetime | None]  # the platform had it finished before its work came here
    deadline_warned: Mapped[bool] = mapped_column(default=False)
    return_requested: Mapped[bool] = mapped_column(default=False)
    return_due_at: Mapped[datetime | None]  # then it goes back to a reviewer
    platform_status: Mapped[str | None]
    withdrawn: Mapped[bool] = mapped_column(default=False)  # the worker took their text back
    confirmed_at: Mapped[datetime | None]  # the platform acknowledged a final decision

    draw: Mapped[float] = mapped_column(default=random)  # the lowest are the sample for review
    labelled_at: Mapped[datetime | None]
    # Any update sets this, so no service has to remember the dashboard's counts.
    recount: Mapped[bool] = mapped_column(default=True, onupdate=True)


class Batch(Base):
    """Rows that are verified over several transactions. None is decided while it lasts."""

    __tablename__ = "batches"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[str] = belongs_to("projects")
    expires_at: Mapped[datetime | None]  # None: it lasts until it is finished


class Rerating(Base):
    """A worker whose evidence changed along with many others'. A job rates them in turns."""

    __tablename__ = "reratings"

    id: Mapped[int] = mapped_column(primary_key=True)
    worker_id: Mapped[int] = belongs_to("workers", index=True)
    reopens_holds: Mapped[bool]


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
    taken: Mapped[bool] = mapped_column(default=False)  # in its prompt's `taken`


class StoredSet(Base):
    """A submitted set with its assessment. Ids are in the order of submission."""

    __tablename__ = "sets"
    __table_args__ = (
        UniqueConstraint("submission_id", "prompt_id"),
        Index(None, "worker_id", "submitted_at", "id"),
        Index(None, "prompt_id", "submitted_at", "id"),
        Index(None, "worker_id", "prompt_id"),
        partial_index("ix_sets_pasted", "submission_id", where="mostly_pasted IS NOT NULL"),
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
    mostly_pasted: Mapped[Pasted | None] = mapped_column(String(16))

    # Set only once it is assessed as a verified worker's; from then on it is evidence.
    worker_id: Mapped[int | None] = belongs_to("workers")
    is_repeat: Mapped[bool] = mapped_column(default=False)  # of that worker's earlier texts
    cheating: Mapped[float | None]
    # The share of its texts with a label, for the standing. The counting job keeps it current.
    incorrect: Mapped[float] = mapped_column(default=0.0)
    text_results: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    # Of work accepted by intent: `text_results` without the fit to the intents, which changes.
    before_fit: Mapped[list[dict[str, Any]] | None] = mapped_column(JSON(none_as_null=True))
    findings: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    ratings: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    summary: Mapped[list[float]] = mapped_column(default=list)
    model_version: Mapped[str | None]
