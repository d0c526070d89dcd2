"""A worker's view of a decision or a refusal, and their appeal against it."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from sqlalchemy import delete, select

from paragate.errors import ConflictError, NotFoundError, UnauthorizedError
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import Note, RequesterInput
from paragate.services.core.links import row_named
from paragate.services.payments.decisions import record_verdict
from paragate.services.payments.events import APPEAL_FILED, FINAL, announce
from paragate.services.payments.gate import gate_of
from paragate.services.projects.options import options_of
from paragate.services.reputation.standing import current_reputation
from paragate.services.review.rulings import Marking, Ruling, mark, rule
from paragate.store.tables import Appeal, Project, Proposal, Submission, Worker

Outcome = Literal["pending", "pay", "hold", "reject", "refused", "admitted"]

_APPEAL_AGAIN_AFTER = timedelta(days=30)


class Resolution(RequesterInput):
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

    @property
    def project_name(self) -> str:
        return options_of(self.project).name

    @property
    def can_appeal(self) -> bool:
        return self.outcome in ("hold", "reject", "refused") and self.appeal is None


async def read_case(backend: Backend, token: str) -> Case:
    async with backend.read() as tx:
        return await _case(tx, token)


async def file_appeal(backend: Backend, token: str, message: str) -> None:
    async with backend.write() as tx:
        case = await _case(tx, token)
        if case.appeal and case.appeal.message == message:
            return  # a second click
        if not case.can_appeal:
            raise ConflictError("There is nothing here to appeal, or it is already appealed.")
        submission = case.submission
        ids = {"worker_id": case.worker_id, "submission_id": submission and submission.id}
        appeal = Appeal(project_id=case.project.id, message=message, filed_at=tx.now, **ids)
        tx.db.add(appeal)
        if submission:  # a person must read the appeal before any rejection
            await tx.db.execute(
                delete(Proposal).filter_by(submission_id=submission.id, decision="reject")
            )
        worker = await tx.db.get_one(Worker, case.worker_id)
        await tx.db.flush()
        data = {
            "appeal": appeal.id,
            "worker": worker.external_id,
            "submission": submission and submission.external_id,
        }
        announce(tx, case.project, APPEAL_FILED, data, worker_id=worker.id)


async def resolve_appeal(
    backend: Backend, appeal_id: int, resolution: Resolution, actor: str
) -> None:
    async with backend.write() as tx:
        if not (appeal := await tx.db.get(Appeal, appeal_id)):
            raise NotFoundError(f"There is no appeal {appeal_id}.")
        if appeal.outcome == "upheld":  # a denial can be thought over; a payment cannot
            raise ConflictError("This appeal is already upheld.")
        appeal.outcome, appeal.answer = resolution.outcome, resolution.answer
        appeal.resolved_at = tx.now
        audit(
            tx,
            actor,
            f"appeal_{resolution.outcome}",
            note=resolution.answer,
            project_id=appeal.project_id,
            worker_id=appeal.worker_id,
        )
        if resolution.outcome == "upheld":
            await _make_amends(tx, appeal, actor)


async def _make_amends(tx: Transaction, appeal: Appeal, actor: str) -> None:
    if appeal.submission_id is None:
        worker = await tx.db.get_one(Worker, appeal.worker_id)
        await mark(tx, worker, Marking(action="clear"), actor)
        return
    submission = await tx.db.get_one(Submission, appeal.submission_id)
    if submission.decision in FINAL:
        await record_verdict(tx, submission, "honest", actor)
    else:
        await rule(tx, submission, Ruling(decision="pay"), actor)


async def _case(tx: Transaction, token: str) -> Case:
    gone = NotFoundError("This link is incomplete, or the data behind it was erased.")
    try:
        kind, name, *project_id = tx.signer.open("status", token).subject.split(":")
    except UnauthorizedError:
        raise gone from None
    if kind == "submission" and (submission := await row_named(tx, Submission, name)):
        return await _submission_case(tx, submission)
    if kind == "refusal" and (worker := await row_named(tx, Worker, name)):
        return await _refusal_case(tx, worker, await tx.db.get_one(Project, project_id[0]))
    raise gone


async def _submission_case(tx: Transaction, submission: Submission) -> Case:
    gate = gate_of(tx, submission)
    return Case(
        project=await tx.db.get_one(Project, submission.project_id),
        worker_id=submission.worker_id,
        submission=submission,
        outcome=gate.decision,
        # Shadow mode's reasons are for the requester; a paid worker is accused of nothing.
        reasons=[] if gate.decision == "pay" else gate.reasons,
        appeal=await tx.db.scalar(select(Appeal).filter_by(submission_id=submission.id)),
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
