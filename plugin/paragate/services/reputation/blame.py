"""Flag a prompt that good workers fail, and take back what it cost them."""

from sqlalchemy import select

from paragate.services.core.alerts import raise_alert
from paragate.services.core.backend import Transaction
from paragate.services.reputation.standing import current_reputation, repair
from paragate.store.evidence import evidence_on_prompt
from paragate.store.tables import ProjectPrompt, StoredSet, Worker
from paragate_workers.blame import BLAME_WINDOW, Attempt, prompt_at_fault, worth_rechecking

_AT_FAULT = (
    "Most good workers fail one of this project's prompts, so it no longer counts against them."
    " The list of prompts marks it; consider rewording it."
)


async def recheck_prompt(tx: Transaction, prompt: ProjectPrompt) -> None:
    latest = await evidence_on_prompt(tx.db, prompt.id, BLAME_WINDOW)
    if not worth_rechecking(list(latest.values()), at_fault=prompt.at_fault):
        return
    attempts = []
    for worker_id, evidence in latest.items():
        reputation = await current_reputation(tx, await tx.db.get_one(Worker, worker_id))
        attempts.append(Attempt(evidence=evidence, reputation=reputation))
    was_at_fault, prompt.at_fault = prompt.at_fault, prompt_at_fault(attempts)
    if prompt.at_fault and not was_at_fault:
        await raise_alert(tx, prompt.project_id, "prompt_at_fault", _AT_FAULT, again=True)
        writers = select(StoredSet.worker_id).where(StoredSet.prompt_id == prompt.id)
        for worker in (await tx.db.scalars(select(Worker).where(Worker.id.in_(writers)))).all():
            await repair(tx, worker)
