"""Lease outbox rows to the deliver job, and record how each try went."""

import random
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Text, bindparam, exists, select

from paragate.errors import ConflictError, NotFoundError
from paragate.platforms.attempt import Attempt
from paragate.platforms.registry import PLATFORMS
from paragate.services.core.alerts import clear_alerts, raise_alert
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.lookup import LOCKED_SUBMISSION
from paragate.services.payments import lifecycle, webhooks
from paragate.services.payments.events import DECIDED, FINAL, WEBHOOK, may_send
from paragate.services.payments.obstacles import NOW
from paragate.services.projects.options import options_of
from paragate.store.statements import locked, upserting
from paragate.store.tables import Delivery, Pause, Project, Submission

LEASE = timedelta(seconds=55)
# About three days in all.
RETRY_SECONDS = (2, 5, 30, 120, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400)
_FAILURES_BEFORE_ALERT = 3  # within 10 seconds of errors, or 70 of no answer
_LEAST_PAUSE = timedelta(seconds=5)

_CHANNEL = bindparam("channel", type_=Text)
_IS_DUE = (
    Delivery.state == "pending",
    Delivery.next_attempt_at <= NOW,
    Delivery.channel == _CHANNEL,
)
_PROJECTS_WITH_DUE = select(Project.id).where(
    exists().where(Delivery.project_id == Project.id, *_IS_DUE),
    Project.webhook_gone_at.is_(None) | (_CHANNEL != WEBHOOK),
    ~exists().where(Pause.channel == _CHANNEL, Pause.until > NOW),
)
_DUE = locked(
    select(Delivery)
    .where(Delivery.project_id == bindparam("project"), *_IS_DUE)
    .order_by(Delivery.next_attempt_at, Delivery.id)
    .limit(bindparam("count")),
    Delivery,
    skip_busy=True,
)


@dataclass(frozen=True, kw_only=True)
class Parcel:
    delivery: Delivery
    project: Project


async def projects_with_due(backend: Backend, channel: str) -> list[str]:
    async with backend.read() as tx:
        return list(await tx.db.scalars(_PROJECTS_WITH_DUE, {"channel": channel, "now": tx.now}))


async def lease_deliveries(
    backend: Backend, channel: str, project_id: str, count: int
) -> list[Parcel]:
    async with backend.write() as tx:
        wanted = {"channel": channel, "project": project_id, "count": count, "now": tx.now}
        deliveries = (await tx.db.scalars(_DUE, wanted)).all()
        project = await tx.project(project_id)
        for delivery in deliveries:
            delivery.next_attempt_at = tx.now + LEASE
        return [Parcel(delivery=delivery, project=project) for delivery in deliveries]


async def record_attempt(backend: Backend, sent: Delivery, attempt: Attempt) -> None:
    async with backend.write() as tx:
        submission = await _locked_submission(tx, sent)
        if not (delivery := await tx.db.get(Delivery, sent.id, with_for_update=True)):
            return  # erased meanwhile
        entry = {"at": tx.now.isoformat(), "result": attempt.result, "detail": attempt.detail}
        delivery.log = [*delivery.log[-49:], entry]
        status = attempt.platform_status
        if attempt.result == "delivered":
            await _succeed(tx, delivery, submission)
        elif attempt.result == "gone":
            webhooks.pause(tx, await tx.project(delivery.project_id))
        elif attempt.result == "throttled":
            await _pause_channel(tx, delivery, attempt)
        elif status and submission and lifecycle.is_news(submission, status, is_current=True):
            await lifecycle.platform_reports(tx, submission, status)
        elif delivery.state == "pending":
            _retry_or_give_up(tx, delivery, submission, attempt)


async def redeliver(backend: Backend, message_id: str, actor: str) -> None:
    """Under the same id, so that a receiver that has it already ignores it."""
    async with backend.write() as tx:
        delivery = await tx.db.scalar(select(Delivery).filter_by(message_id=message_id))
        if delivery is None:
            raise NotFoundError(f"There is no delivery {message_id!r}.")
        submission = await _locked_submission(tx, delivery)
        if submission and not may_send(submission, delivery.type, delivery.data):
            why = "A later decision has replaced the one in this event."
            if submission.state in ("settled", "closed"):
                why = lifecycle.listed_as(submission.platform_status)
            raise ConflictError(f"{why} So it is not sent again.")
        if delivery.channel == WEBHOOK:
            project = await tx.project(delivery.project_id)
            if project.webhook_gone_at:
                raise ConflictError(webhooks.PAUSED)
            if not options_of(project).webhook_url:
                raise ConflictError("This project has no webhook address now.")
        await tx.db.refresh(delivery, with_for_update=True)
        delivery.state, delivery.attempts, delivery.next_attempt_at = "pending", 0, tx.now
        clear_alerts(tx, submission or delivery.project_id, f"{delivery.channel}_failed")
        audit(tx, actor, "redeliver", note=message_id, project_id=delivery.project_id)


async def _locked_submission(tx: Transaction, delivery: Delivery) -> Submission | None:
    if delivery.submission_id is None:
        return None
    return await tx.db.scalar(LOCKED_SUBMISSION, {"id": delivery.submission_id})


async def _succeed(tx: Transaction, delivery: Delivery, submission: Submission | None) -> None:
    delivery.state = "delivered"
    clear_alerts(tx, delivery.project_id, f"{delivery.channel}_failing")
    is_final = delivery.type == DECIDED and delivery.data["decision"] in FINAL
    if submission and is_final and delivery.data["decision"] == submission.decision:
        platform = options_of(await tx.project(delivery.project_id)).platform
        if delivery.channel == (platform.name if platform else WEBHOOK):
            lifecycle.confirm(submission, submission.confirmed_at or tx.now)


async def _pause_channel(tx: Transaction, delivery: Delivery, attempt: Attempt) -> None:
    """Being told to slow down is not this delivery's failure, so it keeps its tries and place."""
    delivery.next_attempt_at = delivery.created_at
    until = {"until": tx.now + max(_LEAST_PAUSE, attempt.retry_after)}
    new = upserting(tx.db, Pause).values(channel=delivery.channel, **until)
    await tx.db.execute(new.on_conflict_do_update(index_elements=["channel"], set_=until))
    if [entry["result"] for entry in delivery.log].count("throttled") >= _FAILURES_BEFORE_ALERT:
        _alert_of_failing(tx, delivery, attempt)


def _retry_or_give_up(
    tx: Transaction, delivery: Delivery, submission: Submission | None, attempt: Attempt
) -> None:
    if attempt.result == "retry" and delivery.attempts < len(RETRY_SECONDS):
        pause = timedelta(seconds=RETRY_SECONDS[delivery.attempts] * random.uniform(0.8, 1.2))
        delivery.next_attempt_at = tx.now + max(pause, attempt.retry_after)
        delivery.attempts += 1
        if delivery.attempts >= _FAILURES_BEFORE_ALERT or attempt.retry_after > LEASE:
            _alert_of_failing(tx, delivery, attempt)
        return
    delivery.state = "failed"
    message = f"The event {delivery.type} ({delivery.message_id}) was not delivered."
    if submission and submission.overturned:
        message = f"An appeal was upheld, but this work is not paid: pay it by hand. {message}"
    about = submission or delivery.project_id
    raise_alert(tx, about, f"{delivery.channel}_failed", f"{message} {attempt.detail}", again=True)


def _alert_of_failing(tx: Transaction, delivery: Delivery, attempt: Attempt) -> None:
    platform = PLATFORMS.get(delivery.channel)
    message = (
        f"{platform.title if platform else 'Your webhook'} is not accepting events, so payments"
        f" wait. They are retried for three days. The last try: {attempt.detail.rstrip('.')}."
    )
    raise_alert(tx, delivery.project_id, f"{delivery.channel}_failing", message, again=True)
