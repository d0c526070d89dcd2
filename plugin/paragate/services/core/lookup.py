"""Rows by the names that callers know them by."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select

from paragate.errors import NotFoundError
from paragate.services.core.backend import Transaction
from paragate.store.tables import Project, Submission, Worker

# Built once, here and wherever a write waits on them: building costs as much as running.
_WORKER = select(Worker).filter_by(external_id=bindparam("name"))
_IN_PROJECT = select(Submission).filter_by(project_id=bindparam("project"))
_VERIFIED = _IN_PROJECT.where(Submission.worker_id.is_not(None))
_BY_ID = _VERIFIED.filter_by(external_id=bindparam("name"))
_BY_RECEIPT = _IN_PROJECT.filter_by(receipt=bindparam("name"))


async def project_named(tx: Transaction, project_id: str) -> Project:
    if project := await tx.db.get(Project, project_id):
        return project
    raise NotFoundError(f"There is no project {project_id!r}.")


async def find_worker(tx: Transaction, external_id: str) -> Worker | None:
    return await tx.db.scalar(_WORKER, {"name": external_id})


async def worker_named(tx: Transaction, external_id: str) -> Worker:
    if worker := await find_worker(tx, external_id):
        return worker
    raise NotFoundError(f"There is no verified worker {external_id!r}.")


async def find_verified(tx: Transaction, project_id: str, external_id: str) -> Submission | None:
    return await tx.db.scalar(_BY_ID, {"project": project_id, "name": external_id})


async def find_received(
    tx: Transaction, project_id: str, external_ids: Sequence[str]
) -> dict[tuple[str | None, str | None], Submission]:
    """Verified work that has arrived, by id and worker. Neither of those can change any more."""
    named = _VERIFIED.where(Submission.external_id.in_(external_ids))
    found = await tx.db.scalars(named, {"project": project_id})
    return {(one.external_id, one.claimed_worker): one for one in found if one.submitted_at}


async def verified_submission(tx: Transaction, project_id: str, external_id: str) -> Submission:
    await project_named(tx, project_id)
    if submission := await find_verified(tx, project_id, external_id):
        return submission
    raise NotFoundError(f"This project has no verified submission {external_id!r}.")


async def find_by_receipt(tx: Transaction, project_id: str, receipt: str) -> Submission | None:
    return await tx.db.scalar(_BY_RECEIPT, {"project": project_id, "name": receipt})
