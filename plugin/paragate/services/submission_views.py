"""Submissions as a requester reads them."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import select

from paragate.checks.results import TextAssessment
from paragate.services.backend import Transaction
from paragate.services.fields import Id
from paragate.services.gate import gate_of
from paragate.services.links import submission_status_path
from paragate.store.paging import Page, PageQuery, newest_first
from paragate.store.tables import ProjectPrompt, Proposal, StoredSet, Submission
from paragate_workers.policy import Decision
from paragate_workers.work import Finding

_TEXT_RESULTS = TypeAdapter(list[TextAssessment])


class SubmissionQuery(PageQuery):
    project: Id | None = None
    worker: Id | None = None
    decision: Decision | None = None
    verified: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Upcoming:
    decision: Decision
    effective_at: datetime


@dataclass(frozen=True, kw_only=True)
class SubmissionSummary:
    project: str
    submission: str | None
    worker: str | None
    receipt: str
    verified: bool
    submitted_at: datetime | None
    late: bool
    decision: Decision
    reasons: list[str]
    would_have: Decision | None
    upcoming: Upcoming | None
    decided_by: str | None
    decided_at: datetime | None
    confirmed_at: datetime | None
    platform_status: str | None


@dataclass(frozen=True, kw_only=True)
class AssessmentView:
    texts: list[TextAssessment]
    findings: list[Finding]
    cheating: float
    model_version: str | None


@dataclass(frozen=True, kw_only=True)
class SetView:
    id: int
    prompt: str
    texts: list[str]
    seconds: float | None
    typed: int | None
    pasted: int | None
    assessment: AssessmentView | None


@dataclass(frozen=True, kw_only=True)
class SubmissionDetail(SubmissionSummary):
    status_url: str
    sets: list[SetView]


async def list_submissions(tx: Transaction, query: SubmissionQuery) -> Page[SubmissionSummary]:
    rows = select(Submission, Proposal).outerjoin(Proposal)
    rows = rows.where(Submission.submitted_at.is_not(None) | Submission.worker_id.is_not(None))
    if query.project:
        rows = rows.where(Submission.project_id == query.project)
    if query.worker:
        rows = rows.where(Submission.claimed_worker == query.worker)
    if query.decision:
        rows = rows.where(Submission.decision == query.decision)
    if query.verified is not None:
        rows = rows.where(Submission.worker_id.is_not(None) == query.verified)
    page = await newest_first(tx.db, rows, Submission.id, query)
    return Page(items=[summarise(tx, row[0], row[1]) for row in page.items], next=page.next)


async def submission_detail(tx: Transaction, submission: Submission) -> SubmissionDetail:
    sets = select(StoredSet, ProjectPrompt.text).join(ProjectPrompt).order_by(StoredSet.id)
    rows = await tx.db.execute(sets.where(StoredSet.submission_id == submission.id))
    return SubmissionDetail(
        status_url=tx.settings.base_url + submission_status_path(tx.signer, submission.id),
        sets=[set_view(stored, prompt) for stored, prompt in rows],
        **vars(summarise(tx, submission, await tx.db.get(Proposal, submission.id))),
    )


def summarise(
    tx: Transaction, submission: Submission, proposal: Proposal | None
) -> SubmissionSummary:
    upcoming = None
    if proposal:
        upcoming = Upcoming(decision=proposal.decision, effective_at=proposal.effective_at)
    return SubmissionSummary(
        project=submission.project_id,
        submission=submission.external_id,
        worker=submission.claimed_worker,
        receipt=submission.receipt,
        verified=submission.worker_id is not None,
        submitted_at=submission.submitted_at,
        late=submission.late,
        would_have=submission.would_have,
        upcoming=upcoming,
        decided_by=submission.decided_by,
        decided_at=submission.decided_at,
        confirmed_at=submission.confirmed_at,
        platform_status=submission.platform_status,
        **vars(gate_of(tx, submission)),
    )


def set_view(stored: StoredSet, prompt: str) -> SetView:
    assessment = None
    if stored.cheating is not None:
        assessment = AssessmentView(
            texts=_TEXT_RESULTS.validate_python(stored.text_results),
            findings=[Finding(**finding) for finding in stored.findings],
            cheating=stored.cheating,
            model_version=stored.model_version,
        )
    return SetView(
        id=stored.id,
        prompt=prompt,
        texts=stored.texts,
        seconds=stored.seconds,
        typed=stored.typed,
        pasted=stored.pasted,
        assessment=assessment,
    )
