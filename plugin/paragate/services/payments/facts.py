"""The policy's inputs for stored submissions. Settling, `would_have` and What if all use these."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from paragate.services.core.backend import Transaction
from paragate.services.payments.repeats import repeats_in
from paragate.services.reputation.standing import current_reputation, mark_of
from paragate.store.evidence import evidence_of_submissions
from paragate.store.statements import many
from paragate.store.tables import Submission, Worker
from paragate_workers.facts import Facts, facts_of

_WORKERS = select(Worker).where(Worker.id.in_(many("workers")))


@dataclass(frozen=True, kw_only=True)
class StoredFacts:
    facts: Facts
    worker: Worker | None
    has_unconfirmed_prompt: bool


async def facts_about(tx: Transaction, submissions: Sequence[Submission]) -> list[StoredFacts]:
    sets = await evidence_of_submissions(tx.db, [one.id for one in submissions])
    verified = [one for one in submissions if one.worker_id]
    ids = {"workers": list({one.worker_id for one in verified})}
    workers = {one.id: one for one in await tx.db.scalars(_WORKERS, ids)} if verified else {}
    reputations = {key: await current_reputation(tx, worker) for key, worker in workers.items()}
    repeats = await repeats_in(tx, verified)
    found = []
    for submission in submissions:
        own, worker = sets[submission.id], workers.get(submission.worker_id or 0)
        facts = facts_of(
            # A worker could make up easy prompts. Whoever verifies the rest confirms theirs too.
            [one.evidence for one in own if one.prompt_confirmed or not worker],
            now=tx.now,
            reputation=reputations[worker.id] if worker else None,
            missing_sets=submission.missing_sets,
            repeated_sets=len(repeats[submission.id]),
            mark=mark_of(tx, worker) if worker else None,
        )
        unconfirmed = not all(one.prompt_confirmed for one in own)
        found.append(StoredFacts(facts=facts, worker=worker, has_unconfirmed_prompt=unconfirmed))
    return found
