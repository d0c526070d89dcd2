"""Submissions as a requester reads them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, select

from paragate.checks.results import TextAssessment
from paragate.errors import NotFoundError
from paragate.services.core.backend import Transaction
from paragate.services.core.fields import Id
from paragate.services.core.links import submission_status_path
from paragate.services.payments.gate import gate_of
from paragate.services.projects.contribution import PaymentState, payment_state
from paragate.store.evidence import LATEST_REVIEW
from paragate.store.labels import (
    Labels,
    Opinions,
    TextPlace,
    model_labels,
    opinions_on,
    standing_labels,
)
from paragate.store.paging import Page, PageQuery, newest_first, unindexed
from paragate.store.tables import ProjectPrompt, Proposal, StoredSet, Submission
from paragate_workers.evidence import Review
from paragate_workers.policy import Decision
from paragate_workers.work import Finding

_TEXT_RESULTS = TypeAdapter(list[TextAssessment])

WITH_PROPOSAL = select(Submission, Proposal).outerjoin(Proposal)


class SubmissionQuery(PageQuery):
    project: Id | None = None
    worker: Id | None = None
    submission: Id | None = None
    decision: Decision | None = None
    verified: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Upcoming:
    decision: Decision
    effective_at: datetime


@dataclass(frozen=True, kw_only=True)
class SubmissionSummary:
    id: int  # ours; `submission` is the platform's
    project: str
    submission: str | None
    worker: str | None
    receipt: str
    verified: bool
    submitted_at: datetime | None
    late: bool
    decision: Decision
    state: PaymentState
    reasons: list[str]
    would_have: Decision | None
    upcoming: Upcoming | None
    return_requested: bool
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
class TextLabels:
    standing: Labels  # the latest reviewer's, else the model's
    model: Labels
    reviewers: Opinions


@dataclass(frozen=True, kw_only=True)
class SetView:
    id: int
    prompt_id: str
    prompt: str
    slots: list[str]
    prompt_at_fault: bool
    texts: list[str]
    seconds: float | None
    typed: int | None
    pasted: int | None
    assessment: AssessmentView | None
    labels: list[TextLabels]  # one for each text, once assessed
    verdict: Review | None


@dataclass(frozen=True, kw_only=True)
class SubmissionDetail(SubmissionSummary):
    status_url: str
    sets: list[SetView]


async def list_submissions(tx: Transaction, query: SubmissionQuery) -> Page[SubmissionSummary]:
    wanted: list[ColumnElement[bool]] = []
    if query.verified is None:
        wanted.append(Submission.submitted_at.is_not(None) | Submission.worker_id.is_not(None))
    elif query.verified:
        wanted.append(Submission.worker_id.is_not(None))
    else:  # in the very terms of its index
        wanted += [Submission.worker_id.is_(None), Submission.submitted_at.is_not(None)]
        wanted.append(Submission.decision == "pending")
    if query.project:
        project = unindexed(Submission.project_id) if query.worker else Submission.project_id
        wanted.append(project == query.project)
    if query.worker:
        wanted.append(Submission.claimed_worker == query.worker)
    if query.submission:
        wanted.append(Submission.external_id == query.submission)
    if query.decision:
        wanted.append(Submission.decision == query.decision)
    page = await newest_first(tx.db, WITH_PROPOSAL.where(*wanted), Submission.id, query)
    return Page(items=[summarise(tx, row[0], row[1]) for row in page.items], next=page.next)


async def submission_with_id(tx: Transaction, submission_id: int) -> Submission:
    if submission := await tx.db.get(Submission, submission_id):
        return submission
    raise NotFoundError(f"There is no submission with the id {submission_id}.")


async def submission_detail(tx: Transaction, submission: Submission) -> SubmissionDetail:
    return SubmissionDetail(
        status_url=tx.settings.base_url + submission_status_path(tx.signer, submission),
        sets=await set_views(tx, StoredSet.submission_id == submission.id),
        **vars(summarise(tx, submission, await tx.db.get(Proposal, submission.id))),
    )


def summarise(
    tx: Transaction, submission: Submission, proposal: Proposal | None
) -> SubmissionSummary:
    upcoming = None
    if proposal:
        upcoming = Upcoming(decision=proposal.decision, effective_at=proposal.effective_at)
    return SubmissionSummary(
        id=submission.id,
        project=submission.project_id,
        submission=submission.external_id,
        worker=submission.claimed_worker,
        receipt=submission.receipt,
        verified=submission.worker_id is not None,
        submitted_at=submission.submitted_at,
        late=submission.late,
        state=payment_state(submission),
        would_have=submission.would_have,
        upcoming=upcoming,
        return_requested=submission.return_requested,
        decided_by=submission.decided_by,
        decided_at=submission.decided_at,
        confirmed_at=submission.confirmed_at,
        platform_status=submission.platform_status,
        **vars(gate_of(tx, submission)),
    )


async def set_views(tx: Transaction, condition: ColumnElement[bool]) -> list[SetView]:
    sets = select(StoredSet, ProjectPrompt, LATEST_REVIEW).join(ProjectPrompt)
    rows = (await tx.db.execute(sets.where(condition).order_by(StoredSet.id))).all()
    opinions = await opinions_on(tx.db, [stored.id for stored, _, _ in rows])
    return [_set_view(stored, prompt, verdict, opinions) for stored, prompt, verdict in rows]


def _set_view(
    stored: StoredSet,
    prompt: ProjectPrompt,
    verdict: Review | None,
    opinions: Mapping[TextPlace, Opinions],
) -> SetView:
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
        prompt_id=prompt.id,
        prompt=prompt.text,
        slots=stored.slots,
        prompt_at_fault=prompt.at_fault,
        texts=stored.texts,
        seconds=stored.seconds,
        typed=stored.typed,
        pasted=stored.pasted,
        assessment=assessment,
        labels=[
            TextLabels(
                standing=labels,
                model=model_labels(stored.text_results[index]),
                reviewers=opinions.get((stored.id, index), {}),
            )
            for index, labels in enumerate(
                standing_labels(stored.id, stored.text_results, opinions)
            )
        ],
        verdict=verdict,
    )
