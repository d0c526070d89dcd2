"""A worker's reputation, replayed from stored evidence."""

from datetime import timedelta

from sqlalchemy import delete, select, update

from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.lookup import find_worker
from paragate.services.payments.events import announce_standing
from paragate.store.evidence import evidence_of_worker
from paragate.store.tables import Proposal, Submission, Tombstone, Worker
from paragate_workers.reputation import Mark, Reputation, reputation_of

_RERATE_EVERY = timedelta(hours=6)


async def ensure_worker(tx: Transaction, external_id: str) -> Worker:
    if worker := await find_worker(tx, external_id):
        return worker
    worker = Worker(external_id=external_id, rated_at=tx.now)
    if erased_block := await tx.db.get(Tombstone, tx.signer.digest("blocked", external_id)):
        worker.mark, worker.mark_until = "blocked", erased_block.until
        await tx.db.delete(erased_block)
    first = reputation_of([], now=tx.now, mark=mark_of(tx, worker))
    worker.reputation, worker.standing = first.value, first.standing
    tx.db.add(worker)
    await tx.db.flush()
    return worker


def mark_of(tx: Transaction, worker: Worker) -> Mark | None:
    return None if worker.mark_until and worker.mark_until <= tx.now else worker.mark


async def current_reputation(tx: Transaction, worker: Worker) -> Reputation:
    evidence = await evidence_of_worker(tx.db, worker)
    return reputation_of(evidence, now=tx.now, mark=mark_of(tx, worker))


async def rerate(tx: Transaction, worker: Worker) -> Reputation:
    reputation = await current_reputation(tx, worker)
    previous = worker.standing
    worker.reputation, worker.standing = reputation.value, reputation.standing
    worker.rated_at = tx.now
    if worker.standing != previous:
        await announce_standing(tx, worker, previous)
    return reputation


async def repair(tx: Transaction, worker: Worker) -> None:
    """Evidence was overturned, so the holds that rested on it get another look."""
    await rerate(tx, worker)
    held = (
        Submission.worker_id == worker.id,
        Submission.decision == "hold",
        Submission.decided_by == "policy",
    )
    automatic_rejections = delete(Proposal).where(
        Proposal.decided_by == "policy",
        Proposal.submission_id.in_(select(Submission.id).where(*held)),
    )
    await tx.db.execute(automatic_rejections)
    await tx.db.execute(update(Submission).where(*held).values(awaits_policy=True))


async def rerate_fading(backend: Backend) -> bool:
    """Bad standing lapses with time alone, and lists and webhooks should say so."""
    stale = select(Worker).where(
        Worker.standing.in_(("watched", "blocked")),
        Worker.rated_at <= backend.clock() - _RERATE_EVERY,
    )
    async with backend.write() as tx:
        workers = (await tx.db.scalars(stale.limit(50))).all()
        for worker in workers:
            await rerate(tx, worker)
    return bool(workers)
