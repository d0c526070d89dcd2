"""The question that a payment system asks: may this submission be paid?"""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

from pydantic import ConfigDict, field_validator
from sqlalchemy import select

from paragate.errors import NotFoundError
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import Id, RequesterInput
from paragate.services.core.lookup import find_verified
from paragate.services.core.turns import in_turns
from paragate.services.intake.batches import Batching
from paragate.services.intake.identity import Identities, Name, locks_for
from paragate.services.payments import lifecycle
from paragate.services.payments.obstacles import OBSTACLE, obstacles_of, reason_for
from paragate.services.payments.tombstones import settled_digest
from paragate.store.tables import Submission, Tombstone
from paragate_workers.policy import Decision

_ROWS_A_TURN = 50
_ROWS_A_PAGE = 1_000
_ERASED = "It was settled, and its data has been erased."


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


async def gates_of(tx: Transaction, submissions: Sequence[Submission]) -> list[Gate]:
    obstacles = await obstacles_of(tx, [one.id for one in submissions if one.decision == "pending"])
    gates = []
    for one in submissions:
        reasons = one.reasons
        if one.decision == "pending":
            reasons = [reason_for(obstacles.get(one.id), one.settles_at)]
        elif one.state == "closed":
            reasons = [lifecycle.why_closed(one), *reasons]
        elif one.state == "settled" and one.decided_by != "platform":
            reasons = [*reasons, lifecycle.listed_as(one.platform_status)]
        gates.append(Gate(decision=one.decision, reasons=reasons))
    return gates


async def read_gate(backend: Backend, project_id: str, external_id: str) -> Gate:
    async with backend.read() as tx:
        if submission := await find_verified(tx, project_id, external_id):
            return (await gates_of(tx, [submission]))[0]
        await tx.project(project_id)
        if gate := await _erased(tx, project_id, external_id):
            return gate
        claimed = select(Submission.id).filter_by(project_id=project_id, external_id=external_id)
        if await tx.db.scalar(claimed.limit(1)):
            return Gate(decision="pending", reasons=[reason_for("unverified")])
    raise NotFoundError(f"This project has no submission {external_id!r}.")


async def verify_and_gate(
    backend: Backend, project_id: str, named: Sequence[NamedSubmission]
) -> list[NamedGate]:
    """Every row is verified before any is decided, in turns that let other writes in between."""
    names = [Name(**one.model_dump()) for one in named]
    async with backend.read() as tx:
        await tx.project(project_id)
        outcomes: dict[Name, Submission | Gate] = {}
        for page in in_turns(names, _ROWS_A_PAGE):
            outcomes |= (await Identities.load(tx, project_id, page)).received(page)
    turns = list(
        in_turns([one for one in dict.fromkeys(names) if one not in outcomes], _ROWS_A_TURN)
    )
    batching = Batching(project_id)
    for turn in turns:
        async with backend.write(*locks_for(project_id, turn)) as tx:
            identities = await Identities.load(tx, project_id, turn, lock=True)
            verified = {name: await _verify(tx, project_id, identities, name) for name in turn}
            outcomes |= verified
            if turn is turns[-1]:
                await batching.finish(tx)
            else:
                await batching.add(
                    tx, [one for one in verified.values() if isinstance(one, Submission)]
                )
    async with backend.read() as tx:
        found = [(name, one) for name, one in outcomes.items() if isinstance(one, Submission)]
        gates = {name: one for name, one in outcomes.items() if isinstance(one, Gate)}
        for some in in_turns(found, _ROWS_A_PAGE):
            answers = await gates_of(tx, [submission for _, submission in some])
            gates |= {name: gate for (name, _), gate in zip(some, answers, strict=True)}
    return [
        NamedGate(
            submission=name.submission,
            worker=name.worker,
            verified=isinstance(outcomes[name], Submission),
            **vars(gates[name]),
        )
        for name in names
    ]


async def are_due(backend: Backend, project_id: str, gates: Sequence[NamedGate]) -> bool:
    """Whether any of these only waits for the jobs to get to it."""
    pending = [gate.submission for gate in gates if gate.decision == "pending"]
    async with backend.read() as tx:
        due = select(Submission.id).where(
            Submission.project_id == project_id,
            Submission.external_id.in_(pending),
            Submission.worker_id.is_not(None),
            Submission.decision == "pending",
            Submission.settles_at <= tx.now,
            OBSTACLE.is_(None) | OBSTACLE.in_(("batch", "assessment", "evidence")),
        )
        return bool(await tx.db.scalar(due.limit(1), {"now": tx.now}))


async def final_decisions(backend: Backend, project_id: str) -> AsyncIterator[Submission]:
    """Those that the platform has neither settled nor closed, for an approve/reject upload."""
    final = select(Submission).where(
        Submission.project_id == project_id, Submission.state.in_(("pay", "reject"))
    )
    async with backend.read() as tx:
        await tx.project(project_id)
        async for submission in await tx.db.stream_scalars(final.order_by(Submission.id)):
            yield submission


async def _verify(
    tx: Transaction, project_id: str, identities: Identities, name: Name
) -> Submission | Gate:
    identity = identities.match(name, "gate")
    if refusal := identity.refusal or identity.foreign_receipt:
        erased = await _erased(tx, project_id, name.submission, name.worker)
        return erased or Gate(decision="pending", reasons=[refusal])
    submission = await identities.verify(identity)
    if lifecycle.lacks_work(submission):
        lifecycle.expect(tx, submission)
    return submission


async def _erased(tx: Transaction, project_id: str, *names: str) -> Gate | None:
    left = await tx.db.get(Tombstone, settled_digest(tx, project_id, *names))
    return Gate(decision=left.decision, reasons=[_ERASED]) if left and left.decision else None
