"""What erasure leaves of a final decision, so that its id is never decided again."""

from sqlalchemy import bindparam, select

from paragate.services.core.backend import Transaction
from paragate.store.tables import Submission, Tombstone
from paragate_workers.policy import Decision

_DECISION = select(Tombstone.decision).filter_by(digest=bindparam("digest"))


def settled_digest(tx: Transaction, project_id: str, *names: str) -> str:
    return tx.signer.digest("settled", project_id, *names)


async def leave_tombstones(tx: Transaction, submission: Submission) -> None:
    external_id, worker = str(submission.external_id), str(submission.claimed_worker)
    # A results file may name it by its receipt alone.
    for names in ((external_id,), (external_id, worker), (submission.receipt,)):
        digest = settled_digest(tx, submission.project_id, *names)
        await tx.db.merge(Tombstone(digest=digest, decision=submission.decision))


async def erased_decision(tx: Transaction, project_id: str, *names: str) -> Decision | None:
    """By a submission's id, or by its id and its worker."""
    return await tx.db.scalar(_DECISION, {"digest": settled_digest(tx, project_id, *names)})
