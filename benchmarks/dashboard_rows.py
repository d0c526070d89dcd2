"""A project of any size for benchmarks/dashboard.py, written straight into the tables.

Everything grows with it: one worker to 75 paraphrases, one prompt to 30, and holds, appeals,
alerts, labels, deliveries and audit entries in fixed shares. The prompts share 60 intents.
Its scores are invented.
"""

from collections import defaultdict
from datetime import datetime, timedelta
from decimal import Decimal
from random import Random
from typing import Any

from sqlalchemy import insert

from paragate.checks.ratings import DIMENSIONS, TASK_TYPES
from paragate.checks.results import LABELS
from paragate.services.core.backend import Backend
from paragate.services.core.fields import NewPrompt
from paragate.services.projects.options import ProjectOptions
from paragate.services.projects.projects import create_project
from paragate.store import tables
from paragate.store.columns import Base

TEXTS, SETS, TASKS_PER_WORKER, SETS_PER_PROMPT, WORKERS_AT_ONCE = 3, 5, 5, 10, 20
INTENTS = 60
_CHUNK = 2_000
_OPTIONS = ProjectOptions(
    name="Benchmark",
    sets_per_prompt=SETS_PER_PROMPT,
    pay_per_submission=Decimal(1),
    deadline_days=1,
    at_deadline="return",
)
_MISTAKES = [[], [], [], [], ["semantic"], ["misspelling"], ["linguistic", "misspelling"]]
_STATES = {"pending": "settling", "hold": "held", "pay": "pay"}
_TERMS = {"language": "en", "fields": TEXTS, "full_task": 0, "rate": 0, "revision": 0}

Rows = dict[type[Base], list[dict[str, Any]]]


async def fill(backend: Backend, paraphrases: int) -> str:
    submissions = paraphrases // (TEXTS * SETS) + 1
    texts = (f"Order {n} boxes of green tea" for n in range(submissions * SETS // SETS_PER_PROMPT))
    prompts = [
        NewPrompt(text=text, slots=["tea"], intent=f"intent_{n % INTENTS}")
        for n, text in enumerate(texts)
    ]
    project, prompt_ids = await create_project(backend, _OPTIONS, prompts, "benchmark")
    random, now = Random(0), backend.clock()
    for start in range(0, submissions, _CHUNK):
        rows: Rows = defaultdict(list)
        for number in range(start, min(start + _CHUNK, submissions)):
            at = now - timedelta(minutes=2 * (submissions - number))
            _add_submission(rows, project.id, prompt_ids, number, at, now, random)
        async with backend.write() as tx:
            connection = await tx.db.connection()
            order = Base.metadata.sorted_tables
            for table in sorted(rows, key=lambda one: order.index(one.__table__)):  # type: ignore[arg-type]
                if rows[table]:
                    await connection.execute(insert(table), rows[table])
    return project.id


def _add_submission(
    rows: Rows,
    project_id: str,
    prompt_ids: list[str],
    number: int,
    at: datetime,
    now: datetime,
    random: Random,
) -> None:
    shift, turn = divmod(number, WORKERS_AT_ONCE * TASKS_PER_WORKER)
    worker, own = shift * WORKERS_AT_ONCE + turn % WORKERS_AT_ONCE + 1, number + 1
    cheats, verified = worker % 8 == 0, number % 47 != 46
    decision = (
        ("hold" if cheats else "pay") if verified and now - at > timedelta(hours=1) else "pending"
    )
    if turn < WORKERS_AT_ONCE:
        reputation = random.uniform(0.2, 0.4) if cheats else random.uniform(0.9, 0.98)
        standing = "watched" if cheats else "trusted"
        rows[tables.Worker].append(
            {
                "id": worker,
                "external_id": f"w{worker}",
                "reputation": reputation,
                "standing": standing,
                "rated_at": at,
            }
        )
    labelled = number % 25 == 0
    rows[tables.Submission].append(
        {
            "id": own,
            "project_id": project_id,
            "receipt": f"r{own}",
            "external_id": f"s{own}",
            "claimed_worker": f"w{worker}",
            "worker_id": worker if verified else None,
            "opened_at": at,
            "submitted_at": at,
            "state": _STATES[decision] if verified else "unverified",
            "settles_at": at + timedelta(hours=1),
            "decision": decision,
            **_TERMS,
            "reasons": ["A reason."],
            "would_have": None if verified else "pay",
            "draw": random.random(),
            "labelled_at": at if labelled else None,
        }
    )
    for set_id in range(number * SETS + 1, own * SETS + 1):
        labels = [["cheating"] if cheats else random.choice(_MISTAKES) for _ in range(TEXTS)]
        rows[tables.StoredSet].append(
            {
                "id": set_id,
                "submission_id": own,
                "prompt_id": prompt_ids[(shift * 50 + set_id % 50) % len(prompt_ids)],
                "worker_id": worker if verified else None,
                "slots": ["tea"],
                "texts": [
                    f"Please buy {set_id} packs of green tea, take {n}" for n in range(TEXTS)
                ],
                "submitted_at": at,
                "cheating": 0.9 if cheats else 0.03,
                "text_results": [_result(each, random) for each in labels],
                "ratings": [_ratings(random) for _ in labels],
            }
        )
        rows[tables.TextLabel] += [
            {
                "set_id": set_id,
                "text_index": n,
                "labels": random.choice(_MISTAKES),
                "actor": actor,
                "at": at,
            }
            for actor in ("first", "second") * labelled
            for n in range(TEXTS)
        ]
    if decision != "pending":
        _add_records(rows, {"project_id": project_id, "submission_id": own}, worker, decision, at)


def _add_records(
    rows: Rows, about: dict[str, Any], worker: int, decision: str, at: datetime
) -> None:
    own, theirs = about["submission_id"], about | {"worker_id": worker}
    event = {"message_id": f"msg_{own}", "channel": "webhook", "type": "submission.decided"}
    state = {"state": "failed" if own % 101 == 0 else "delivered", "data": {"decision": decision}}
    rows[tables.Delivery].append(theirs | event | state | {"created_at": at, "next_attempt_at": at})
    if own % 3 == 0:
        rows[tables.AuditEntry].append(
            theirs | {"at": at, "actor": "first", "action": "label", "note": ""}
        )
    if decision == "hold":
        alert = {"kind": "deadline", "subject": str(own), "message": "It is near its deadline."}
        rows[tables.Alert].append(about | alert | {"raised_at": at})
        if own % 3 == 0:
            rows[tables.Appeal].append(theirs | {"message": "Please look again.", "filed_at": at})


def _result(labels: list[str], random: Random) -> dict[str, Any]:
    chance = round(random.uniform(0.3, 1), 4) if labels else 0.1
    scores = dict.fromkeys(LABELS, 0.1) | dict.fromkeys(("incorrect", *labels), chance)
    return {"incorrect": bool(labels), "labels": labels, "scores": scores}


def _ratings(random: Random) -> dict[str, Any]:
    dimensions = {name: random.randint(1, 6) for name in DIMENSIONS}
    overlap = round(random.random(), 2)
    return {"dimensions": dimensions, "overlap": overlap, "task_type": random.choice(TASK_TYPES)}
