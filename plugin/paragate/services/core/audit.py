"""The audit trail."""

from paragate.services.core.backend import Transaction
from paragate.store.tables import AuditEntry, Submission


def audit(
    tx: Transaction,
    actor: str,
    action: str,
    *,
    note: str = "",
    project_id: str | None = None,
    worker_id: int | None = None,
    submission: Submission | None = None,
) -> None:
    tx.db.add(
        AuditEntry(
            at=tx.now,
            actor=actor,
            action=action,
            note=note,
            project_id=submission.project_id if submission else project_id,
            worker_id=submission.worker_id if submission else worker_id,
            submission_id=submission.id if submission else None,
        )
    )
