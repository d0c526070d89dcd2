"""Stored sets as the values that checks and policy work on."""

from typing import Any

from sqlalchemy import Select, bindparam, select
from sqlalchemy.ext.asyncio import AsyncSession

from paragate.store.tables import ProjectPrompt, SetReview, StoredSet, Worker
from paragate_workers.evidence import Evidence
from paragate_workers.reputation import EVIDENCE_WINDOW
from paragate_workers.work import Finding

NEWEST_FIRST = (StoredSet.submitted_at.desc(), StoredSet.id.desc())

LATEST_REVIEW = (
    select(SetReview.verdict)
    .where(SetReview.set_id == StoredSet.id)
    .order_by(SetReview.id.desc())
    .limit(1)
    .scalar_subquery()
)
_EVIDENCE = (
    select(
        StoredSet.worker_id,
        StoredSet.submitted_at,
        StoredSet.cheating,
        StoredSet.findings,
        ProjectPrompt.text,
        ProjectPrompt.at_fault,
        LATEST_REVIEW.label("review"),
    )
    .join(ProjectPrompt)
    .where(StoredSet.cheating.is_not(None))
    .order_by(*NEWEST_FIRST)
)
_CONFIRMED = ProjectPrompt.confirmed.is_(True)
_LATEST = _EVIDENCE.limit(bindparam("limit"))
_OF_WORKER = _LATEST.where(StoredSet.worker_id == bindparam("worker"), _CONFIRMED)
_SINCE_CLEARED = _OF_WORKER.where(StoredSet.submitted_at > bindparam("cleared"))
_OF_SUBMISSION = _EVIDENCE.where(StoredSet.submission_id == bindparam("submission"))
_CONFIRMED_OF_SUBMISSION = _OF_SUBMISSION.where(_CONFIRMED)
_ON_PROMPT = _LATEST.where(
    StoredSet.prompt_id == bindparam("prompt"), StoredSet.worker_id.is_not(None)
)


async def evidence_of_worker(
    db: AsyncSession, worker: Worker, limit: int = EVIDENCE_WINDOW
) -> list[Evidence]:
    """Oldest first. A worker could make up easy prompts, so only confirmed ones count."""
    counted = _SINCE_CLEARED if worker.cleared_at else _OF_WORKER
    found = await _load(db, counted, worker=worker.id, cleared=worker.cleared_at, limit=limit)
    return [evidence for _, evidence in found]


async def evidence_of_submission(
    db: AsyncSession, submission_id: int, *, confirmed_only: bool = False
) -> list[Evidence]:
    counted = _CONFIRMED_OF_SUBMISSION if confirmed_only else _OF_SUBMISSION
    return [evidence for _, evidence in await _load(db, counted, submission=submission_id)]


async def evidence_on_prompt(db: AsyncSession, prompt_id: str, limit: int) -> dict[int, Evidence]:
    """Each worker's latest among the prompt's latest sets, by worker id, oldest first."""
    latest = dict(await _load(db, _ON_PROMPT, prompt=prompt_id, limit=limit))
    return dict(sorted(latest.items(), key=lambda item: item[1].at))


async def _load(
    db: AsyncSession, sets: Select[*tuple[Any, ...]], **values: object
) -> list[tuple[int, Evidence]]:
    rows: Any = (await db.execute(sets, values)).all()
    return [
        (
            row.worker_id,
            Evidence(
                at=row.submitted_at,
                prompt=row.text,
                cheating=row.cheating,
                findings=tuple(Finding(**finding) for finding in row.findings),
                prompt_at_fault=row.at_fault,
                review=row.review,
            ),
        )
        for row in reversed(rows)
    ]
