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


async def row_named(tx: Transaction, table: type[Row], name: str) -> Row | None:
    row = await tx.db.get(table, int(name.partition(".")[0]))
    return row if row and name_of(tx.signer, row) == name else None


def submission_status_path(signer: Signer, submission: Submission) -> str:
    return f"/status/{signer.sign('status', f'submission:{name_of(signer, submission)}')}"


def refusal_status_path(signer: Signer, worker: Worker, project_id: str) -> str:
    return f"/status/{signer.sign('status', f'refusal:{name_of(signer, worker)}:{project_id}')}"
