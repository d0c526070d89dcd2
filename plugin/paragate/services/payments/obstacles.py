"""What still stands between a submission and its decision. Jobs and reasons both read it here."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, bindparam, case, exists, select
from sqlalchemy.orm import aliased

from paragate.services.core.backend import Transaction
from paragate.store.columns import UtcTime
from paragate.store.statements import many
from paragate.store.tables import Batch, Project, ProjectPrompt, StoredSet, Submission

Obstacle = Literal[
    "no_work",
    "unverified",
    "batch",
    "grace",
    "assessment",
    "window",
    "evidence",
    "prompt",
    "breaker",
]

ATTEMPTS_BEFORE_ALERT = 3  # of assessment; after that nothing else waits for the submission

NOW = bindparam("now", type_=UtcTime)  # give it with `.params(now=…)`

IN_BATCH = exists().where(
    Batch.id == Submission.batch_id, Batch.expires_at.is_(None) | (Batch.expires_at > NOW)
)
_OTHER = aliased(Submission)
_EVIDENCE_ON_ITS_WAY = exists().where(
    _OTHER.worker_id == Submission.worker_id,
    _OTHER.assess_at.is_not(None),
    _OTHER.submitted_at <= Submission.settles_at,
    _OTHER.assess_attempts < ATTEMPTS_BEFORE_ALERT,
)
_ON_UNCONFIRMED_PROMPT = exists().where(
    StoredSet.submission_id == Submission.id,
    select(ProjectPrompt.confirmed).filter_by(id=StoredSet.prompt_id).scalar_subquery().is_(False),
)
_BREAKER_TRIPPED = exists().where(
    Project.id == Submission.project_id, Project.breaker_tripped_at.is_not(None)
)
# In the order in which they are told.
_OBSTACLES: dict[Obstacle, ColumnElement[bool]] = {
    "no_work": Submission.submitted_at.is_(None),
    "unverified": Submission.worker_id.is_(None),
    "batch": Submission.batch_id.is_not(None) & IN_BATCH,
    "grace": Submission.upcoming_at.is_not(None),
    "assessment": Submission.assess_at.is_not(None),
    "window": Submission.settles_at > NOW,
    "evidence": _EVIDENCE_ON_ITS_WAY,
    "prompt": (Submission.state == "unconfirmed") & _ON_UNCONFIRMED_PROMPT,
    "breaker": (Submission.state == "paused") & _BREAKER_TRIPPED,
}
OBSTACLE = case(*((stands, name) for name, stands in _OBSTACLES.items()))

_OF_SUBMISSIONS = select(Submission.id, OBSTACLE).where(Submission.id.in_(many("ids")))
_REASONS: dict[Obstacle | None, str] = {
    "no_work": "The work has not reached this server.",
    "unverified": "The requester has yet to confirm who sent this submission.",
    "batch": "The results that name this work are not fully imported yet.",
    "grace": "The decision is being made.",
    "assessment": "The work is waiting to be checked.",
    "window": "The decision is due at {settles_at:%Y-%m-%d %H:%M:%S} UTC.",
    "evidence": "Other work from this account is waiting to be checked.",
    "prompt": "It answers a prompt that the requester has yet to confirm.",
    "breaker": "Automatic decisions are paused until the requester has looked at this project.",
    None: "The decision is being made.",
}


async def obstacles_of(tx: Transaction, ids: Collection[int]) -> dict[int, Obstacle | None]:
    """The first for each submission. None: the policy can decide it now."""
    if not ids:
        return {}
    return dict((await tx.db.execute(_OF_SUBMISSIONS, {"ids": list(ids), "now": tx.now})).all())


def reason_for(obstacle: Obstacle | None, settles_at: datetime | None = None) -> str:
    return _REASONS[obstacle].format(settles_at=settles_at)
