"""Prompts as a requester reads them: how far each is covered, and how it fares."""

from dataclasses import dataclass, replace
from typing import Literal

from pydantic import Field
from sqlalchemy import or_, select

from paragate.errors import NotFoundError
from paragate.services.core.backend import Transaction
from paragate.services.core.fields import Id
from paragate.store.paging import Page, SortedQuery, sorted_by
from paragate.store.tables import ProjectPrompt, StoredSet

_ORDERS = {
    "position": (ProjectPrompt.position, False),
    "least_covered": (ProjectPrompt.paid_sets, False),
    "most_covered": (ProjectPrompt.paid_sets, True),
    "most_errors": (ProjectPrompt.error_rate, True),
}


class PromptQuery(SortedQuery):
    search: Id | None = Field(default=None, description="A part of the prompt's text or intent.")
    show: Literal["confirmed", "ambiguous", "unconfirmed"] = "confirmed"
    sort: Literal["position", "least_covered", "most_covered", "most_errors"] = "position"


@dataclass(frozen=True, kw_only=True)
class PromptView:
    id: str
    text: str
    intent: str | None
    slots: list[str]  # of an unconfirmed prompt: those that the first worker's page named
    confirmed: bool
    sets: int
    paid_sets: int
    paraphrases: int
    error_rate: float
    sincere_sets: int
    misread_sets: int
    at_fault: bool  # most good workers fail it, so it counts against nobody
    looks_ambiguous: bool


async def list_prompts(tx: Transaction, project_id: str, query: PromptQuery) -> Page[PromptView]:
    rows = select(ProjectPrompt).filter_by(
        project_id=project_id, confirmed=query.show != "unconfirmed"
    )
    if query.show == "ambiguous":
        rows = rows.filter_by(looks_ambiguous=True)
    if query.search:
        searched = (ProjectPrompt.text, ProjectPrompt.intent)
        rows = rows.where(or_(*(one.icontains(query.search, autoescape=True) for one in searched)))
    value, descending = _ORDERS[query.sort]
    page = await sorted_by(tx.db, rows, value, ProjectPrompt.id, query, descending=descending)
    return Page(items=[await _view(tx, row[0]) for row in page.items], next=page.next)


async def prompt_detail(tx: Transaction, project_id: str, prompt_id: str) -> PromptView:
    prompt = await tx.db.get(ProjectPrompt, prompt_id)
    if prompt is None or prompt.project_id != project_id:
        raise NotFoundError(f"This project has no prompt {prompt_id!r}.")
    return await _view(tx, prompt)


async def _view(tx: Transaction, prompt: ProjectPrompt) -> PromptView:
    slots = prompt.slots
    if not prompt.confirmed:
        first = select(StoredSet.slots).filter_by(prompt_id=prompt.id).order_by(StoredSet.id)
        slots = await tx.db.scalar(first.limit(1)) or []
    columns = {name: getattr(prompt, name) for name in PromptView.__dataclass_fields__}
    return replace(PromptView(**columns), slots=slots)
