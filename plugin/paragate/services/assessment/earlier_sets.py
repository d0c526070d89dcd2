"""Stored sets as the models read them, and the earlier ones that they may look at."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, bindparam, select, tuple_

from paragate.checks.context import HISTORY_SETS, PEER_SETS
from paragate.checks.results import EarlierSet
from paragate.services.core.backend import Transaction
from paragate.store.columns import UtcTime
from paragate.store.evidence import NEWEST_FIRST
from paragate.store.tables import ProjectPrompt, StoredSet, Submission
from paragate_workers.work import Prompt, WrittenSet

_PLACE = (StoredSet.submitted_at, StoredSet.id)
WRITTEN = (  # what `written_set` reads
    *(StoredSet.slots, StoredSet.texts, StoredSet.seconds),
    *(ProjectPrompt.text, ProjectPrompt.intent, Submission.accept),
)
_LATEST = (
    select(*_PLACE, *WRITTEN, StoredSet.summary, Submission.worker_id)
    .join_from(StoredSet, ProjectPrompt)
    .join(Submission, Submission.id == StoredSet.submission_id)
    .where(Submission.worker_id.is_not(None))
    .order_by(*NEWEST_FIRST)
)
_BY_WORKER = _LATEST.where(StoredSet.worker_id == bindparam("of")).limit(HISTORY_SETS)
_ON_PROMPT = _LATEST.where(StoredSet.prompt_id == bindparam("of")).limit(PEER_SETS + HISTORY_SETS)
_BEFORE = tuple_(*_PLACE) < tuple_(bindparam("at", type_=UtcTime), bindparam("set"))
_HISTORY, _PEERS = _BY_WORKER.where(_BEFORE), _ON_PROMPT.where(_BEFORE)


async def latest_by_worker(tx: Transaction, worker_id: int | None) -> list[WrittenSet]:
    return _oldest_first((await tx.db.execute(_BY_WORKER, {"of": worker_id})).all())


async def latest_on_prompt(tx: Transaction, prompt_id: str) -> list[WrittenSet]:
    return _oldest_first((await tx.db.execute(_ON_PROMPT, {"of": prompt_id})).all())


def _oldest_first(rows: Sequence[Row[*tuple[Any, ...]]]) -> list[WrittenSet]:
    return [written_set(row, row.worker_id) for row in reversed(rows)]


async def earlier_than(
    tx: Transaction, sets: Sequence[tuple[StoredSet | Row[*tuple[Any, ...]], int | None]]
) -> list[EarlierSet]:
    """`sets` are in time order, each with its verified worker."""
    first = {"at": sets[0][0].submitted_at, "set": sets[0][0].id}
    workers = {worker_id for _, worker_id in sets if worker_id}
    prompts = {stored.prompt_id for stored, worker_id in sets if worker_id}
    found = {}
    for latest, owners in ((_HISTORY, workers), (_PEERS, prompts)):
        for owner in owners:
            for row in await tx.db.execute(latest, first | {"of": owner}):
                found[row.submitted_at, row.id] = row
    return [
        EarlierSet(written=written_set(row, row.worker_id), summary=tuple(row.summary))
        for _, row in sorted(found.items())
    ]


def written_set(row: Row[*tuple[Any, ...]], worker_id: int | None) -> WrittenSet:
    # Unverified work has no worker here: it neither reads nor joins anybody's history.
    return WrittenSet(
        prompt=Prompt(text=row.text, slots=tuple(row.slots), intent=row.intent, accept=row.accept),
        texts=tuple(row.texts),
        worker=str(worker_id) if worker_id else None,
        seconds=row.seconds,
    )
