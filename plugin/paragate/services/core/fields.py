"""Kinds of input that several calls share, with their limits."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from paragate import limits


def _storable(value: str) -> str:
    if "\0" in value:  # PostgreSQL cannot store it as text
        raise ValueError("must not hold a NUL character")
    return value


def _required_text(limit: int) -> StringConstraints:
    return StringConstraints(strip_whitespace=True, min_length=1, max_length=limit)


Storable = AfterValidator(_storable)
Id = Annotated[str, _required_text(limits.ID_CHARACTERS), Storable]
RowId = Annotated[int, Field(ge=0, lt=2**31)]
PromptText = Annotated[str, _required_text(limits.TEXT_CHARACTERS), Storable]
Note = Annotated[str, StringConstraints(max_length=limits.NOTE_CHARACTERS), Storable]
Statement = Annotated[str, _required_text(limits.NOTE_CHARACTERS), Storable]
Texts = Annotated[
    list[Annotated[str, StringConstraints(max_length=limits.TEXT_CHARACTERS)]],
    Field(max_length=limits.TEXTS_PER_SET),
]


class RequesterInput(BaseModel):
    """A misspelt option would silently change how people are paid, so it is refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class WorkerInput(BaseModel):
    """Work is not refused over a field that we do not know."""

    model_config = ConfigDict(extra="ignore", frozen=True, coerce_numbers_to_str=True)


class NewPrompt(RequesterInput):
    text: PromptText
    intent: Id | None = Field(default=None, description="A worker's page cannot set it.")
    slots: list[PromptText] = Field(default=[], max_length=limits.SLOTS_PER_PROMPT)
