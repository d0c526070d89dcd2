"""A project's breaker, during one turn of settling."""

from sqlalchemy import select

from paragate.services.core.alerts import raise_alert
from paragate.services.core.backend import Transaction
from paragate.services.payments.events import BREAKER_TRIPPED, announce
from paragate.services.projects.options import options_of
from paragate.store.tables import Project, Submission
from paragate_workers.breaker import BREAKER_WINDOW, breaker_trips
from paragate_workers.policy import Decision

_ALERT = (
    "The rate of automatic holds jumped, so they are paused and that work stays pending."
    " Check the prompts and the recent holds, then reset the breaker."
)


class Breaker:
    def __init__(self, tx: Transaction, project: Project) -> None:
        self._tx, self._project = tx, project
        self._latest: list[tuple[bool, str | None]] | None = None  # read at the turn's first hold

    async def allows(self, decision: Decision, worker: str | None) -> bool:
        """Call it for each automatic decision, in order."""
        is_watched = decision == "hold" and options_of(self._project).breaker
        if is_watched and self._project.breaker_tripped_at:
            return False
        if is_watched and self._latest is None:
            self._latest = await self._read_latest()
        if self._latest is None:
            return True
        self._latest.append((decision == "hold", worker))
        holds, workers = zip(*self._latest, strict=True)
        if is_watched and breaker_trips(holds, workers):
            self._project.breaker_tripped_at = self._tx.now
            raise_alert(self._tx, self._project.id, "breaker", _ALERT)
            announce(self._tx, self._project, BREAKER_TRIPPED, {"message": _ALERT})
            return False
        return True

    async def _read_latest(self) -> list[tuple[bool, str | None]]:
        project = self._project
        latest = (
            select(Submission.first_decision, Submission.claimed_worker)
            .where(Submission.project_id == project.id)
            .where(Submission.first_decided_at >= (project.breaker_reset_at or project.created_at))
            .order_by(Submission.first_decided_at.desc(), Submission.id.desc())
            .limit(BREAKER_WINDOW - 1)
        )
        rows = (await self._tx.db.execute(latest)).all()
        return [(decision == "hold", worker) for decision, worker in reversed(rows)]
