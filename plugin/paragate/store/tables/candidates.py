"""Machine-made paraphrases."""

from datetime import datetime

from sqlalchemy import CheckConstraint, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from paragate.store.columns import Base
from paragate.store.tables.parts import NEVER_REUSE_IDS, belongs_to


class MachineCandidate(Base):
    """It has no worker and no submission, so it can be neither paid nor evidence."""

    __tablename__ = "candidates"
    __table_args__ = (
        # Sending a pair again must not bring back what a reviewer turned down.
        UniqueConstraint("project_id", "digest"),
        # Only a person takes it out of the queue.
        CheckConstraint("(state = 'waiting') = (reviewer IS NULL)", name="reviewed_by_someone"),
        Index(None, "project_id", "state", "id"),
        Index(None, "project_id", "state", "prompt_id", "id"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[str] = belongs_to("projects")
    digest: Mapped[str]
    prompt_id: Mapped[str]  # what its source has as a prompt, whether or not the project holds it
    source: Mapped[str]
    paraphrase: Mapped[str]
    original: Mapped[str | None]
    model: Mapped[str]
    bleu: Mapped[float | None]
    perplexity: Mapped[float | None]
    created_at: Mapped[datetime]
    state: Mapped[str] = mapped_column(default="waiting")
    reviewer: Mapped[str | None]
    reviewed_at: Mapped[datetime | None]
