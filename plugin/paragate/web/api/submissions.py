"""Calls that read and review submissions."""

from paragate.services.core.fields import Id, RowId
from paragate.services.core.lookup import submission_with_id, verified_submission
from paragate.services.insight import submission_views
from paragate.services.insight.submission_views import (
    SubmissionDetail,
    SubmissionQuery,
    SubmissionSummary,
)
from paragate.services.review import rulings
from paragate.services.review.rulings import Ruling, Seen
from paragate.store.paging import Page
from paragate.web.call import Call
from paragate.web.routing import Routes

routes = Routes()

_ONE = "/api/v1/projects/{project_id}/submissions/{submission}"


@routes.get("/api/v1/submissions", "read")
async def list_submissions(call: Call, query: SubmissionQuery) -> Page[SubmissionSummary]:
    """Submissions, newest first, verified or not."""
    async with call.backend.read() as tx:
        return await submission_views.list_submissions(tx, query, for_admin=call.is_admin)


@routes.get("/api/v1/submissions/{submission_id}", "read")
async def get_submission_by_id(call: Call, submission_id: RowId) -> SubmissionDetail:
    """Any submission, verified or not, by its `id`."""
    async with call.backend.read() as tx:
        found = await submission_with_id(tx, submission_id)
        return await submission_views.submission_detail(tx, found, for_admin=call.is_admin)


@routes.get(_ONE, "read")
async def get_submission(call: Call, project_id: Id, submission: Id) -> SubmissionDetail:
    """A verified submission with its texts, labels and findings."""
    async with call.backend.read() as tx:
        found = await verified_submission(tx, project_id, submission)
        return await submission_views.submission_detail(tx, found, for_admin=call.is_admin)


@routes.post(f"{_ONE}/review", "review")
async def review_submission(
    call: Call, project_id: Id, submission: Id, body: Ruling
) -> SubmissionDetail:
    """Decide a submission. The decision is `upcoming` until the project's grace period ends.

    `verdict` is your word on its sets, which replaces the model's in the worker's reputation.
    Paying implies `honest`, but for sets that a reviewer found cheated.
    Pass null to pay and leave the evidence as it is.
    """
    found = await _id_of(call, project_id, submission)
    await rulings.review_submission(call.backend, found, body, call.actor)
    return await get_submission(call, project_id, submission)


@routes.add("DELETE", f"{_ONE}/review", "review")
async def undo_review(call: Call, project_id: Id, submission: Id, query: Seen) -> SubmissionDetail:
    """Undo an upcoming decision."""
    found = await _id_of(call, project_id, submission)
    await rulings.undo_review(call.backend, found, query, call.actor)
    return await get_submission(call, project_id, submission)


@routes.post(f"{_ONE}/request-return", "review")
async def request_return(
    call: Call, project_id: Id, submission: Id, query: Seen
) -> SubmissionDetail:
    """Ask the worker to withdraw the submission, which costs them less than a rejection."""
    found = await _id_of(call, project_id, submission)
    await rulings.request_return(call.backend, found, query, call.actor)
    return await get_submission(call, project_id, submission)


async def _id_of(call: Call, project_id: str, submission: str) -> int:
    async with call.backend.read() as tx:
        return (await verified_submission(tx, project_id, submission)).id
