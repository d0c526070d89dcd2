"""The policy's inputs for stored submissions. Settling, `would_have` and What if all use these."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from paragate.services.core.backend import Transaction
from paragate.services.payments.tombstones import paid_work_digest, tombstones_among
from paragate.services.reputation.standing import current_reputation, mark_of
from paragate.store.evidence import StoredEvidence, evidence_of_submissions
from paragate.store.statements import many
from paragate.store.tables import StoredSet, Submission, Worker
from paragate_workers.facts import Facts, facts_of

_WORKER_IDS = many("workers")
_WORKERS = select(Worker).where(Worker.id.in_(_WORKER_IDS))
_SAME_SETS = (
    select(
        Submission.worker_id,
        StoredSet.fingerprint,
        Submission.submitted_at,
        Submission.id,
        Submission.decision,
    )
    .join_from(StoredSet, Submission)
    .where(StoredSet.fingerprint.in_(many("fingerprints")))
    .where(Submission.worker_id.in_(_WORKER_IDS))
)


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
    sent_before = await _sent_before(tx, verified, sets) if verified else {}
    found = []
    for submission in submissions:
        own, worker = sets[submission.id], workers.get(submission.worker_id or 0)
        facts = facts_of(
            # A worker could make up easy prompts. Whoever verifies the rest confirms theirs too.
            [one.evidence for one in own if one.prompt_confirmed or not worker],
            now=tx.now,
            reputation=reputations[worker.id] if worker else None,
            missing_sets=submission.missing_sets,
            sent_before=sent_before.get(submission.id, ()),
            mark=mark_of(tx, worker) if worker else None,
        )
        unconfirmed = not all(one.prompt_confirmed for one in own)
        found.append(StoredFacts(facts=facts, worker=worker, has_unconfirmed_prompt=unconfirmed))
    return found


async def _sent_before(
    tx: Transaction, submissions: Sequence[Submission], sets: dict[int, list[StoredEvidence]]
) -> dict[int, set[str]]:
    """For each: its sets that the worker also has in an earlier or a paid submission."""
    own = {
        (submission, fingerprint): paid_work_digest(tx, submission, fingerprint)
        for submission in submissions
        for one in sets[submission.id]
        if (fingerprint := one.evidence.fingerprint)
    }
    named = {
        "workers": list({one.worker_id for one in submissions}),
        "fingerprints": list({fingerprint for _, fingerprint in own}),
    }
    copies = defaultdict(list)
    for worker_id, fingerprint, *copy in await tx.db.execute(_SAME_SETS, named):
        copies[worker_id, fingerprint].append(copy)
    paid_and_erased = await tombstones_among(tx, own.values())
    found = defaultdict(set)
    for (submission, fingerprint), digest in own.items():
        if digest in paid_and_erased or any(
            other != submission.id
            and (decision == "pay" or (at, other) < (submission.submitted_at, submission.id))
            for at, other, decision in copies[submission.worker_id, fingerprint]
        ):
            found[submission.id].add(fingerprint)
    return found
