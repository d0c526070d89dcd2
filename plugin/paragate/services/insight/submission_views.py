"""Submissions as a requester reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, select

from paragate.services.core.backend import Transaction
from paragate.services.core.fields import Id
from paragate.services.core.links import submission_status_path
from paragate.services.payments.gate import gates_of
from paragate.services.payments.lifecycle import upcoming_of
from paragate.services.projects.contribution import PaymentState, payment_state
from paragate.services.projects.options import options_of
from paragate.store.evidence import LATEST_REVIEW
from paragate.store.labels import Labels, Opinions, standing_labels
from paragate.store.outcomes import Said, said_about
from paragate.store.paging import Page, PageQuery, newest_first, unindexed
from paragate.store.tables import ProjectPrompt, StoredSet, Submission
from paragate.store.tables.rescue import Choice
from paragate_workers.evidence import Review
from paragate_workers.filters import Filter
from paragate_workers.pasting import Pasted
from paragate_workers.policy import Decision
from paragate_workers.work import Finding

_WITH_PASTED_SETS = select(StoredSet.submission_id).where(StoredSet.mostly_pasted.is_not(None))


class SubmissionQuery(PageQuery):
    project: Id | None = None
    worker: Id | None = None
    submission: Id | None = None
    decision: Decision | None = None
    verified: bool | None = None
    pasted: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Upcoming:
    decision: Decision
    effective_at: datetime
    actor: str


@dataclass(frozen=True, kw_only=True)
class SubmissionSummary:
    id: int  # ours; `submission` is the platform's
    project: str
    submission: str | None
    worker: str | None
    receipt: str | None  # for admin keys
    verified: bool
    submitted_at: datetime | None
    late: bool
    pasted: bool  # some set is mostly pasted
    revision: int  # give it with a review, which is then refused if the submission has changed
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
class TextView:
    """By the project's filter."""

    incorrect: bool
    unsure: bool
    labels: Labels
    scores: dict[str, float]


@dataclass(frozen=True, kw_only=True)
class AssessmentView:
    texts: list[TextView]
    findings: list[Finding]
    cheating: float
    model_version: str | None


@dataclass(frozen=True, kw_only=True)
class TextLabels:
    standing: Labels  # the latest reviewer's, else the model's
    model: Labels
    reviewers: Opinions
    choice: Choice | None  # to keep or drop it, whatever its labels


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
    mostly_pasted: Pasted | None
    assessment: AssessmentView | None
    labels: list[TextLabels]  # one for each text, once assessed
    verdict: Review | None


@dataclass(frozen=True, kw_only=True)
class SubmissionDetail(SubmissionSummary):
    status_url: str  # the worker's own link for admin keys; for others, one that cannot appeal
    sets: list[SetView]


async def list_submissions(
    tx: Transaction, query: SubmissionQuery, *, for_admin: bool = False
) -> Page[SubmissionSummary]:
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
    if query.pasted is not None:
        is_pasted = Submission.id.in_(_WITH_PASTED_SETS)
        wanted.append(is_pasted if query.pasted else ~is_pasted)
    page = await newest_first(tx.db, select(Submission).where(*wanted), Submission.id, query)
    items = await summarise(tx, [row[0] for row in page.items], for_admin=for_admin)
    return Page(items=items, next=page.next)


async def submission_detail(
    tx: Transaction, submission: Submission, *, for_admin: bool = False
) -> SubmissionDetail:
    path = submission_status_path(tx.signer, submission, staff=not for_admin)
    (summary,) = await summarise(tx, [submission], for_admin=for_admin)
    return SubmissionDetail(
        status_url=tx.settings.base_url + path,
        sets=await set_views(tx, StoredSet.submission_id == submission.id),
        **vars(summary),
    )


async def summarise(
    tx: Transaction, submissions: Sequence[Submission], *, for_admin: bool = False
) -> list[SubmissionSummary]:
    """A receipt resumes the worker's session, so only an admin, who can open any, sees it."""
    among = StoredSet.submission_id.in_([one.id for one in submissions])
    pasted = set(await tx.db.scalars(_WITH_PASTED_SETS.where(among)))
    return [
        SubmissionSummary(
            id=one.id,
            project=one.project_id,
            submission=one.external_id,
            worker=one.claimed_worker,
            receipt=one.receipt if for_admin else None,
            verified=one.worker_id is not None,
            submitted_at=one.submitted_at,
            late=one.late,
            pasted=one.id in pasted,
            revision=one.revision,
            state=payment_state(one),
            would_have=one.would_have,
            upcoming=_upcoming(one),
            return_requested=one.return_requested,
            decided_by=one.decided_by,
            decided_at=one.decided_at,
            confirmed_at=one.confirmed_at,
            platform_status=one.platform_status,
            **vars(gate),
        )
        for one, gate in zip(submissions, await gates_of(tx, submissions), strict=True)
    ]


def _upcoming(submission: Submission) -> Upcoming | None:
    if not (waiting := upcoming_of(submission)) or not submission.upcoming_at:
        return None
    return Upcoming(
        decision=waiting.decision, effective_at=submission.upcoming_at, actor=waiting.actor
    )


async def set_views(tx: Transaction, condition: ColumnElement[bool]) -> list[SetView]:
    sets = select(StoredSet, ProjectPrompt, LATEST_REVIEW).join(ProjectPrompt)
    rows = (await tx.db.execute(sets.where(condition).order_by(StoredSet.id))).all()
    said = await said_about(tx.db, [stored.id for stored, _, _ in rows])
    return [
        _set_view(
            stored,
            prompt,
            verdict,
            said,
            options_of(await tx.project(prompt.project_id)).text_filter,
        )
        for stored, prompt, verdict in rows
    ]


def _set_view(
    stored: StoredSet,
    prompt: ProjectPrompt,
    verdict: Review | None,
    said: Said,
    text_filter: Filter,
) -> SetView:
    assessment, by_model = None, text_filter.apply(stored.text_results, stored.findings)
    if stored.cheating is not None:
        assessment = AssessmentView(
            texts=[
                TextView(scores=result["scores"], **text._asdict())
                for result, text in zip(stored.text_results, by_model, strict=True)
            ],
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
        mostly_pasted=stored.mostly_pasted,
        assessment=assessment,
        labels=[
            TextLabels(
                standing=labels,
                model=by_model[index].labels,
                reviewers=said.opinions.get((stored.id, index), {}),
                choice=said.choices.get((stored.id, index)),
            )
            for index, labels in enumerate(standing_labels(stored.id, by_model, said.opinions))
        ],
        verdict=verdict,
    )
