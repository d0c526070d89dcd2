"""Things that need the requester's attention."""

from sqlalchemy import ColumnElement, select, update

from paragate.errors import NotFoundError
from paragate.services.audit import audit
from paragate.services.backend import Backend, Transaction
from paragate.store.tables import Alert, Submission


async def raise_alert(
    tx: Transaction,
    project_id: str,
    kind: str,
    message: str,
    about: Submission | None = None,
    *,
    again: bool = False,
) -> None:
    """Once for each kind and submission. A dismissed one comes back only if raised `again`."""
    subject = str(about.id) if about else ""
    known = select(Alert.id).where(*_same(project_id, kind, subject)).limit(1)
    if again:
        known = known.where(Alert.dismissed_at.is_(None))
    if not await tx.db.scalar(known):
        tx.db.add(
            Alert(
                project_id=project_id,
                submission_id=about.id if about else None,
                kind=kind,
                subject=subject,
                message=message,
                raised_at=tx.now,
            )
        )


async def clear_alert(
    tx: Transaction, project_id: str, kind: str, about: Submission | None = None
) -> None:
    """The cause is gone. Should it return, the alert is raised anew."""
    same = _same(project_id, kind, str(about.id) if about else "")
    await tx.db.execute(update(Alert).where(*same).values(subject="cleared", dismissed_at=tx.now))


async def dismiss_alert(backend: Backend, alert_id: int, actor: str) -> None:
    async with backend.write() as tx:
        if not (alert := await tx.db.get(Alert, alert_id)):
            raise NotFoundError(f"There is no alert {alert_id}.")
        alert.dismissed_at = alert.dismissed_at or tx.now
        audit(tx, actor, "dismiss_alert", note=alert.kind, project_id=alert.project_id)


def _same(project_id: str, kind: str, subject: str) -> tuple[ColumnElement[bool], ...]:
    return Alert.project_id == project_id, Alert.kind == kind, Alert.subject == subject
