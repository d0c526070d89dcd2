"""Tie a submission to a worker and to the platform's id for it. Until then both are claims."""

import secrets

from sqlalchemy import select

from paragate.errors import ConflictError
from paragate.services.core.alerts import clear_alert, raise_alert
from paragate.services.core.backend import Transaction
from paragate.services.core.lookup import find_by_receipt, find_verified
from paragate.services.intake.dealing import count_deals
from paragate.services.payments.tombstones import erased_decision
from paragate.services.reputation.standing import ensure_worker
from paragate.store.tables import Proposal, Submission

_NEVER_RECEIVED = (
    "The platform lists this submission, but its work has not reached this server."
    " A reviewer can pay it all the same."
)


def new_receipt() -> str:
    # Starts with a letter, so that a spreadsheet of results never reads it as a formula.
    return f"r{secrets.token_hex(16)}"


async def note_never_received(tx: Transaction, submission: Submission) -> None:
    submission.listed_at = submission.listed_at or tx.now  # the platform's deadline runs from here
    await raise_alert(tx, submission.project_id, "never_received", _NEVER_RECEIVED, submission)


async def find_displaced(
    tx: Transaction, project_id: str, worker: str, external_id: str
) -> Submission | None:
    displaced = select(Submission).filter_by(
        project_id=project_id, external_id=external_id, claimed_worker=worker, displaced=True
    )
    return await tx.db.scalar(displaced.order_by(Submission.id.desc()).limit(1))


async def verify(tx: Transaction, submission: Submission, worker: str, external_id: str) -> None:
    """Raises before changing anything if the id is taken. A new submission is stored here."""
    if earlier := await _free_id(tx, submission.project_id, external_id):
        submission.listed_at = earlier.listed_at
    if submission.displaced:
        await clear_alert(tx, submission.project_id, "displaced", submission)
    submission.worker_id, submission.displaced = (await ensure_worker(tx, worker)).id, False
    submission.claimed_worker, submission.external_id = worker, external_id
    if submission.settles_at:
        # Assessed again, now with this worker's history, and decided with the rest of its batch.
        submission.assess_at, submission.would_have = tx.now, None
        submission.settles_at = max(submission.settles_at, tx.now)
    tx.db.add(submission)
    await tx.db.flush()


async def verify_receipt(
    tx: Transaction, project_id: str, *, worker: str, external_id: str, receipt: str | None
) -> Submission:
    """The requester says who sent this receipt. Raises before changing anything if it can't be."""
    submission = await _named_submission(tx, project_id, worker, external_id, receipt)
    if not submission.submitted_at and submission.decision == "pending":
        await note_never_received(tx, submission)
    return submission


async def _named_submission(
    tx: Transaction, project_id: str, worker: str, external_id: str, receipt: str | None
) -> Submission:
    holder = await find_verified(tx, project_id, external_id)
    own = holder if holder and holder.claimed_worker == worker else None
    if own and (own.submitted_at or own.receipt == receipt or not receipt):
        return own
    named = await find_by_receipt(tx, project_id, receipt) if receipt else None
    named = named or await find_displaced(tx, project_id, worker, external_id)
    if named is None or named.preview:
        if holder and not own and holder.abandon_at:
            raise ConflictError(f"Another worker is still working on {external_id!r}.")
        return own or await expect_work(
            tx, project_id, worker, external_id, receipt=None if named else receipt
        )
    if named.worker_id:
        raise ConflictError("This receipt already belongs to another submission or worker.")
    if named.claimed_worker not in (None, worker):
        raise ConflictError("This receipt was issued to another worker id than the one named.")
    if own and await _is_under_review(tx, own):
        return own
    await verify(tx, named, worker, external_id)
    return named


async def expect_work(
    tx: Transaction, project_id: str, worker: str, external_id: str, *, receipt: str | None = None
) -> Submission:
    """Keep a place for work that an outage may have delayed: the widget retries by receipt."""
    submission = Submission(
        project_id=project_id, receipt=receipt or new_receipt(), opened_at=tx.now
    )
    await verify(tx, submission, worker, external_id)
    await note_never_received(tx, submission)
    return submission


async def _free_id(tx: Transaction, project_id: str, external_id: str) -> Submission | None:
    """Platforms hand an abandoned submission's id to the next worker."""
    if decision := await erased_decision(tx, project_id, external_id):
        settled = "paid" if decision == "pay" else "rejected"
        raise ConflictError(f"The submission {external_id!r} is already {settled}.")
    if not (holder := await find_verified(tx, project_id, external_id)):
        return None
    if holder.submitted_at or await _is_under_review(tx, holder):
        raise ConflictError(f"The submission {external_id!r} belongs to another worker.")
    holder.worker_id = holder.abandon_at = None
    holder.displaced = True
    await count_deals(tx, holder.id, counted=False)
    await clear_alert(tx, project_id, "never_received", holder)
    await tx.db.flush()
    return holder


async def _is_under_review(tx: Transaction, submission: Submission) -> bool:
    return submission.decision != "pending" or bool(await tx.db.get(Proposal, submission.id))
