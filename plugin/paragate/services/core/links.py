"""How tokens and links name their rows, and the pages that a worker is sent to.

A restore from backup hands out row ids again, so each name also holds a seal of the row itself.
"""

from typing import TypeVar

from paragate.services.core.backend import Transaction
from paragate.services.core.signing import Signer
from paragate.store.tables import Submission, Worker

Row = TypeVar("Row", Submission, Worker)


def name_of(signer: Signer, row: Submission | Worker) -> str:
    lasting = row.external_id if isinstance(row, Worker) else row.opened_at.isoformat()
    return f"{row.id}.{signer.digest('seal', lasting)[:16]}"


async def row_named(
    tx: Transaction, table: type[Row], name: str, *, lock: bool = False
) -> Row | None:
    for_update = {"key_share": True} if lock else None
    row = await tx.db.get(table, int(name.partition(".")[0]), with_for_update=for_update)
    return row if row and name_of(tx.signer, row) == name else None


def submission_status_path(signer: Signer, submission: Submission, *, staff: bool = False) -> str:
    """Whoever has the worker's link can appeal. The one for `staff` only shows the same page."""
    subject = f"{'staff' if staff else 'submission'}:{name_of(signer, submission)}"
    return f"/status/{signer.sign('status', subject)}"


def refusal_status_path(signer: Signer, worker: Worker, project_id: str) -> str:
    return f"/status/{signer.sign('status', f'refusal:{name_of(signer, worker)}:{project_id}')}"
