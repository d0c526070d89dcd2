"""A worker's reputation, replayed from stored evidence."""

from collections.abc import Awaitable, Callable
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, insert, literal, select

from paragate.logs import log_failure
from paragate.services.core.backend import Backend, Transaction, worker_lock
from paragate.services.core.lookup import find_worker
from paragate.services.payments import lifecycle
from paragate.services.payments.events import announce_standing
from paragate.store.evidence import evidence_of_worker
from paragate.store.tables import Rerating, StoredSet, Submission, Tombstone, Worker
from paragate_workers.reputation import Mark, Reputation, reputation_of

_RERATE_EVERY = timedelta(hours=6)
_WORKERS_A_TURN = 50


async def ensure_worker(tx: Transaction, external_id: str) -> Worker:
    return await find_worker(tx, external_id) or await add_worker(tx, external_id)


async def add_worker(tx: Transaction, external_id: str) -> Worker:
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
    """The caller holds the worker's lock."""
    return note_reputation(tx, worker, await current_reputation(tx, worker))


def note_reputation(tx: Transaction, worker: Worker, reputation: Reputation) -> Reputation:
    previous = worker.standing
    worker.reputation, worker.standing = reputation.value, reputation.standing
    worker.rated_at = tx.now
    if worker.standing != previous:
        announce_standing(tx, worker, previous)
    return reputation


async def repair(tx: Transaction, worker: Worker, *, reviewer: str | None = None) -> None:
    """Evidence was overturned, so the holds that rested on it get another look."""
    await rerate(tx, worker)
    await lifecycle.reopen_holds(tx, Submission.worker_id == worker.id, reviewer=reviewer)


async def downgrade(tx: Transaction, worker: Worker, reviewer: str) -> None:
    """Evidence came against the worker, so a release that is still waiting gets another look."""
    await rerate(tx, worker)
    await lifecycle.reopen_releases(tx, worker.id, reviewer)


async def rerate_writers(tx: Transaction, sets: ColumnElement[bool], *, reopen_holds: bool) -> None:
    """There may be thousands, so a job does it."""
    writers = select(StoredSet.worker_id, literal(reopen_holds)).distinct()
    writers = writers.where(sets, StoredSet.worker_id.is_not(None))
    await tx.db.execute(insert(Rerating).from_select(["worker_id", "reopens_holds"], writers))


async def rerate_requested(backend: Backend) -> bool:
    async with backend.read() as tx:
        waiting = select(Worker.external_id).join(Rerating).order_by(Rerating.id)
        names = set(await tx.db.scalars(waiting.limit(_WORKERS_A_TURN)))
    return await _for_each_worker(backend, names, _rerate_as_requested)


async def rerate_fading(backend: Backend) -> bool:
    """Bad standing lapses with time alone, and lists and webhooks should say so."""
    async with backend.read() as tx:
        stale = select(Worker.external_id).where(
            Worker.standing.in_(("watched", "blocked")), Worker.rated_at <= tx.now - _RERATE_EVERY
        )
        names = set(await tx.db.scalars(stale.limit(_WORKERS_A_TURN)))
    return await _for_each_worker(backend, names, rerate)


async def _rerate_as_requested(tx: Transaction, worker: Worker) -> None:
    taken = delete(Rerating).filter_by(worker_id=worker.id).returning(Rerating.reopens_holds)
    await (repair if any(await tx.db.scalars(taken)) else rerate)(tx, worker)


async def _for_each_worker(
    backend: Backend, names: set[str], step: Callable[[Transaction, Worker], Awaitable[object]]
) -> bool:
    """True if it went well for any."""
    done = False
    for name in sorted(names):
        try:
            async with backend.write(worker_lock(name)) as tx:
                if worker := await find_worker(tx, name):
                    await step(tx, worker)
            done = True
        except Exception as error:
            log_failure("rerating_failed", error)
    return done
