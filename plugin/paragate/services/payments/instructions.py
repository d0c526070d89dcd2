"""What an outbox row asks of a platform."""

from paragate.platforms.protocol import Instruction
from paragate.platforms.statuses import CLOSED, REJECTED
from paragate.services.core.backend import Backend
from paragate.services.payments.events import RETURN_REQUESTED, may_send
from paragate.store.evidence import evidence_of_submissions
from paragate.store.tables import Delivery, Submission
from paragate_workers.weighing import is_gibberish


async def instruction_for(backend: Backend, delivery: Delivery) -> Instruction | None:
    """None if it was withdrawn or erased since it was leased."""
    data = delivery.data
    async with backend.read() as tx:
        submission = await tx.db.get(Submission, delivery.submission_id)
        if not submission or not may_send(submission, delivery.type, data):
            return None
        sets = (await evidence_of_submissions(tx.db, [submission.id]))[submission.id]
    overrides = None
    if data["decision"] == "pay" and submission.platform_status in CLOSED:
        overrides = submission.platform_status  # closed work is sent only by a person's choice
    elif submission.overturned:
        overrides = REJECTED
    return Instruction(
        action="request_return" if delivery.type == RETURN_REQUESTED else data["decision"],
        submission=data["submission"],
        reasons=[*data["reasons"], f"See the details, or appeal, at {data['status_url']}"],
        is_gibberish=2 * sum(is_gibberish(one.evidence) for one in sets) >= max(1, len(sets)),
        overrides=overrides,
    )
