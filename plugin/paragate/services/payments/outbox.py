"""Lease outbox rows to the deliver job, and record how each try went."""

import random
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Select, select

from paragate.errors import ConflictError, NotFoundError
from paragate.platforms.attempt import Attempt
from paragate.services.core.alerts import clear_alert, raise_alert
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.services.payments.events import DECIDED, FINAL
from paragate.services.projects.options import options_of
from paragate.store.tables import Delivery, Project, Submission

LEASE = timedelta(seconds=55)
# About three days in all.
RETRY_SECONDS = (2, 5, 30, 120, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400)
_GONE = "The webhook address answered 410 Gone. Events wait until you set webhook_url again."


@dataclass(frozen=True, kw_only=True)
class Parcel:
    delivery: Delivery
    project: Project


async def lease_deliveries(
    backend: Backend, channel: str, count: int, busy_projects: frozenset[str] = frozenset()
) -> list[Parcel]:
    async with backend.read() as tx:
        if not await tx.db.scalar(_due(tx, channel, busy_projects).limit(1)):
            return []
    async with backend.write() as tx:
        rows = (await tx.db.execute(_due(tx, channel, busy_projects).limit(count))).all()
        for delivery, _ in rows:
            delivery.next_attempt_at = tx.now + LEASE
        return [Parcel(delivery=delivery, project=project) for delivery, project in rows]


async def record_attempt(backend: Backend, delivery_id: int, attempt: Attempt) -> None:
    async with backend.write() as tx:
        if not (delivery := await tx.db.get(Delivery, delivery_id)):
            return  # erased meanwhile
        entry = {"at": tx.now.isoformat(), "result": attempt.result, "detail": attempt.detail}
        delivery.log = [*delivery.log[-49:], entry]
        if attempt.result == "delivered":
            await _succeed(tx, delivery)
        elif attempt.result == "gone":
            (await tx.db.get_one(Project, delivery.project_id)).webhook_gone_at = tx.now
            await raise_alert(tx, delivery.project_id, "webhook_gone", _GONE)
        elif delivery.state == "pending":
            await _retry_or_give_up(tx, delivery, attempt)


async def redeliver(backend: Backend, message_id: str, actor: str) -> None:
    """Under the same id, so that a receiver that has it already ignores it."""
    async with backend.write() as tx:
        delivery = await tx.db.scalar(select(Delivery).filter_by(message_id=message_id))
        if delivery is None:
            raise NotFoundError(f"There is no delivery {message_id!r}.")
        submission = await _submission_of(tx, delivery)
        if submission and submission.decision != delivery.data["decision"]:
            raise ConflictError("A later decision has replaced the one in this event.")
        delivery.state, delivery.attempts, delivery.next_attempt_at = "pending", 0, tx.now
        await clear_alert(tx, delivery.project_id, f"{delivery.channel}_failed", submission)
        audit(tx, actor, "redeliver", note=message_id, project_id=delivery.project_id)


def _due(tx: Transaction, channel: str, busy: frozenset[str]) -> Select[Delivery, Project]:
    due = (
        select(Delivery, Project)
        .join(Project)
        .where(Delivery.state == "pending", Delivery.next_attempt_at <= tx.now)
        .where(Delivery.channel == channel, Delivery.project_id.not_in(busy))
        .order_by(Delivery.next_attempt_at, Delivery.id)
    )
    return due.where(Project.webhook_gone_at.is_(None)) if channel == "webhook" else due


async def _succeed(tx: Transaction, delivery: Delivery) -> None:
    delivery.state = "delivered"
    if delivery.type == DECIDED and delivery.data["decision"] in FINAL:
        options = options_of(await tx.db.get_one(Project, delivery.project_id))
        if delivery.channel == ("prolific" if options.prolific_study else "webhook"):
            submission = await tx.db.get_one(Submission, delivery.submission_id)
            submission.confirmed_at = submission.confirmed_at or tx.now


async def _retry_or_give_up(tx: Transaction, delivery: Delivery, attempt: Attempt) -> None:
    if attempt.result == "retry" and delivery.attempts < len(RETRY_SECONDS):
        pause = timedelta(seconds=RETRY_SECONDS[delivery.attempts] * random.uniform(0.8, 1.2))
        delivery.next_attempt_at = tx.now + max(pause, attempt.retry_after)
        delivery.attempts += 1
        return
    delivery.state = "failed"
    await raise_alert(
        tx,
        delivery.project_id,
        f"{delivery.channel}_failed",
        f"The event {delivery.type} ({delivery.message_id}) was not delivered. {attempt.detail}",
        await _submission_of(tx, delivery),
        again=True,
    )


async def _submission_of(tx: Transaction, delivery: Delivery) -> Submission | None:
    return await tx.db.get(Submission, delivery.submission_id) if delivery.submission_id else None
