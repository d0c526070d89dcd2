"""Things that need the requester's attention."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import select

from paragate.errors import NotFoundError
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.store.statements import many
from paragate.store.tables import Alert, Submission

_RAISED = select(Alert).where(
    Alert.project_id.in_(many("projects")),
    Alert.kind.in_(many("kinds")),
    Alert.subject.in_(many("subjects")),
)


class _Change(NamedTuple):
    project_id: str
    kind: str
    about: Submission | None
    message: str | None  # None clears it
    again: bool = False

    @property
    def subject(self) -> str:
        return str(self.about.id) if self.about else ""


def raise_alert(
    tx: Transaction, about: Submission | str, kind: str, message: str, *, again: bool = False
) -> None:
    """Once for a submission, or a project's id. A dismissed one returns only if raised `again`."""
    tx.defer(_apply, _change(about, kind, message, again))


def clear_alerts(tx: Transaction, about: Submission | str, *kinds: str) -> None:
    """The cause is gone. Should it return, the alert is raised anew."""
    for kind in kinds:
        tx.defer(_apply, _change(about, kind, None, False))


def _change(about: Submission | str, kind: str, message: str | None, again: bool) -> _Change:
    if isinstance(about, str):
        return _Change(about, kind, None, message, again)
    return _Change(about.project_id, kind, about, message, again)


async def _apply(tx: Transaction, changes: Collection[_Change]) -> None:
    named = {
        "projects": list({one.project_id for one in changes}),
        "kinds": list({one.kind for one in changes}),
        "subjects": list({one.subject for one in changes}),
    }
    raised = defaultdict(list)
    for alert in await tx.db.scalars(_RAISED, named):
        raised[alert.project_id, alert.kind, alert.subject].append(alert)
    for change in changes:
        same = raised[change.project_id, change.kind, change.subject]
        if change.message is None:
            for alert in same:
                alert.subject, alert.dismissed_at = "cleared", tx.now
            same.clear()
        elif all(change.again and alert.dismissed_at for alert in same):
            alert = Alert(
                project_id=change.project_id,
                submission_id=change.about.id if change.about else None,
                kind=change.kind,
                subject=change.subject,
                message=change.message,
                raised_at=tx.now,
            )
            same.append(alert)
            tx.db.add(alert)


async def dismiss_alert(backend: Backend, alert_id: int, actor: str) -> None:
    async with backend.write() as tx:
        if not (alert := await tx.db.get(Alert, alert_id)):
            raise NotFoundError(f"There is no alert {alert_id}.")
        alert.dismissed_at = alert.dismissed_at or tx.now
        audit(tx, actor, "dismiss_alert", note=alert.kind, project_id=alert.project_id)
