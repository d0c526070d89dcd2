"""One review action on many submissions. Each stands or fails alone."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field
from sqlalchemy import select

from paragate.errors import ConflictError, NotFoundError
from paragate.services.core.backend import Backend
from paragate.services.core.fields import Note, RequesterInput, RowId
from paragate.services.insight.submission_views import submission_with_id
from paragate.services.payments.decisions import refuse_if_final
from paragate.services.review import rulings
from paragate.services.review.rulings import Ruling
from paragate.store.evidence import LATEST_REVIEW
from paragate.store.tables import StoredSet

Action = Literal["pay", "pay_only", "hold", "reject", "request_return", "undo"]


class BulkReview(RequesterInput):
    submissions: list[RowId] = Field(min_length=1, max_length=1000, description="By their `id`.")
    action: Action = Field(
        description="`pay` also clears the worker of the sets, unless a reviewer labelled one"
        " as cheated. `pay_only` leaves the evidence as it is."
    )
    note: Note = ""


@dataclass(frozen=True, kw_only=True)
class Refusal:
    id: int
    detail: str


@dataclass(frozen=True, kw_only=True)
class BulkOutcome:
    done: list[int]
    refused: list[Refusal]


async def review_many(backend: Backend, bulk: BulkReview, actor: str) -> BulkOutcome:
    outcome = BulkOutcome(done=[], refused=[])
    for submission_id in dict.fromkeys(bulk.submissions):
        try:
            await _review_one(backend, submission_id, bulk, actor)
        except (ConflictError, NotFoundError) as error:
            outcome.refused.append(Refusal(id=submission_id, detail=str(error)))
        else:
            outcome.done.append(submission_id)
    return outcome


async def _review_one(backend: Backend, submission_id: int, bulk: BulkReview, actor: str) -> None:
    async with backend.read() as tx:
        submission = await submission_with_id(tx, submission_id)
        verdicts = (
            select(LATEST_REVIEW).select_from(StoredSet).filter_by(submission_id=submission_id)
        )
        found_cheated = "cheated" in set(await tx.db.scalars(verdicts))
    if not submission.worker_id:
        raise ConflictError("Nobody has confirmed who sent this work, so it cannot be decided yet.")
    refuse_if_final(submission)
    named = backend, submission.project_id, str(submission.external_id)
    if bulk.action == "undo":
        await rulings.undo_review(*named, actor)
    elif bulk.action == "request_return":
        await rulings.ask_for_return(*named, actor)
    elif bulk.action == "pay_only" or (bulk.action == "pay" and found_cheated):
        await rulings.review_submission(
            *named, Ruling(decision="pay", verdict=None, note=bulk.note), actor
        )
    else:
        await rulings.review_submission(*named, Ruling(decision=bulk.action, note=bulk.note), actor)
