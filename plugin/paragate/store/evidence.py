"""Stored sets as the values that checks and policy work on."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncSession

from paragate.store.statements import many
from paragate.store.tables import ProjectPrompt, SetReview, StoredSet, Worker
from paragate_workers.evidence import Evidence
from paragate_workers.reputation import EVIDENCE_WINDOW
from paragate_workers.work import INTENT_FINDING, Finding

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
        StoredSet.submission_id,
        ProjectPrompt.confirmed,
        StoredSet.submitted_at,
        ProjectPrompt.text,
        StoredSet.cheating,
        StoredSet.findings,
        ProjectPrompt.at_fault,
        LATEST_REVIEW,
        StoredSet.mostly_pasted,
        StoredSet.incorrect,
    )
    .join(ProjectPrompt)
    .where(StoredSet.cheating.is_not(None))
    .order_by(*NEWEST_FIRST)
)
_LATEST = _EVIDENCE.limit(bindparam("limit"))
_OF_WORKER = _LATEST.where(
    StoredSet.worker_id == bindparam("worker"),
    ProjectPrompt.confirmed.is_(True),
    ~StoredSet.is_repeat | (LATEST_REVIEW == "cheated"),
)
_SINCE_CLEARED = _OF_WORKER.where(StoredSet.submitted_at > bindparam("cleared"))
_OF_SUBMISSIONS = _EVIDENCE.where(StoredSet.submission_id.in_(many("ids")))
_ON_PROMPT = _LATEST.where(
    StoredSet.prompt_id == bindparam("prompt"), StoredSet.worker_id.is_not(None)
)


class StoredEvidence(NamedTuple):
    worker_id: int
    submission_id: int
    prompt_confirmed: bool
    evidence: Evidence


async def evidence_of_worker(
    db: AsyncSession, worker: Worker, limit: int = EVIDENCE_WINDOW
) -> list[Evidence]:
    """Oldest first. Made-up prompts and repeated sets would earn trust, so neither counts."""
    counted = _SINCE_CLEARED if worker.cleared_at else _OF_WORKER
    found = await _load(db, counted, worker=worker.id, cleared=worker.cleared_at, limit=limit)
    return [one.evidence for one in found]


async def evidence_of_submissions(
    db: AsyncSession, ids: Collection[int]
) -> dict[int, list[StoredEvidence]]:
    found = defaultdict(list)
    for one in await _load(db, _OF_SUBMISSIONS, ids=list(ids)):
        found[one.submission_id].append(one)
    return found


async def evidence_on_prompt(db: AsyncSession, prompt_id: str, limit: int) -> dict[int, Evidence]:
    """Each worker's latest among the prompt's latest sets, by worker id, oldest first."""
    found = await _load(db, _ON_PROMPT, prompt=prompt_id, limit=limit)
    latest = {one.worker_id: one.evidence for one in found}
    return dict(sorted(latest.items(), key=lambda item: item[1].at))


async def _load(db: AsyncSession, sets: Any, **values: object) -> list[StoredEvidence]:
    rows = (await db.execute(sets, values)).all()
    return [StoredEvidence(row[0], row[1], row[2], _evidence(row[3:])) for row in reversed(rows)]


def _evidence(columns: tuple[Any, ...]) -> Evidence:
    at, prompt, cheating, findings, at_fault, review, pasted, incorrect = columns
    return Evidence(
        at=at,
        prompt=prompt,
        cheating=cheating,
        findings=tuple(
            Finding(**finding) for finding in findings if finding["kind"] != INTENT_FINDING
        ),
        prompt_at_fault=at_fault,
        review=review,
        pasted=pasted,
        incorrect=incorrect,
    )
