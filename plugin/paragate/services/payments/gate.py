"""The question that a payment system asks: may this submission be paid?"""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from pydantic import ConfigDict, field_validator
from sqlalchemy import select

from paragate.errors import ConflictError, NotFoundError
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import Id, RequesterInput
from paragate.services.core.lookup import find_received, find_verified, project_named
from paragate.services.intake.identity import verify_receipt
from paragate.services.payments.events import FINAL
from paragate.services.payments.tombstones import erased_decision
from paragate.store.tables import Submission
from paragate_workers.policy import Decision

_ROWS_A_TURN = 100
_LONGEST_CALL = timedelta(minutes=10)  # should it die halfway, its rows settle after this
_ERASED = "It was settled, and its data has been erased."
_UNVERIFIED = "The requester has yet to confirm who sent this submission."


class NamedSubmission(RequesterInput):
    model_config = ConfigDict(extra="ignore")  # rows often come straight from a results file

    submission: Id
    worker: Id
    receipt: Id | None = None

    @field_validator("receipt", mode="before")
    @classmethod
    def _empty_cell_is_none(cls, receipt: object) -> object:
        return receipt or None


@dataclass(frozen=True, kw_only=True)
class Gate:
    decision: Decision
    reasons: list[str]


@dataclass(frozen=True, kw_only=True)
class NamedGate(Gate):
    submission: str
    worker: str
    verified: bool


def gate_of(tx: Transaction, submission: Submission) -> Gate:
    if submission.decision != "pending":
        return Gate(decision=submission.decision, reasons=submission.reasons)
    return Gate(decision="pending", reasons=_why_pending(tx, submission))


async def read_gate(backend: Backend, project_id: str, external_id: str) -> Gate:
    async with backend.read() as tx:
        await project_named(tx, project_id)
        if submission := await find_verified(tx, project_id, external_id):
            return gate_of(tx, submission)
        if decision := await erased_decision(tx, project_id, external_id):
            return Gate(decision=decision, reasons=[_ERASED])
        claimed = select(Submission.id).filter_by(project_id=project_id, external_id=external_id)
        if await tx.db.scalar(claimed.limit(1)):
            return Gate(decision="pending", reasons=[_UNVERIFIED])
    raise NotFoundError(f"This project has no submission {external_id!r}.")


async def verify_and_gate(
    backend: Backend, project_id: str, named: Sequence[NamedSubmission]
) -> list[NamedGate]:
    """Every row is verified before any is decided, in turns that let submissions in between."""
    gates = []
    put_off: dict[int, datetime] = {}  # each with the time at which it really settles
    for start in range(0, len(named) or 1, _ROWS_A_TURN):
        async with backend.write() as tx:
            await project_named(tx, project_id)
            rows = named[start : start + _ROWS_A_TURN]
            received = await find_received(tx, project_id, [one.submission for one in rows])
            for one in rows:
                known = received.get((one.submission, one.worker))
                gate, submission = await _verify_one(tx, project_id, one, known)
                gates.append(gate)
                if submission and submission.assess_at and submission.settles_at:
                    put_off.setdefault(submission.id, submission.settles_at)
                    submission.settles_at = max(submission.settles_at, tx.now + _LONGEST_CALL)
            if start + _ROWS_A_TURN >= len(named):
                waiting = select(Submission).where(Submission.id.in_(put_off))
                for submission in await tx.db.scalars(waiting):
                    submission.settles_at = put_off[submission.id]
    return gates


async def are_due(backend: Backend, project_id: str, gates: Sequence[NamedGate]) -> bool:
    """Whether any of these only waits for the jobs to get to it."""
    pending = [gate.submission for gate in gates if gate.decision == "pending"]
    async with backend.read() as tx:
        due = select(Submission.id).where(
            Submission.project_id == project_id,
            Submission.external_id.in_(pending),
            Submission.worker_id.is_not(None),
            Submission.settles_at <= tx.now,
            Submission.assess_at.is_not(None) | Submission.awaits_policy,
        )
        return bool(await tx.db.scalar(due.limit(1)))


async def final_decisions(backend: Backend, project_id: str) -> AsyncIterator[Submission]:
    """Those that the platform did not settle by itself, for an approve/reject upload."""
    final = select(Submission).where(
        Submission.project_id == project_id,
        Submission.decision.in_(FINAL),
        Submission.decided_by != "platform",
    )
    async with backend.read() as tx:
        await project_named(tx, project_id)
        async for submission in await tx.db.stream_scalars(final.order_by(Submission.id)):
            yield submission


async def _verify_one(
    tx: Transaction, project_id: str, named: NamedSubmission, submission: Submission | None
) -> tuple[NamedGate, Submission | None]:
    try:
        submission = submission or await verify_receipt(
            tx, project_id, worker=named.worker, external_id=named.submission, receipt=named.receipt
        )
        gate = gate_of(tx, submission)
    except ConflictError as conflict:
        gate = Gate(decision="pending", reasons=[str(conflict)])
        if decision := await erased_decision(tx, project_id, named.submission, named.worker):
            gate = Gate(decision=decision, reasons=[_ERASED])
    answer = NamedGate(
        submission=named.submission, worker=named.worker, verified=bool(submission), **vars(gate)
    )
    return answer, submission


def _why_pending(tx: Transaction, submission: Submission) -> list[str]:
    if not submission.submitted_at:
        return ["The work has not reached this server."]
    if not submission.worker_id:
        return [_UNVERIFIED]
    if submission.importing:
        return ["The results file that names this work is not fully imported yet."]
    if submission.assess_at:
        return ["The work is waiting to be checked."]
    if submission.settles_at and submission.settles_at > tx.now:
        return [f"The decision is due at {submission.settles_at:%Y-%m-%d %H:%M:%S} UTC."]
    if submission.awaits_policy:
        return ["The decision is being made."]
    return submission.reasons
