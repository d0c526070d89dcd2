"""Long work goes in short transactions, and a submission that it fails on fails alone."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from datetime import timedelta
from typing import TypeVar

from sqlalchemy import Select

from paragate.logs import log_failure
from paragate.services.core.alerts import clear_alerts, raise_alert
from paragate.services.core.backend import Backend, Transaction, worker_lock
from paragate.store.statements import locked
from paragate.store.tables import Submission

Item = TypeVar("Item")
Step = Callable[[Transaction, Sequence[Submission]], Awaitable[None]]

_RETRY_AFTER = timedelta(minutes=1)
_FAILED = (
    "The server's {job} job fails on this submission, and tries again every minute."
    " The server's log says where. Other work is not affected."
)


def in_turns(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


async def take_turn(
    backend: Backend, job: str, due: Select[Submission], step: Step, *, size: int = 25
) -> int:
    """Runs `step` on the first that are due, locked with their workers. Returns how many.

    A job never waits: what another transaction holds is left for a later turn.
    """
    now = backend.clock()
    retry_at = backend.set_aside.setdefault(job, {})
    aside = [one for one, at in retry_at.items() if at > now]
    first = due.with_only_columns(Submission.id, Submission.claimed_worker).limit(size)
    async with backend.read() as tx:
        found = await tx.db.execute(first.where(Submission.id.not_in(aside)) if aside else first)
        locks = {submission_id: worker_lock(worker) for submission_id, worker in found}
    if not locks:
        return 0

    async def step_and_recover(tx: Transaction, submissions: Sequence[Submission]) -> None:
        await step(tx, submissions)
        for submission in submissions:
            if retry_at.pop(submission.id, None):
                clear_alerts(tx, submission, "job_failed")

    try:
        return await _run(backend, due, step_and_recover, locks)
    except Exception as error:
        log_failure("turn_failed", error, job=job)
    for submission_id, lock in locks.items():
        try:
            await _run(backend, due, step_and_recover, {submission_id: lock})
        except Exception:
            async with backend.write() as tx:  # fails too if the database is the cause
                if submission := await tx.db.get(Submission, submission_id):
                    raise_alert(tx, submission, "job_failed", _FAILED.format(job=job))
            retry_at[submission_id] = now + _RETRY_AFTER
    return len(locks)


async def _run(backend: Backend, due: Select[Submission], step: Step, locks: dict[int, str]) -> int:
    async with backend.write() as tx:
        held = await tx.database.lock_free(tx.db, locks.values())
        still_due = due.where(Submission.id.in_([one for one in locks if locks[one] in held]))
        found = await tx.db.scalars(locked(still_due, Submission, skip_busy=True))
        if submissions := [one for one in found if worker_lock(one.claimed_worker) in held]:
            await step(tx, submissions)
    return len(submissions)
