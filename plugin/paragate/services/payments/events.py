"""Put events in the outbox, in the transaction of the fact that they report."""

import secrets
from typing import Any

from sqlalchemy import bindparam, select

from paragate.services.core.backend import Transaction
from paragate.services.core.links import submission_status_path
from paragate.services.projects.options import options_of
from paragate.store.tables import Delivery, Project, Submission, Worker

DECIDED = "submission.decided"
RETURN_REQUESTED = "submission.return_requested"
DEADLINE_NEAR = "submission.deadline_near"
STANDING_CHANGED = "worker.standing_changed"
BREAKER_TRIPPED = "project.breaker_tripped"
APPEAL_FILED = "appeal.filed"

FINAL = ("pay", "reject")

_WORKED_ON = select(Project).where(
    Project.id.in_(select(Submission.project_id).filter_by(worker_id=bindparam("worker")))
)


def announce(
    tx: Transaction,
    project: Project,
    event: str,
    data: dict[str, Any],
    *,
    channel: str = "webhook",
    message_id: str | None = None,
    worker_id: int | None = None,
    submission_id: int | None = None,
) -> None:
    if channel == "webhook" and not options_of(project).webhook_url:
        return
    tx.db.add(
        Delivery(
            message_id=f"msg_{message_id or secrets.token_hex(16)}",
            project_id=project.id,
            submission_id=submission_id,
            worker_id=worker_id,
            channel=channel,
            type=event,
            data={"project": project.id, **data},
            created_at=tx.now,
            next_attempt_at=tx.now,
        )
    )


async def announce_submission(
    tx: Transaction, submission: Submission, event: str, **more: Any
) -> None:
    project = await tx.db.get_one(Project, submission.project_id)
    data = {
        "submission": submission.external_id,
        "worker": submission.claimed_worker,
        "decision": submission.decision,
        "reasons": submission.reasons,
        "status_url": tx.settings.base_url + submission_status_path(tx.signer, submission),
        **more,
    }
    final = event == DECIDED and submission.decision in FINAL
    moves_money = final or event == RETURN_REQUESTED
    on_prolific = moves_money and options_of(project).prolific_study
    for channel in ("webhook", "prolific") if on_prolific else ("webhook",):
        # The same id also after a restore from backup, so that a receiver still pays once.
        name = submission.named_as or str(submission.external_id)
        lasting_id = tx.signer.digest(channel, project.id, name)[:32]
        announce(
            tx,
            project,
            event,
            data,
            channel=channel,
            message_id=lasting_id if final else None,
            worker_id=submission.worker_id,
            submission_id=submission.id,
        )


async def announce_standing(tx: Transaction, worker: Worker, previous: str) -> None:
    data = {
        "worker": worker.external_id,
        "standing": worker.standing,
        "previous": previous,
        "reputation": worker.reputation,
    }
    for project in await tx.db.scalars(_WORKED_ON, {"worker": worker.id}):
        announce(tx, project, STANDING_CHANGED, data, worker_id=worker.id)
