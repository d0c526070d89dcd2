"""Rows by the names that callers know them by."""

from sqlalchemy import select

from paragate.errors import NotFoundError
from paragate.services.backend import Transaction
from paragate.store.tables import Project, Submission, Worker


async def project_named(tx: Transaction, project_id: str) -> Project:
    if project := await tx.db.get(Project, project_id):
        return project
    raise NotFoundError(f"There is no project {project_id!r}.")


async def find_worker(tx: Transaction, external_id: str) -> Worker | None:
    return await tx.db.scalar(select(Worker).where(Worker.external_id == external_id))


async def worker_named(tx: Transaction, external_id: str) -> Worker:
    if worker := await find_worker(tx, external_id):
        return worker
    raise NotFoundError(f"There is no verified worker {external_id!r}.")


async def find_verified(tx: Transaction, project_id: str, external_id: str) -> Submission | None:
    return await tx.db.scalar(
        select(Submission).where(
            Submission.project_id == project_id,
            Submission.external_id == external_id,
            Submission.worker_id.is_not(None),
        )
    )


async def verified_submission(tx: Transaction, project_id: str, external_id: str) -> Submission:
    await project_named(tx, project_id)
    if submission := await find_verified(tx, project_id, external_id):
        return submission
    raise NotFoundError(f"This project has no verified submission {external_id!r}.")


async def find_by_receipt(tx: Transaction, project_id: str, receipt: str) -> Submission | None:
    return await tx.db.scalar(
        select(Submission).where(Submission.project_id == project_id, Submission.receipt == receipt)
    )
