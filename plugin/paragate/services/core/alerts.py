"""Things that need the requester's attention."""

from sqlalchemy import bindparam, select

from paragate.errors import NotFoundError
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.store.statements import changing
from paragate.store.tables import Alert, Submission

_SAME = (
    Alert.project_id == bindparam("project"),
    Alert.kind.in_(bindparam("kinds", expanding=True)),
    Alert.subject == bindparam("about"),
)
_EVER_RAISED = select(Alert.id).where(*_SAME).limit(1)
_STANDING = _EVER_RAISED.where(Alert.dismissed_at.is_(None))
_CLEAR = changing(Alert).where(*_SAME).values(subject="cleared", dismissed_at=bindparam("now"))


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
    same = {"project": project_id, "kinds": [kind], "about": subject}
    if not await tx.db.scalar(_STANDING if again else _EVER_RAISED, same):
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
    await clear_alerts(tx, project_id, [kind], about)


async def clear_alerts(
    tx: Transaction, project_id: str, kinds: list[str], about: Submission | None
) -> None:
    same = {"project": project_id, "kinds": kinds, "about": str(about.id) if about else ""}
    await tx.db.execute(_CLEAR, same | {"now": tx.now})


async def dismiss_alert(backend: Backend, alert_id: int, actor: str) -> None:
    async with backend.write() as tx:
        if not (alert := await tx.db.get(Alert, alert_id)):
            raise NotFoundError(f"There is no alert {alert_id}.")
        alert.dismissed_at = alert.dismissed_at or tx.now
        audit(tx, actor, "dismiss_alert", note=alert.kind, project_id=alert.project_id)
