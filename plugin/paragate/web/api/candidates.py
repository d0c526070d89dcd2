"""Machine-made candidates and their review."""

from dataclasses import dataclass

from pydantic import Field

from paragate.services.core.fields import Id, RequesterInput
from paragate.services.review import candidates
from paragate.services.review.candidates import (
    CandidateQuery,
    CandidateReview,
    CandidateView,
    NewCandidate,
)
from paragate.store.paging import Page
from paragate.web.call import Call
from paragate.web.routing import Routes

routes = Routes()

_CANDIDATES = "/api/v1/projects/{project_id}/candidates"


class NewCandidates(RequesterInput):
    candidates: list[NewCandidate] = Field(max_length=candidates.AT_ONCE)


@dataclass(frozen=True, kw_only=True)
class AddedCandidates:
    added: int


@dataclass(frozen=True, kw_only=True)
class ReviewedCandidates:
    items: list[CandidateView]


@routes.post(_CANDIDATES, "admin")
async def add_candidates(call: Call, project_id: Id, body: NewCandidates) -> AddedCandidates:
    """Queue machine-made paraphrases for review. A pair that the project has is left as it is."""
    added = await candidates.add_candidates(call.backend, project_id, body.candidates, call.actor)
    return AddedCandidates(added=added)


@routes.get(_CANDIDATES, "read")
async def list_candidates(call: Call, project_id: Id, query: CandidateQuery) -> Page[CandidateView]:
    """Machine-made paraphrases, newest first."""
    async with call.backend.read() as tx:
        await tx.project(project_id)
        return await candidates.list_candidates(tx, project_id, query)


@routes.post(f"{_CANDIDATES}/review", "review")
async def review_candidates(
    call: Call, project_id: Id, body: CandidateReview
) -> ReviewedCandidates:
    """Accept or reject machine-made paraphrases, or put them back in the queue."""
    reviewed = await candidates.review_candidates(call.backend, project_id, body, call.actor)
    return ReviewedCandidates(items=reviewed)
