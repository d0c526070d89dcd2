"""Put events in the outbox, in the transaction of the fact that they report, and take them back."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import select

from paragate.services.core.alerts import clear_alerts
from paragate.services.core.backend import Transaction
from paragate.services.core.links import submission_status_path
from paragate.services.projects.options import options_of
from paragate.store.statements import many
from paragate.store.tables import Delivery, Project, Submission, Worker

DECIDED = "submission.decided"
RETURN_REQUESTED = "submission.return_requested"
DEADLINE_NEAR = "submission.deadline_near"
STANDING_CHANGED = "worker.standing_changed"
BREAKER_TRIPPED = "project.breaker_tripped"
APPEAL_FILED = "appeal.filed"

FINAL = ("pay", "reject")
WEBHOOK = "webhook"

_IDS = many("ids")
_ABOUT_SUBMISSIONS = select(Delivery).where(Delivery.submission_id.in_(_IDS))
_WORKED_ON = (
    select(Submission.worker_id, Submission.project_id)
    .where(Submission.worker_id.in_(_IDS))
    .distinct()
)


class _Change(NamedTuple):
    submission: Submission
    event: str | None
    data: dict[str, Any]


def may_send(submission: Submission, event: str, data: dict[str, Any]) -> bool:
    """The one rule for a first delivery and for sending again: only what is still so."""
    if submission.state == "settled" or data["decision"] != submission.decision:
        return event != DECIDED and submission.state in ("held", "reopened")
    if submission.state == "closed":
        return event == DECIDED and submission.decision == "hold"
    return True


def announce(
    tx: Transaction,
    project: Project,
    event: str,
    data: dict[str, Any],
    worker_id: int | None = None,
) -> None:
    """An event that is about no one submission."""
    if options_of(project).webhook_url:
        tx.db.add(_delivery(tx, project, WEBHOOK, event, data, worker_id))


def announce_submission(tx: Transaction, submission: Submission, event: str, **more: Any) -> None:
    data = {"decision": submission.decision, "reasons": submission.reasons, **more}
    tx.defer(_update_outbox, _Change(submission, event, data))


def withdraw_outdated(tx: Transaction, submission: Submission) -> None:
    tx.defer(_update_outbox, _Change(submission, None, {}))


def announce_standing(tx: Transaction, worker: Worker, previous: str) -> None:
    data = {
        "worker": worker.external_id,
        "standing": worker.standing,
        "previous": previous,
        "reputation": worker.reputation,
    }
    tx.defer(_announce_standings, (worker.id, data))


async def _announce_standings(
    tx: Transaction, changes: Sequence[tuple[int, dict[str, Any]]]
) -> None:
    worked_on = await tx.db.execute(_WORKED_ON, {"ids": [worker_id for worker_id, _ in changes]})
    for worker_id, project_id in worked_on.all():
        for data in (data for changed, data in changes if changed == worker_id):
            announce(tx, await tx.project(project_id), STANDING_CHANGED, data, worker_id)


async def _update_outbox(tx: Transaction, changes: Sequence[_Change]) -> None:
    submissions = {change.submission.id: change.submission for change in changes}
    stored = {}
    for delivery in await tx.db.scalars(_ABOUT_SUBMISSIONS, {"ids": list(submissions)}):
        stored[delivery.message_id] = delivery
        submission = submissions[delivery.submission_id or 0]
        is_unsent = delivery.state in ("pending", "failed")
        if is_unsent and not may_send(submission, delivery.type, delivery.data):
            delivery.state = "superseded"
            clear_alerts(tx, submission, f"{delivery.channel}_failed")
    for submission, event, data in changes:
        if event and may_send(submission, event, data):
            project = await tx.project(submission.project_id)
            for new in _deliveries(tx, project, submission, event, data):
                if not (old := stored.get(new.message_id)):
                    tx.db.add(stored.setdefault(new.message_id, new))
                elif old.state == "superseded":  # withdrawn, and now asked for after all
                    old.state, old.attempts, old.next_attempt_at = "pending", 0, tx.now


def _deliveries(
    tx: Transaction, project: Project, submission: Submission, event: str, data: dict[str, Any]
) -> list[Delivery]:
    options, is_final = options_of(project), event == DECIDED and data["decision"] in FINAL
    channels = [WEBHOOK] if options.webhook_url else []
    if options.platform and (is_final or event == RETURN_REQUESTED):
        channels.append(options.platform.name)
    deliveries = []
    for channel in channels:
        about = {"submission": submission.external_id, "worker": submission.claimed_worker}
        link = {"status_url": tx.settings.base_url + submission_status_path(tx.signer, submission)}
        delivery = _delivery(tx, project, channel, event, about | data | link, submission.worker_id)
        delivery.submission_id = submission.id
        if is_final:
            delivery.message_id = _lasting_id(tx, channel, submission)
        deliveries.append(delivery)
    return deliveries


def _lasting_id(tx: Transaction, channel: str, submission: Submission) -> str:
    """The same after a restore from backup, so that a receiver still pays once."""
    names = [submission.named_as or str(submission.external_id)]
    if submission.overturned:  # a receiver has seen the rejection's id, and would ignore it
        names.append("overturned")
    return f"msg_{tx.signer.digest(channel, submission.project_id, *names)[:32]}"


def _delivery(
    tx: Transaction,
    project: Project,
    channel: str,
    event: str,
    data: dict[str, Any],
    worker_id: int | None,
) -> Delivery:
    return Delivery(
        message_id=f"msg_{secrets.token_hex(16)}",
        project_id=project.id,
        worker_id=worker_id,
        channel=channel,
        type=event,
        data={"project": project.id, **data},
        created_at=tx.now,
        next_attempt_at=tx.now,
    )
