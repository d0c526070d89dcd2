"""A worker's view of a decision or a refusal, and their appeal against it."""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Literal

from sqlalchemy import select

from paragate.errors import ConflictError, ForbiddenError, NotFoundError, UnauthorizedError
from paragate.platforms.statuses import SETTLED
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction, worker_lock
from paragate.services.core.fields import Note
from paragate.services.core.links import row_named
from paragate.services.core.lookup import lock_submission
from paragate.services.payments import lifecycle
from paragate.services.payments.events import APPEAL_FILED, announce
from paragate.services.payments.gate import gates_of
from paragate.services.payments.grace import record_verdict
from paragate.services.projects.options import options_of
from paragate.services.reputation.standing import current_reputation
from paragate.services.review.rulings import Marking, Seen, check_unchanged, mark, rule
from paragate.store.tables import Appeal, Project, Submission, Worker

Outcome = Literal[
    "pending", "pay", "hold", "reject", "rejected_there", "upheld", "closed", "refused", "admitted"
]

_APPEAL_AGAIN_AFTER = timedelta(days=30)


class Resolution(Seen):
    outcome: Literal["upheld", "denied"]
    answer: Note = ""


@dataclass(frozen=True, kw_only=True)
class Case:
    project: Project
    worker_id: int | None
    submission: Submission | None  # None: a refusal of new work
    outcome: Outcome
    reasons: list[str]
    appeal: Appeal | None
    is_staff_view: bool = False  # the same page for the requester, who cannot appeal in it

    @property
    def project_name(self) -> str:
        return options_of(self.project).name

    @property
    def can_appeal(self) -> bool:
        return self.outcome in ("hold", "reject", "closed", "refused") and self.appeal is None


async def read_case(backend: Backend, token: str) -> Case:
    async with backend.read() as tx:
        return await _case(tx, token)


async def file_appeal(backend: Backend, token: str, message: str) -> None:
    async with backend.read() as tx:
        seen = await _case(tx, token)
        if seen.is_staff_view:
            raise ForbiddenError("This is the requester's view. Only the worker can appeal.")
        worker = await tx.db.get(Worker, seen.worker_id or 0)
    async with backend.write(worker_lock(worker.external_id if worker else None)) as tx:
        if seen.submission:
            await lock_submission(tx, seen.submission.id)
        case = await _case(tx, token)
        if case.appeal and case.appeal.message == message:
            return  # a second click
        if not case.can_appeal or not worker:
            raise ConflictError("There is nothing here to appeal, or it is already appealed.")
        submission = case.submission
        ids: dict[str, Any] = {"project_id": case.project.id, "worker_id": worker.id}
        appeal = Appeal(
            message=message, filed_at=tx.now, submission_id=submission and submission.id, **ids
        )
        tx.db.add(appeal)
        audit(tx, "worker", "appeal", submission=submission, **ids)
        if submission:
            await lifecycle.appeal(tx, submission)
        await tx.db.flush()
        data = {
            "appeal": appeal.id,
            "worker": worker.external_id,
            "submission": submission and submission.external_id,
        }
        announce(tx, case.project, APPEAL_FILED, data, worker.id)


async def resolve_appeal(
    backend: Backend, appeal_id: int, resolution: Resolution, actor: str
) -> Submission | None:
    async with backend.read() as tx:
        appellant = select(Worker.external_id).join(Appeal).where(Appeal.id == appeal_id)
        name = await tx.db.scalar(appellant)
    async with backend.write(worker_lock(name)) as tx:
        if not (appeal := await tx.db.get(Appeal, appeal_id)):
            raise NotFoundError(f"There is no appeal {appeal_id}.")
        submission = None
        if appeal.submission_id:
            submission = await lock_submission(tx, appeal.submission_id)
            check_unchanged(submission, resolution.revision)
            lifecycle.touch(submission)
        if appeal.outcome == "upheld":  # a denial can be thought over; a payment cannot
            raise ConflictError("This appeal is already upheld.")
        ids: dict[str, Any] = {"project_id": appeal.project_id, "worker_id": appeal.worker_id}
        action = f"appeal_{resolution.outcome}"
        audit(tx, actor, action, note=resolution.answer, submission=submission, **ids)
        if resolution.outcome == "upheld":
            await _make_amends(tx, appeal, submission, actor)
        appeal.outcome, appeal.answer = resolution.outcome, resolution.answer
        appeal.resolved_at = tx.now
    return submission


async def _make_amends(
    tx: Transaction, appeal: Appeal, submission: Submission | None, actor: str
) -> None:
    if submission is None:
        worker = await tx.db.get_one(Worker, appeal.worker_id)
        await mark(tx, worker, Marking(action="clear"), actor, with_grace=True)
    elif submission.decision == "pay" and submission.state != "closed":
        await record_verdict(tx, submission, "honest", actor)
    else:
        await rule(tx, submission, "pay", "honest", "", actor)


async def _case(tx: Transaction, token: str) -> Case:
    gone = NotFoundError("This link is incomplete, or the data behind it was erased.")
    try:
        kind, name, *project_id = tx.signer.open("status", token).subject.split(":")
    except UnauthorizedError:
        raise gone from None
    if kind in ("submission", "staff") and (submission := await row_named(tx, Submission, name)):
        return replace(await _submission_case(tx, submission), is_staff_view=kind == "staff")
    if kind == "refusal" and (worker := await row_named(tx, Worker, name)):
        return await _refusal_case(tx, worker, await tx.project(project_id[0]))
    raise gone


async def _submission_case(tx: Transaction, submission: Submission) -> Case:
    (gate,) = await gates_of(tx, [submission])
    appeals = select(Appeal).filter_by(submission_id=submission.id).order_by(Appeal.id.desc())
    appeal = await tx.db.scalar(appeals.limit(1))
    outcome: Outcome = gate.decision
    reasons = gate.reasons
    is_upheld = appeal and appeal.outcome == "upheld"
    theirs = SETTLED.get(submission.platform_status)
    if is_upheld and (outcome == "reject" or submission.upcoming):
        outcome, reasons = "upheld", []
    elif submission.state == "settled" and theirs and theirs != outcome and not is_upheld:
        outcome = "pay" if theirs == "pay" else "rejected_there"
    elif submission.state == "closed" and not submission.confirmed_at:
        outcome, reasons = "closed", [lifecycle.listed_as(submission.platform_status)]
    if outcome in ("pay", "rejected_there"):  # shadow mode's reasons are for the requester
        reasons = []
    rejected_at = submission.decided_at if outcome == "reject" else None
    if appeal and appeal.resolved_at and rejected_at and appeal.resolved_at < rejected_at:
        appeal = None  # it was against a hold, and a rejection is a new matter
    return Case(
        project=await tx.project(submission.project_id),
        worker_id=submission.worker_id,
        submission=submission,
        outcome=outcome,
        reasons=reasons,
        appeal=appeal,
    )


async def _refusal_case(tx: Transaction, worker: Worker, project: Project) -> Case:
    reputation = await current_reputation(tx, worker)
    refused = reputation.standing == "blocked"
    appeals = select(Appeal).filter_by(worker_id=worker.id, submission_id=None)
    appeal = await tx.db.scalar(appeals.order_by(Appeal.id.desc()).limit(1))
    answered = appeal.resolved_at if appeal else None
    long_ago = answered and answered < tx.now - _APPEAL_AGAIN_AFTER
    may_appeal_anew = refused and appeal and (appeal.outcome == "upheld" or long_ago)
    return Case(
        project=project,
        worker_id=worker.id,
        submission=None,
        outcome="refused" if refused else "admitted",
        reasons=list(reputation.reasons) if refused else [],
        appeal=None if may_appeal_anew else appeal,
    )
