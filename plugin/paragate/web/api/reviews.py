"""Calls for reviewers: the queues, labels, bulk decisions and how reviewing goes."""

from dataclasses import dataclass

from paragate.services.core.fields import Id, RowId
from paragate.services.insight import agreement, paid_sample, review_queue
from paragate.services.insight.agreement import Agreement
from paragate.services.insight.paid_sample import SlipEstimate
from paragate.services.insight.review_queue import Queue, QueueItem, QueueQuery
from paragate.services.insight.submission_views import SubmissionDetail
from paragate.services.review import bulk_review, labelling
from paragate.services.review.bulk_review import BulkOutcome, BulkReview
from paragate.services.review.labelling import Labelling
from paragate.store.paging import Page
from paragate.web.api.submissions import get_submission_by_id
from paragate.web.call import Call
from paragate.web.routing import Routes

routes = Routes()

_PROJECT = "/api/v1/projects/{project_id}"


@dataclass(frozen=True, kw_only=True)
class Agreements:
    items: list[Agreement]


@routes.get(f"{_PROJECT}/queue", "read")
async def list_queue(call: Call, project_id: Id, query: QueueQuery) -> Page[QueueItem]:
    """One of the review queues, oldest first; the sample comes in its random order."""
    async with call.backend.read() as tx:
        project = await tx.project(project_id)
        return await review_queue.list_queue(tx, project, query, call.actor)


@routes.get(f"{_PROJECT}/queue/sizes", "read")
async def get_queue_sizes(call: Call, project_id: Id) -> dict[Queue, int]:
    """How much waits in each queue, counted up to 100."""
    async with call.backend.read() as tx:
        return await review_queue.queue_sizes(tx, await tx.project(project_id), call.actor)


@routes.get(f"{_PROJECT}/estimate", "read")
async def get_estimate(call: Call, project_id: Id) -> SlipEstimate:
    """The share of paid submissions that hold a cheated set, from the checked random sample."""
    async with call.backend.read() as tx:
        return await paid_sample.slip_estimate(tx, await tx.project(project_id))


@routes.get(f"{_PROJECT}/agreement", "read")
async def get_agreement(call: Call, project_id: Id) -> Agreements:
    """Cohen's kappa for each pair of reviewers, and for each reviewer with the model."""
    async with call.backend.read() as tx:
        await tx.project(project_id)
        return Agreements(items=await agreement.agreements(tx, project_id))


@routes.post("/api/v1/reviews", "review")
async def review_many(call: Call, body: BulkReview) -> BulkOutcome:
    """Decide many submissions, or undo their upcoming decisions. Each stands or fails alone."""
    return await bulk_review.review_many(call.backend, body, call.actor)


@routes.post("/api/v1/submissions/{submission_id}/labels", "review")
async def label_texts(call: Call, submission_id: RowId, body: Labelling) -> SubmissionDetail:
    """Label paraphrases. Where that changes whether a set is cheated, the reputation follows."""
    await labelling.label_texts(call.backend, submission_id, body, call.actor)
    return await get_submission_by_id(call, submission_id)


@routes.add("DELETE", "/api/v1/submissions/{submission_id}/labels", "review")
async def undo_labels(call: Call, submission_id: RowId) -> SubmissionDetail:
    """Undo your latest labelling of this submission."""
    await labelling.undo_labelling(call.backend, submission_id, call.actor)
    return await get_submission_by_id(call, submission_id)
