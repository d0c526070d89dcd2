"""What was learnt from reviewers. It lives here, so that every node assesses alike."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from paragate.store.columns import Base
from paragate.store.tables.parts import NEVER_REUSE_IDS, partial_index


class ModelVersion(Base):
    """Numbers only: it holds no worker's text, so erasure need not touch it."""

    __tablename__ = "model_versions"
    __table_args__ = (
        partial_index("uq_model_versions_in_use", "in_use", where="in_use", unique=True),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    created_at: Mapped[datetime]
    base: Mapped[str]  # the version of the shipped model that it corrects
    in_use: Mapped[bool]
    correction: Mapped[dict[str, Any]]
    comparison: Mapped[dict[str, Any]]
