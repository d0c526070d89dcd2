"""Calls that read and review submissions."""

from paragate.services.core.fields import Id, RowId
from paragate.services.core.lookup import verified_submission
from paragate.services.insight import submission_views
from paragate.services.insight.submission_views import (
    SubmissionDetail,
    SubmissionQuery,
    SubmissionSummary,
)
from paragate.services.review import rulings
from paragate.services.review.rulings import Ruling
from paragate.store.paging import Page
from paragate.web.call import Call
from paragate.web.routing import Routes

routes = Routes()

_ONE = "/api/v1/projects/{project_id}/submissions/{submission}"


@routes.get("/api/v1/submissions", "read")
async def list_submissions(call: Call, query: SubmissionQuery) -> Page[SubmissionSummary]:
    """Submissions, newest first, verified or not."""
    async with call.backend.read() as tx:
        return await submission_views.list_submissions(tx, query)


@routes.get("/api/v1/submissions/{submission_id}", "read")
async def get_submission_by_id(call: Call, submission_id: RowId) -> SubmissionDetail:
    """Any submission, verified or not, by its `id`."""
    async with call.backend.read() as tx:
        found = await submission_views.submission_with_id(tx, submission_id)
        return await submission_views.submission_detail(tx, found)


@routes.get(_ONE, "read")
async def get_submission(call: Call, project_id: Id, submission: Id) -> SubmissionDetail:
    """A verified submission with its texts, labels and findings."""
    async with call.backend.read() as tx:
        found = await verified_submission(tx, project_id, submission)
        return await submission_views.submission_detail(tx, found)


@routes.post(f"{_ONE}/review", "review")
async def review_submission(
    call: Call, project_id: Id, submission: Id, body: Ruling
) -> SubmissionDetail:
    """Decide a submission. The decision is `upcoming` until the project's grace period ends.

    `verdict` is your word on its sets, which replaces the model's in the worker's reputation.
    Paying implies `honest`; pass null to pay and leave the evidence as it is.
    """
    await rulings.review_submission(call.backend, project_id, submission, body, call.actor)
    return await get_submission(call, project_id, submission)


@routes.add("DELETE", f"{_ONE}/review", "review")
async def undo_review(call: Call, project_id: Id, submission: Id) -> SubmissionDetail:
    """Undo an upcoming decision."""
    await rulings.undo_review(call.backend, project_id, submission, call.actor)
    return await get_submission(call, project_id, submission)


@routes.post(f"{_ONE}/request-return", "review")
async def request_return(call: Call, project_id: Id, submission: Id) -> SubmissionDetail:
    """Ask the worker to withdraw the submission, which costs them less than a rejection."""
    await rulings.ask_for_return(call.backend, project_id, submission, call.actor)
    return await get_submission(call, project_id, submission)
