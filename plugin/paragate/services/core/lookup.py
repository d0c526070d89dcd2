"""Rows by the names that callers know them by."""

from sqlalchemy import bindparam, select

from paragate.errors import NotFoundError
from paragate.services.core.backend import Transaction, worker_lock
from paragate.store.statements import locked
from paragate.store.tables import Submission, Worker

# Built once, here and wherever a write waits on them: building costs as much as running.
_WORKER = select(Worker).filter_by(external_id=bindparam("name"))
_BY_ID = select(Submission).where(
    Submission.project_id == bindparam("project"),
    Submission.external_id == bindparam("name"),
    Submission.worker_id.is_not(None),
)
LOCKED_SUBMISSION = locked(select(Submission).filter_by(id=bindparam("id")), Submission)


async def find_worker(tx: Transaction, external_id: str) -> Worker | None:
    return await tx.db.scalar(_WORKER, {"name": external_id})


async def worker_named(tx: Transaction, external_id: str) -> Worker:
    if worker := await find_worker(tx, external_id):
        return worker
    raise NotFoundError(f"There is no verified worker {external_id!r}.")


async def find_verified(tx: Transaction, project_id: str, external_id: str) -> Submission | None:
    return await tx.db.scalar(_BY_ID, {"project": project_id, "name": external_id})


async def verified_submission(tx: Transaction, project_id: str, external_id: str) -> Submission:
    await tx.project(project_id)
    if submission := await find_verified(tx, project_id, external_id):
        return submission
    raise NotFoundError(f"This project has no verified submission {external_id!r}.")


async def submission_with_id(tx: Transaction, submission_id: int) -> Submission:
    if submission := await tx.db.get(Submission, submission_id):
        return submission
    raise NotFoundError(f"There is no submission with the id {submission_id}.")


async def lock_submission(tx: Transaction, submission_id: int) -> Submission:
    """With its worker, for a change that may reach their reputation."""
    submission = await submission_with_id(tx, submission_id)
    await tx.lock(worker_lock(worker := submission.claimed_worker))
    if not await tx.db.scalar(LOCKED_SUBMISSION, {"id": submission_id}):
        raise NotFoundError(f"The submission with the id {submission_id} has been erased.")
    if submission.claimed_worker != worker:  # verified meanwhile
        await tx.lock(worker_lock(submission.claimed_worker))
    return submission
