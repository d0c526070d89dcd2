"""Texts that the filter doubts, and what people choose to do with them."""

from datetime import datetime
from typing import Literal

from sqlalchemy import Index, String
from sqlalchemy.orm import Mapped, mapped_column

from paragate.store.columns import Base
from paragate.store.tables.parts import belongs_to

Choice = Literal["keep", "drop"]
DoubtState = Literal[
    "unsure",  # only the `sure` filter keeps it
    "wrong",  # neither filter does
    "kept",  # by a person's choice
    "dropped",
]


class TextChoice(Base):
    """A person's choice for the corpus. Only appended to; the latest counts.

    It is no label, so that reputation, pay, agreement and training never see it.
    """

    __tablename__ = "text_choices"

    id: Mapped[int] = mapped_column(primary_key=True)
    set_id: Mapped[int] = belongs_to("sets", index=True)  # an import's new text gets a new set
    text_index: Mapped[int]
    choice: Mapped[Choice | None] = mapped_column(String(16))  # None: back to the filter
    actor: Mapped[str]
    at: Mapped[datetime]


class Doubt(Base):
    """A paid text on the Rescue page. The counting job keeps these, so that the page can sort."""

    __tablename__ = "doubts"
    __table_args__ = (
        Index("ix_doubts_of_project", "project_id", "per_mille", "set_id", "text_index", "state"),
        Index("ix_doubts_of_prompt", "prompt_id", "per_mille", "set_id", "text_index", "state"),
    )

    set_id: Mapped[int] = belongs_to("sets", primary_key=True)
    text_index: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[str] = belongs_to("projects")
    prompt_id: Mapped[str] = belongs_to("prompts")
    state: Mapped[DoubtState] = mapped_column(String(16))
    per_mille: Mapped[int]  # its chance of being wrong
