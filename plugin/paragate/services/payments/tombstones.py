"""Keyed hashes of work whose rows are not here, so that it is still not paid again."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import select

from paragate.platforms.statuses import CLOSED
from paragate.services.core.backend import Transaction
from paragate.services.core.turns import in_turns
from paragate.services.payments.events import FINAL
from paragate.store.statements import for_each_row, many, upserting
from paragate.store.tables import StoredSet, Submission, Tombstone
from paragate_workers.answers import wording_of

_AMONG = select(Tombstone).where(Tombstone.digest.in_(many("digests")))
_DIGESTS_PER_QUERY = 5_000


def settled_digest(tx: Transaction, project_id: str, *names: str) -> str:
    """Of a receipt, a submission's id, or that id and its worker."""
    return tx.signer.digest("settled", project_id, *names)


def closed_digest(tx: Transaction, project_id: str, external_id: str, worker: str) -> str:
    return tx.signer.digest("closed", project_id, external_id, worker)


def paid_text_digest(tx: Transaction, worker: str | None, prompt_id: str, text: str) -> str:
    return tx.signer.digest("paid", str(worker), prompt_id, text)


async def tombstones_among(tx: Transaction, digests: Collection[str]) -> dict[str, Tombstone]:
    return {
        one.digest: one
        for some in in_turns(list(digests), _DIGESTS_PER_QUERY)
        for one in await tx.db.scalars(_AMONG, {"digests": some})
    }


def note_closed(
    tx: Transaction, project_id: str, external_id: str, worker: str, status: str | None
) -> None:
    """The platform closed it unpaid. Its work may still arrive."""
    digest = closed_digest(tx, project_id, external_id, worker)
    tx.defer(_store, {"digest": digest, "platform_status": status})


async def leave_tombstones(tx: Transaction, submissions: Sequence[Submission]) -> None:
    for one in submissions:
        external_id, worker = str(one.external_id), str(one.claimed_worker)
        if one.decision in FINAL:
            for names in ((external_id,), (external_id, worker), (one.receipt,)):
                digest = settled_digest(tx, one.project_id, *names)
                tx.defer(_store, {"digest": digest, "decision": one.decision})
        elif one.platform_status in CLOSED:
            note_closed(tx, one.project_id, external_id, worker, one.platform_status)
    paid = {one.id: one.claimed_worker for one in submissions if one.decision == "pay"}
    sets = select(StoredSet.submission_id, StoredSet.prompt_id, StoredSet.texts)
    rows = await tx.db.execute(sets.where(StoredSet.submission_id.in_(paid)))
    for key, prompt_id, texts in rows:
        for text in wording_of(texts):
            tx.defer(_store, {"digest": paid_text_digest(tx, paid[key], prompt_id, text)})


async def _store(tx: Transaction, tombstones: Sequence[dict[str, Any]]) -> None:
    rows = {one["digest"]: {"decision": None, "platform_status": None} | one for one in tombstones}
    new = upserting(tx.db, Tombstone)
    latest = {"platform_status": new.excluded.platform_status}
    statement = new.on_conflict_do_update(index_elements=["digest"], set_=latest)
    await for_each_row(tx.db, statement, list(rows.values()))
