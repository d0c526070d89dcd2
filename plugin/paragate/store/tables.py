"""The schema. A change here needs a migration; a test compares the two."""

from datetime import datetime
from typing import Any

from sqlalchemy import CheckConstraint, ForeignKey, Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column

from paragate.store.columns import Base
from paragate_workers.evidence import Review
from paragate_workers.policy import Decision
from paragate_workers.reputation import Mark

# Tokens and links name rows by id, so an erased row's id must never come back.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


def _belongs_to(table: str, *, index: bool = False, primary_key: bool = False) -> Any:
    key = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return mapped_column(key, index=index, primary_key=primary_key)


def _partial_index(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    only = text(where)
    return Index(name, *columns, unique=unique, sqlite_where=only, postgresql_where=only)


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
    options: Mapped[dict[str, Any]]
    created_at: Mapped[datetime]
    webhook_gone_at: Mapped[datetime | None]
    breaker_tripped_at: Mapped[datetime | None]
    breaker_reset_at: Mapped[datetime | None]
    reconcile_at: Mapped[datetime | None]


class ProjectPrompt(Base):
    __tablename__ = "prompts"
    __table_args__ = (Index(None, "project_id", "dealt", "position"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    project_id: Mapped[str] = _belongs_to("projects")
    text: Mapped[str]
    slots: Mapped[list[str]]
    position: Mapped[int] = mapped_column(default=0)
    confirmed: Mapped[bool]  # false: only a worker's page has named it
    at_fault: Mapped[bool] = mapped_column(default=False)
    dealt: Mapped[int] = mapped_column(default=0)  # deals that count towards its wanted sets


class Worker(Base):
    """A verified worker. The reputation columns are a copy, for lists, of what evidence gives."""

    __tablename__ = "workers"
    __table_args__ = (
        Index(None, "reputation", "id"),
        Index(None, "standing", "rated_at"),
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


class Submission(Base):
    """One worker's go at a task. The row begins when its session opens."""

    __tablename__ = "submissions"
    __table_args__ = (
        UniqueConstraint("project_id", "receipt"),
        # One payment for each of the platform's ids; a mere claim cannot take one.
        _partial_index(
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
        _partial_index("ix_submissions_to_assess", "submitted_at", where="assess_at IS NOT NULL"),
        Index(None, "awaits_policy", "settles_at"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[str] = _belongs_to("projects")
    receipt: Mapped[str]
    external_id: Mapped[str | None]
    claimed_worker: Mapped[str | None] = mapped_column(index=True)
    worker_id: Mapped[int | None] = _belongs_to("workers", index=True)  # set once verified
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

    decision: Mapped[Decision] = mapped_column(default="pending")
    reasons: Mapped[list[str]] = mapped_column(default=list)
    would_have: Mapped[Decision | None]  # in shadow mode, and for unverified work
    decided_by: Mapped[str | None]  # policy, reviewer, deadline or platform
    decided_at: Mapped[datetime | None]
    first_decision: Mapped[Decision | None]  # the policy's, which the breaker watches
    first_decided_at: Mapped[datetime | None]
    deadline_step: Mapped[str | None]  # warned, then handled
    platform_status: Mapped[str | None]
    confirmed_at: Mapped[datetime | None]  # the platform acknowledged a final decision


class Proposal(Base):
    """A decision that waits out its grace period, and can be undone until then."""

    __tablename__ = "proposals"

    submission_id: Mapped[int] = _belongs_to("submissions", primary_key=True)
    decision: Mapped[Decision]
    reasons: Mapped[list[str]]
    verdict: Mapped[Review | None]
    decided_by: Mapped[str]
    actor: Mapped[str]
    effective_at: Mapped[datetime] = mapped_column(index=True)


class Deal(Base):
    """A prompt in a session. It may come from the worker's page, so it carries its own text."""

    __tablename__ = "deals"

    submission_id: Mapped[int] = _belongs_to("submissions", primary_key=True)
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
    submission_id: Mapped[int] = _belongs_to("submissions")
    prompt_id: Mapped[str] = _belongs_to("prompts")
    slots: Mapped[list[str]]
    texts: Mapped[list[str]]
    submitted_at: Mapped[datetime]
    seconds: Mapped[float | None]
    typed: Mapped[int | None]
    pasted: Mapped[int | None]

    # Set only once it is assessed as a verified worker's; from then on it is evidence.
    worker_id: Mapped[int | None] = _belongs_to("workers")
    cheating: Mapped[float | None]
    text_results: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    findings: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    summary: Mapped[list[float]] = mapped_column(default=list)
    model_version: Mapped[str | None]


class SetReview(Base):
    """A person's verdict on a set. Only appended to; the latest counts."""

    __tablename__ = "set_reviews"

    id: Mapped[int] = mapped_column(primary_key=True)
    set_id: Mapped[int] = _belongs_to("sets", index=True)
    verdict: Mapped[Review]
    actor: Mapped[str]
    at: Mapped[datetime]


class TextLabel(Base):
    """A reviewer's labels for one paraphrase; none means correct. Only appended to."""

    __tablename__ = "text_labels"

    id: Mapped[int] = mapped_column(primary_key=True)
    set_id: Mapped[int] = _belongs_to("sets", index=True)
    text_index: Mapped[int]
    labels: Mapped[list[str]]
    actor: Mapped[str]
    at: Mapped[datetime]


class Appeal(Base):
    __tablename__ = "appeals"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[str] = _belongs_to("projects")
    worker_id: Mapped[int] = _belongs_to("workers", index=True)
    submission_id: Mapped[int | None] = _belongs_to("submissions", index=True)  # None: a refusal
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
        Index(None, "project_id", "id"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    # For pay and reject this is derived from the submission, so there can be only one.
    message_id: Mapped[str] = mapped_column(unique=True)
    project_id: Mapped[str] = _belongs_to("projects")
    submission_id: Mapped[int | None] = _belongs_to("submissions", index=True)
    worker_id: Mapped[int | None] = _belongs_to("workers", index=True)
    channel: Mapped[str]  # webhook or prolific
    type: Mapped[str]
    data: Mapped[dict[str, Any]]
    created_at: Mapped[datetime]
    state: Mapped[str] = mapped_column(default="pending")  # delivered, failed or superseded
    attempts: Mapped[int] = mapped_column(default=0)
    next_attempt_at: Mapped[datetime]
    log: Mapped[list[dict[str, Any]]] = mapped_column(default=list)


class Alert(Base):
    """Something that needs the requester. Each subject is raised once while it stands."""

    __tablename__ = "alerts"
    __table_args__ = (Index(None, "project_id", "kind", "subject"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[str] = _belongs_to("projects")
    submission_id: Mapped[int | None] = _belongs_to("submissions", index=True)
    kind: Mapped[str]
    subject: Mapped[str]
    message: Mapped[str]
    raised_at: Mapped[datetime]
    dismissed_at: Mapped[datetime | None]


class AuditEntry(Base):
    """Who did what. Only appended to."""

    __tablename__ = "audit"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime]
    actor: Mapped[str]
    action: Mapped[str]
    note: Mapped[str]
    project_id: Mapped[str | None] = _belongs_to("projects", index=True)
    submission_id: Mapped[int | None] = _belongs_to("submissions", index=True)
    worker_id: Mapped[int | None] = _belongs_to("workers", index=True)


class Tombstone(Base):
    """All that erasure leaves: the keyed hash of a paid submission or of a blocked worker."""

    __tablename__ = "tombstones"

    digest: Mapped[str] = mapped_column(primary_key=True)
    until: Mapped[datetime | None]
