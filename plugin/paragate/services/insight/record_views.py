"""Appeals, alerts, deliveries and the audit trail, as a requester reads them."""

from datetime import datetime
from typing import Any, Literal, TypeVar

from pydantic import BaseModel
from sqlalchemy import Select, select

from paragate.services.core.backend import Transaction
from paragate.services.core.fields import Id, RowId
from paragate.store.paging import Page, PageQuery, count_up_to, newest_first
from paragate.store.tables import Alert, Appeal, AuditEntry, Delivery, Submission, Worker

View = TypeVar("View", bound=BaseModel)
_Record = type[Appeal] | type[Alert] | type[AuditEntry] | type[Delivery]


class RecordQuery(PageQuery):
    project: Id | None = None
    submission: Id | None = None
    submission_id: RowId | None = None
    worker: Id | None = None


class AppealQuery(RecordQuery):
    id: RowId | None = None
    outcome: Literal["open", "upheld", "denied"] | None = None


class AlertQuery(RecordQuery):
    dismissed: bool = False


class DeliveryQuery(RecordQuery):
    state: Literal["pending", "delivered", "failed", "superseded"] | None = None


class AuditQuery(RecordQuery):
    actor: Id | None = None


class RecordView(BaseModel):
    project: str | None
    submission_id: int | None
    submission: str | None
    worker: str | None


class AppealView(RecordView):
    id: int
    message: str
    filed_at: datetime
    outcome: str
    answer: str | None


class AlertView(RecordView):
    id: int
    kind: str
    message: str
    raised_at: datetime
    dismissed_at: datetime | None


class DeliveryView(RecordView):
    message_id: str
    channel: str
    type: str
    data: dict[str, Any]
    state: str
    created_at: datetime
    next_attempt_at: datetime
    log: list[dict[str, Any]]


class AuditView(RecordView):
    id: int
    at: datetime
    actor: str
    action: str
    note: str


async def list_appeals(tx: Transaction, query: AppealQuery) -> Page[AppealView]:
    rows = _records(Appeal, query)
    if query.id is not None:
        rows = rows.where(Appeal.id == query.id)
    if query.outcome:
        rows = rows.where(Appeal.outcome == query.outcome)
    return await _page(tx, rows, Appeal, AppealView, query)


async def list_alerts(tx: Transaction, query: AlertQuery) -> Page[AlertView]:
    dismissed = Alert.dismissed_at.is_not(None)
    rows = _records(Alert, query).where(dismissed if query.dismissed else ~dismissed)
    return await _page(tx, rows, Alert, AlertView, query)


async def count_open_alerts(tx: Transaction, project_id: str) -> int:
    """Up to 100."""
    standing = select(Alert).filter_by(project_id=project_id, dismissed_at=None)
    return await tx.db.scalar(count_up_to(standing, 100)) or 0


async def list_deliveries(
    tx: Transaction, query: DeliveryQuery, *, for_admin: bool = False
) -> Page[DeliveryView]:
    """An event's `status_url` can appeal, so only an admin sees it."""
    rows = _records(Delivery, query)
    if query.state:
        rows = rows.where(Delivery.state == query.state)
    page = await _page(tx, rows, Delivery, DeliveryView, query)
    for view in () if for_admin else page.items:
        view.data = {name: value for name, value in view.data.items() if name != "status_url"}
    return page


async def list_audit(tx: Transaction, query: AuditQuery) -> Page[AuditView]:
    rows = _records(AuditEntry, query)
    if query.actor:
        rows = rows.where(AuditEntry.actor == query.actor)
    return await _page(tx, rows, AuditEntry, AuditView, query)


def _records(table: _Record, query: RecordQuery) -> Select[Any, Any, Any]:
    worker_id = getattr(table, "worker_id", Submission.worker_id)  # an alert has none of its own
    rows = (
        select(table, Submission.external_id, Worker.external_id)
        .outerjoin(Submission, Submission.id == table.submission_id)
        .outerjoin(Worker, Worker.id == worker_id)
    )
    if query.project:
        rows = rows.where(table.project_id == query.project)
    if query.submission:
        rows = rows.where(Submission.external_id == query.submission)
    if query.submission_id is not None:
        rows = rows.where(table.submission_id == query.submission_id)
    if query.worker:
        rows = rows.where(Worker.external_id == query.worker)
    return rows


async def _page(
    tx: Transaction, rows: Select[Any, Any, Any], table: _Record, view: type[View], query: PageQuery
) -> Page[View]:
    page = await newest_first(tx.db, rows, table.id, query)
    items = [
        view(**vars(record), project=record.project_id, submission=submission, worker=worker)
        for record, submission, worker, _ in page.items
    ]
    return Page(items=items, next=page.next)
