"""One review action on many submissions. Each stands or fails alone."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from paragate.errors import ConflictError, NotFoundError
from paragate.services.core.backend import Backend
from paragate.services.core.fields import Note, RequesterInput, RowId
from paragate.services.review import rulings
from paragate.services.review.rulings import Ruling, Seen

Action = Literal["pay", "pay_only", "hold", "reject", "request_return", "undo"]


class BulkReview(RequesterInput):
    submissions: list[RowId] = Field(min_length=1, max_length=1000, description="By their `id`.")
    action: Action = Field(
        description="`pay` also clears the worker of the sets, but for those that a reviewer found"
        " cheated. `pay_only` leaves the evidence as it is."
    )
    note: Note = ""
    revisions: dict[RowId, RowId] = Field(
        default={},
        max_length=1000,
        description="By `id`, the `revision` that you saw. One that has changed is refused.",
    )


@dataclass(frozen=True, kw_only=True)
class Refusal:
    id: int
    detail: str


@dataclass(frozen=True, kw_only=True)
class BulkOutcome:
    done: list[int]
    refused: list[Refusal]
    revisions: dict[int, int]  # of those that are done, by id


async def review_many(backend: Backend, bulk: BulkReview, actor: str) -> BulkOutcome:
    outcome = BulkOutcome(done=[], refused=[], revisions={})
    for submission_id in dict.fromkeys(bulk.submissions):
        try:
            revision = await _review_one(backend, submission_id, bulk, actor)
        except (ConflictError, NotFoundError) as error:
            outcome.refused.append(Refusal(id=submission_id, detail=str(error)))
        else:
            outcome.done.append(submission_id)
            outcome.revisions[submission_id] = revision
    return outcome


async def _review_one(backend: Backend, submission_id: int, bulk: BulkReview, actor: str) -> int:
    seen = Seen(revision=bulk.revisions.get(submission_id))
    if bulk.action == "undo":
        return await rulings.undo_review(backend, submission_id, seen, actor)
    if bulk.action == "request_return":
        return await rulings.request_return(backend, submission_id, seen, actor)
    if bulk.action == "pay_only":
        ruling = Ruling(decision="pay", verdict=None, note=bulk.note, revision=seen.revision)
    else:
        ruling = Ruling(decision=bulk.action, note=bulk.note, revision=seen.revision)
    return await rulings.review_submission(backend, submission_id, ruling, actor, once=True)
