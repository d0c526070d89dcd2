"""Rows that the server knew nothing of, stored many at a time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import bindparam, insert, select, update

from paragate.services.core.backend import Transaction
from paragate.services.intake.identity import new_receipt
from paragate.services.intake.importing.content import sets_of
from paragate.services.intake.importing.matching import Match
from paragate.services.intake.importing.platform_status import reason_for
from paragate.services.intake.submit import FinishedSet, content_digest, is_answered
from paragate.services.projects.options import options_of
from paragate.services.reputation.standing import ensure_worker
from paragate.store.tables import Deal, Project, ProjectPrompt, StoredSet, Submission, Worker
from paragate_workers.work import WrittenSet

Row = dict[str, Any]


def is_blank(one: WrittenSet) -> bool:
    return not any(one.texts)


def sets_to_store(sets: Mapping[str, WrittenSet]) -> dict[str, WrittenSet]:
    """An unanswered prompt is missing, which holds the pay but says nothing of the worker."""
    return {key: one for key, one in sets.items() if not is_blank(one)} or dict(sets)


def time_of(tx: Transaction, match: Match) -> datetime:
    """A file's time zone may be unknown, and work from the future would never settle."""
    return min(match.named.row.at or tx.now, tx.now)


def arrival(tx: Transaction, project: Project, match: Match) -> Row:
    """A submission's columns when its work comes from the file."""
    at, options = time_of(tx, match), options_of(project)
    sets = sets_to_store(sets_of(project.id, match.named.row))
    finished = {key: FinishedSet(prompt_id=key, texts=list(one.texts)) for key, one in sets.items()}
    return {
        "submitted_at": at,
        "assess_at": tx.now,
        "settles_at": max(tx.now, at + timedelta(seconds=options.settle_seconds)),
        "content_digest": content_digest(finished),
        "missing_sets": sum(not is_answered(one.texts, options) for one in match.named.row.sets),
        "abandon_at": None,
    }


async def add_submissions(tx: Transaction, project: Project, matches: Sequence[Match]) -> list[int]:
    if not matches:
        return []
    workers = await _worker_ids(tx, {match.named.row.worker for match in matches})
    rows = [_submission(tx, project, match, workers[match.named.row.worker]) for match in matches]
    await (await tx.db.connection()).execute(insert(Submission), rows)
    added = select(Submission.receipt, Submission.id).filter_by(project_id=project.id)
    added = added.where(Submission.receipt.in_([row["receipt"] for row in rows]))
    ids = dict((await tx.db.execute(added)).all())

    sets, deals = [], []
    for match, row in zip(matches, rows, strict=True):
        stored = sets_to_store(sets_of(project.id, match.named.row))
        for position, (prompt_id, one) in enumerate(stored.items()):
            place = {"submission_id": ids[row["receipt"]], "prompt_id": prompt_id}
            sets.append(place | set_columns(one) | {"submitted_at": row["submitted_at"]})
            covers = {"required": False, "counted": row["decision"] != "reject"}
            deals.append(place | covers | {"position": position, "text": one.prompt.text})
    await _insert_sets_and_deals(tx, sets, deals)
    return list(ids.values())


def set_columns(one: WrittenSet) -> Row:
    return {"slots": list(one.prompt.slots), "texts": list(one.texts), "seconds": one.seconds}


async def slots_by_prompt(tx: Transaction, prompt_ids: set[str]) -> dict[str, list[str]]:
    slots = select(ProjectPrompt.id, ProjectPrompt.slots).where(ProjectPrompt.id.in_(prompt_ids))
    return dict((await tx.db.execute(slots)).all())


async def _insert_sets_and_deals(tx: Transaction, sets: list[Row], deals: list[Row]) -> None:
    slots = await slots_by_prompt(tx, {one["prompt_id"] for one in sets})
    for one, deal in zip(sets, deals, strict=True):
        one["slots"] = deal["slots"] = slots[one["prompt_id"]] or one["slots"]
    connection = await tx.db.connection()
    await connection.execute(insert(StoredSet), sets)
    await connection.execute(insert(Deal), deals)
    if covered := Counter(deal["prompt_id"] for deal in deals if deal["counted"]):
        more = update(ProjectPrompt).where(ProjectPrompt.id == bindparam("prompt"))
        await connection.execute(
            more.values(dealt=ProjectPrompt.dealt + bindparam("more")),
            [{"prompt": prompt_id, "more": count} for prompt_id, count in covered.items()],
        )


async def _worker_ids(tx: Transaction, names: set[str]) -> dict[str, int]:
    known = select(Worker.external_id, Worker.id).where(Worker.external_id.in_(names))
    ids = dict((await tx.db.execute(known)).all())
    for name in sorted(names - ids.keys()):
        ids[name] = (await ensure_worker(tx, name)).id
    return ids


def _submission(tx: Transaction, project: Project, match: Match, worker_id: int) -> Row:
    row = match.named.row
    settled_at = tx.now if row.settled else None
    return arrival(tx, project, match) | {
        "project_id": project.id,
        "receipt": match.free_receipt or new_receipt(),
        "external_id": match.named.external_id,
        "claimed_worker": row.worker,
        "worker_id": worker_id,
        "opened_at": time_of(tx, match),
        "importing": not row.settled,
        "platform_status": row.status,
        "decision": row.settled or "pending",
        "reasons": [reason_for(row)] if row.settled else [],
        "decided_by": "platform" if row.settled else None,
        "decided_at": settled_at,
        "confirmed_at": settled_at,
    }
