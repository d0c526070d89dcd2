"""Stored sets as the values that checks and policy work on."""

from typing import Any

from sqlalchemy import ColumnElement, select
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


async def evidence_of_worker(
    db: AsyncSession, worker: Worker, limit: int = EVIDENCE_WINDOW
) -> list[Evidence]:
    """Oldest first. A worker could make up easy prompts, so only confirmed ones count."""
    counted = [StoredSet.worker_id == worker.id, ProjectPrompt.confirmed.is_(True)]
    if worker.cleared_at:
        counted.append(StoredSet.submitted_at > worker.cleared_at)
    return [evidence for _, evidence in await _load(db, counted, limit)]


async def evidence_of_submission(
    db: AsyncSession, submission_id: int, *, confirmed_only: bool = False
) -> list[Evidence]:
    counted = [StoredSet.submission_id == submission_id]
    if confirmed_only:
        counted.append(ProjectPrompt.confirmed.is_(True))
    return [evidence for _, evidence in await _load(db, counted, None)]


async def evidence_on_prompt(db: AsyncSession, prompt_id: str, limit: int) -> dict[int, Evidence]:
    """Each worker's latest among the prompt's latest sets, by worker id, oldest first."""
    counted = [StoredSet.prompt_id == prompt_id, StoredSet.worker_id.is_not(None)]
    latest = dict(await _load(db, counted, limit))
    return dict(sorted(latest.items(), key=lambda item: item[1].at))


async def _load(
    db: AsyncSession, conditions: list[ColumnElement[bool]], limit: int | None
) -> list[tuple[int, Evidence]]:
    rows: Any = (await db.execute(_EVIDENCE.where(*conditions).limit(limit))).all()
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
