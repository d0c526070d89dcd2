"""Decisions that wait out a grace period, and the verdicts that take effect with them."""

from collections.abc import Sequence

from sqlalchemy import select

from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.turns import take_turn
from paragate.services.payments import lifecycle
from paragate.services.payments.lifecycle import SetVerdict, Upcoming
from paragate.services.payments.obstacles import IN_BATCH, NOW
from paragate.services.projects.options import options_of
from paragate.services.reputation.standing import downgrade, repair
from paragate.store.evidence import LATEST_REVIEW
from paragate.store.tables import SetReview, StoredSet, Submission, Worker
from paragate_workers.evidence import Review

# An import under way may be about to say that the platform has settled it.
_DUE = select(Submission).where(Submission.upcoming_at <= NOW, ~IN_BATCH)


async def decide_after_grace(tx: Transaction, submission: Submission, upcoming: Upcoming) -> None:
    grace = options_of(await tx.project(submission.project_id)).grace_seconds
    lifecycle.schedule(tx, submission, upcoming, grace)
    if not grace:
        await _carry_out(tx, [submission])


async def carry_out_due(backend: Backend) -> bool:
    due = _DUE.order_by(Submission.upcoming_at, Submission.id).params(now=backend.clock())
    return bool(await take_turn(backend, "grace", due, _carry_out))


async def record_verdict(
    tx: Transaction, submission: Submission, verdict: SetVerdict, actor: str
) -> None:
    """A person's word on the submission's sets; the reputation is replayed with it."""
    sets = select(StoredSet.id, LATEST_REVIEW).where(StoredSet.submission_id == submission.id)
    given: Review = "honest" if verdict == "implied" else verdict
    ids = [
        set_id
        for set_id, standing in await tx.db.execute(sets)
        if (verdict, standing) != ("implied", "cheated")
    ]
    if not ids:
        return
    tx.db.add_all(SetReview(set_id=set_id, verdict=given, actor=actor, at=tx.now) for set_id in ids)
    worker = await tx.db.get_one(Worker, submission.worker_id)
    if given == "honest":
        await repair(tx, worker, reviewer=actor)
    else:
        await downgrade(tx, worker, actor)


async def _carry_out(tx: Transaction, submissions: Sequence[Submission]) -> None:
    judged = set()
    for submission in submissions:
        upcoming = lifecycle.upcoming_of(submission)
        # A verdict may have withdrawn the same worker's other decisions, so those wait a turn.
        if not upcoming or submission.worker_id in judged:
            continue
        lifecycle.decide(tx, submission, upcoming.decision, upcoming.reasons, by=upcoming.by)
        if upcoming.verdict:
            await record_verdict(tx, submission, upcoming.verdict, upcoming.actor)
            judged.add(submission.worker_id)
