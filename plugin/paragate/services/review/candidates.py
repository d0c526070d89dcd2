"""Machine-made candidates: into a project's queue, past a reviewer, and out in the export."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Literal

from pydantic import Field
from sqlalchemy import Select, insert, select

from paragate.errors import NotFoundError
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import PromptText, RequesterInput, RowId
from paragate.services.projects.prompts import prompt_id_for
from paragate.store.paging import Page, PageQuery, count_up_to, newest_first
from paragate.store.tables import MachineCandidate

State = Literal["waiting", "accepted", "rejected"]

AT_ONCE = 1_000
MOST_COUNTED = 100


class NewCandidate(RequesterInput):
    source: PromptText
    paraphrase: PromptText
    model: PromptText
    original: PromptText | None = None
    bleu: float | None = Field(default=None, ge=0, le=1)
    perplexity: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    # So that a row of `paragate candidates --output` can be sent as it is.
    origin: Literal["machine"] = Field(default="machine", exclude=True)


class CandidateQuery(PageQuery):
    state: State = "waiting"


class CandidateReview(RequesterInput):
    candidates: list[RowId] = Field(min_length=1, max_length=AT_ONCE)
    state: State  # "waiting" undoes a review


@dataclass(frozen=True, kw_only=True)
class CandidateView:
    id: int
    source: str
    paraphrase: str
    original: str | None
    model: str
    bleu: float | None
    perplexity: float | None
    created_at: datetime
    state: str
    reviewer: str | None
    reviewed_at: datetime | None


async def add_candidates(
    backend: Backend, project_id: str, candidates: Sequence[NewCandidate], actor: str
) -> int:
    """At most AT_ONCE of them. Returns how many the project did not have."""
    new = {_digest(one): one for one in candidates}
    async with backend.write(f"candidates:{project_id}") as tx:
        await tx.project(project_id)
        known = select(MachineCandidate.digest).filter_by(project_id=project_id)
        for digest in await tx.db.scalars(known.where(MachineCandidate.digest.in_(new))):
            del new[digest]
        if new:
            rows = [
                one.model_dump()
                | {"digest": digest, "prompt_id": prompt_id_for(project_id, one.source)}
                | {"project_id": project_id, "created_at": tx.now}
                for digest, one in new.items()
            ]
            await tx.db.execute(insert(MachineCandidate), rows)
            audit(tx, actor, "add_candidates", note=str(len(new)), project_id=project_id)
    return len(new)


async def review_candidates(
    backend: Backend, project_id: str, review: CandidateReview, actor: str
) -> list[CandidateView]:
    async with backend.write() as tx:
        named = select(MachineCandidate).where(MachineCandidate.id.in_(review.candidates))
        rows = (await tx.db.scalars(named.filter_by(project_id=project_id))).all()
        if unknown := set(review.candidates) - {row.id for row in rows}:
            raise NotFoundError(f"This project has no candidate {min(unknown)}.")
        for row in rows:
            row.state = review.state
            row.reviewer, row.reviewed_at = (
                (None, None) if review.state == "waiting" else (actor, tx.now)
            )
        note = f"{review.state}: {', '.join(str(row.id) for row in rows)}"
        audit(tx, actor, "review_candidates", note=note, project_id=project_id)
        return list(map(_view, rows))


async def list_candidates(
    tx: Transaction, project_id: str, query: CandidateQuery
) -> Page[CandidateView]:
    page = await newest_first(tx.db, in_state(project_id, query.state), MachineCandidate.id, query)
    return Page(items=[_view(row) for row, _ in page.items], next=page.next)


async def count_waiting(tx: Transaction, project_id: str) -> int:
    return await tx.db.scalar(count_up_to(in_state(project_id, "waiting"), MOST_COUNTED)) or 0


def in_state(project_id: str, state: State) -> Select[MachineCandidate]:
    return select(MachineCandidate).filter_by(project_id=project_id, state=state)


def _digest(candidate: NewCandidate) -> str:
    return hashlib.sha256(f"{candidate.source}\0{candidate.paraphrase}".encode()).hexdigest()[:32]


def _view(row: MachineCandidate) -> CandidateView:
    return CandidateView(**{one.name: getattr(row, one.name) for one in fields(CandidateView)})
