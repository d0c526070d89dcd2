"""Flag a prompt that good workers fail, and take back what it cost them."""

from collections.abc import Collection

from sqlalchemy import select

from paragate.services.core.alerts import raise_alert
from paragate.services.core.backend import Backend, Transaction
from paragate.services.reputation.standing import current_reputation, rerate_writers
from paragate.store.evidence import evidence_on_prompt
from paragate.store.tables import ProjectPrompt, StoredSet, Worker
from paragate_workers.blame import BLAME_WINDOW, Attempt, prompt_at_fault, worth_rechecking
from paragate_workers.reputation import Reputation

_AT_FAULT = (
    "Most good workers fail one of this project's prompts, so it no longer counts against them."
    " The list of prompts marks it; consider rewording it."
)


async def _prompts_to_flip(tx: Transaction, prompt_ids: Collection[str]) -> dict[str, bool]:
    """Those whose `at_fault` no longer fits their latest sets, each with its new value."""
    flags = select(ProjectPrompt.id, ProjectPrompt.at_fault).where(ProjectPrompt.id.in_(prompt_ids))
    reputations: dict[int, Reputation] = {}
    flips = {}
    for prompt_id, at_fault in (await tx.db.execute(flags)).all():
        latest = await evidence_on_prompt(tx.db, prompt_id, BLAME_WINDOW)
        if not worth_rechecking(list(latest.values()), at_fault=at_fault):
            continue
        unrated = select(Worker).where(Worker.id.in_(latest.keys() - reputations.keys()))
        for worker in (await tx.db.scalars(unrated)).all():
            reputations[worker.id] = await current_reputation(tx, worker)
        attempts = [
            Attempt(evidence=evidence, reputation=reputations[worker_id])
            for worker_id, evidence in latest.items()
            if worker_id in reputations  # not erased meanwhile
        ]
        if prompt_at_fault(attempts) != at_fault:
            flips[prompt_id] = not at_fault
    return flips


async def recheck_prompts(backend: Backend, prompt_ids: Collection[str]) -> None:
    """It reads up to 50 workers' records for each, so it holds no lock until a flag changes."""
    async with backend.read() as tx:
        flips = await _prompts_to_flip(tx, prompt_ids)
    for prompt_id, at_fault in flips.items():
        async with backend.write() as tx:
            prompt = await tx.db.get_one(ProjectPrompt, prompt_id)
            prompt.at_fault = at_fault
            prompt.looks_ambiguous |= at_fault
            if at_fault:
                raise_alert(tx, prompt.project_id, "prompt_at_fault", _AT_FAULT, again=True)
                await rerate_writers(tx, StoredSet.prompt_id == prompt_id, reopen_holds=True)
