"""Accounts that go together: one's texts are nearly the other's, on more than one prompt."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Text, cast, select

from paragate.services.core.backend import Transaction
from paragate.store.evidence import LATEST_REVIEW, NEWEST_FIRST
from paragate.store.tables import StoredSet, Worker
from paragate_workers.patterns import near_copy
from paragate_workers.reputation import EVIDENCE_WINDOW

_SETS_READ = 2_000
_PROMPTS = 2  # obvious paraphrases coincide on one
_SHOWN = 20


@dataclass(frozen=True, kw_only=True)
class LinkedAccount:
    worker: str
    wrote_first: int  # prompts on which that account had the texts before this one
    wrote_later: int


async def linked_accounts(tx: Transaction, worker: Worker) -> list[LinkedAccount]:
    """Over the prompts of the worker's latest sets, the closest account first."""
    prompts = select(StoredSet.prompt_id).filter_by(worker_id=worker.id).order_by(*NEWEST_FIRST)
    alike = (
        select(StoredSet.worker_id, StoredSet.prompt_id, StoredSet.findings)
        .where(StoredSet.prompt_id.in_(list(await tx.db.scalars(prompts.limit(EVIDENCE_WINDOW)))))
        .where(cast(StoredSet.findings, Text).contains(near_copy.KIND))
        .where(LATEST_REVIEW.is_distinct_from("honest"))
        .order_by(*NEWEST_FIRST)
        .limit(_SETS_READ)
    )
    copies = {
        (int(finding["other_account"]), writer, prompt_id)
        for writer, prompt_id, findings in await tx.db.execute(alike)
        for finding in findings
        if writer and finding.get("other_account")
    }
    first = Counter(source for source, writer, _ in copies if writer == worker.id)
    later = Counter(writer for source, writer, _ in copies if source == worker.id)
    linked = [key for key, count in (first + later).most_common(_SHOWN) if count >= _PROMPTS]
    rows = await tx.db.execute(select(Worker.id, Worker.external_id).where(Worker.id.in_(linked)))
    names = {row.id: row.external_id for row in rows}
    return [
        LinkedAccount(worker=names[key], wrote_first=first[key], wrote_later=later[key])
        for key in linked
        if key in names  # or it was erased
    ]
