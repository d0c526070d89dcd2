"""What the platform has settled is final, and telling anyone of it could pay it again."""

from sqlalchemy import update

from paragate.platforms.result_rows import CLOSED, ResultRow
from paragate.services.core.alerts import raise_alert
from paragate.services.core.backend import Transaction
from paragate.services.payments.decisions import record_decision
from paragate.services.payments.events import DECIDED, FINAL
from paragate.store.tables import Delivery, Submission


def reason_for(row: ResultRow) -> str:
    return f"The platform's results list it as {str(row.status).lower()}."


async def take_status(tx: Transaction, ours: Submission, row: ResultRow) -> None:
    ours.platform_status = row.status
    differs = f"{reason_for(row)} Our decision was {ours.decision}."
    if not row.settled:
        if row.status in CLOSED and not ours.return_requested:
            message = f"The work was finished here. {reason_for(row)} So it goes unpaid there."
            await raise_alert(tx, ours.project_id, "closed_there", message, ours)
        return
    if ours.decision not in FINAL:
        if ours.decision == "hold" and row.settled == "pay":
            await raise_alert(tx, ours.project_id, "settled_there", differs, ours)
        await record_decision(tx, ours, row.settled, [reason_for(row)], by="platform")
        return
    if ours.decision == row.settled:
        ours.confirmed_at = ours.confirmed_at or tx.now
    else:
        await raise_alert(tx, ours.project_id, "differs_there", differs, ours)
    unsent = (
        Delivery.submission_id == ours.id,
        Delivery.type == DECIDED,
        Delivery.state.in_(("pending", "failed")),
    )
    await tx.db.execute(update(Delivery).where(*unsent).values(state="superseded"))
