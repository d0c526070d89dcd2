"""The services on a real database, with a clock that the test moves.

Cheating scores are given here, so that a test of the money rules does not depend on a model's
opinion; patterns are found for real. The tests in tests/server use the real models.
"""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count

from sqlalchemy import select

from paragate.checks.deep.observing import LEARNT_PATTERNS
from paragate.checks.results import LABELS, SetAssessment, TextAssessment
from paragate.services.assessment import leases
from paragate.services.assessment.results import store_assessments
from paragate.services.core.fields import NewPrompt
from paragate.services.core.links import submission_status_path
from paragate.services.core.lookup import verified_submission, worker_named
from paragate.services.insight.worker_views import worker_detail
from paragate.services.intake import admit
from paragate.services.intake.dealing import release_abandoned
from paragate.services.intake.sessions import ticket_for
from paragate.services.intake.submit import FinishedWork, submit
from paragate.services.payments import gate
from paragate.services.payments.deadlines import watch_deadlines
from paragate.services.payments.grace import carry_out_due
from paragate.services.payments.settle import settle_due
from paragate.services.projects import projects
from paragate.services.projects.options import ProjectOptions
from paragate.services.reputation.standing import rerate_requested
from paragate.services.review.rulings import (
    Marking,
    Ruling,
    Seen,
    mark_worker,
    request_return,
    review_submission,
    undo_review,
)
from paragate.store.tables import Alert, Delivery
from paragate_workers.patterns import find_patterns

_numbers = count()

PROMPTS = [f"Please order {n} large boxes of green tea for the office" for n in range(2, 32)]


def honest(_prompt):
    n = next(_numbers)
    return [f"We need tea, batch {n}", f"Restock cupboard {n} with sencha"]


def dropping(prompt):
    words = prompt.split()
    return [" ".join(words[n:]) for n in (1, 2, 3)]


def unclear(_prompt):
    """Scores high, with no pattern that a person could point to."""
    return [f"Something about boxes {next(_numbers)} maybe"]


def judged(label, chance):
    """A text that the strict filter gives this label, with this chance of being wrong."""
    return f"Tea {next(_numbers)} is {label} at {chance}"


def _text_assessment(text, scores):
    if not (given := re.search(r" is (\w+) at ([\d.]+)$", text)):
        return TextAssessment(incorrect=False, labels=(), scores=scores)
    label, chance = given[1], float(given[2])
    labels = (label,) if label in LABELS else ()
    scores = scores | dict.fromkeys(("incorrect", *labels), chance)
    return TextAssessment(incorrect=bool(labels), labels=labels, scores=scores)


def assessment_of(written, peers=()):
    findings = tuple(find_patterns(written, [], peers))
    is_trick = any(finding.kind in LEARNT_PATTERNS for finding in findings)
    cheating = 0.98 if is_trick or "maybe" in "".join(written.texts) else 0.01
    scores = dict.fromkeys(("incorrect", *LABELS), 0.0) | {"cheating": cheating}
    return SetAssessment(
        texts=tuple(_text_assessment(text, scores) for text in written.texts),
        findings=findings,
        cheating=cheating,
        summary=(),
        model_version="given",
    )


class Office:
    def __init__(self, backend):
        self.now = datetime(2030, 1, 1, tzinfo=UTC)
        self.backend = replace(backend, clock=lambda: self.now)

    async def new_project(self, prompts=PROMPTS, **options):
        defaults = {
            "name": "Tea",
            "prompts_per_task": 1,
            "settle_seconds": 0,
            "grace_seconds": 0,
            "webhook_url": "http://127.0.0.1:9/unused",
        }
        self.project, self.prompt_ids = await projects.create_project(
            self.backend,
            ProjectOptions(**defaults | options),
            [NewPrompt(text=text) for text in prompts],
            "test",
        )
        return self.project

    async def change(self, **changes):
        self.project = await projects.change_project(self.backend, self.project.id, changes, "test")

    async def admit(self, worker, submission, **more):
        named = admit.NamedWorker(worker=worker, submission=submission, **more)
        return await admit.admit_named(self.backend, self.project.id, named)

    async def claim(self, worker, submission, **more):
        claim = admit.Claim(project="key", worker=worker, submission=submission, **more)
        return await admit.admit_claim(self.backend, self.project, claim)

    async def send(self, admission, write):
        deals = admission.session.deals
        return await self.send_sets(
            admission, [{"prompt_id": deal.prompt_id, "texts": write(deal.text)} for deal in deals]
        )

    async def send_sets(self, admission, sets):
        self.now += timedelta(milliseconds=1)
        ticket = ticket_for(self.backend, admission.token)
        return (await submit(self.backend, ticket, FinishedWork(sets=sets))).submission

    async def work(self, worker, submission, write, *, sets=1):
        ids = [self.prompt_ids[next(_numbers) % len(self.prompt_ids)] for _ in range(sets)]
        admission = await self.admit(worker, submission, prompt_ids=ids)
        return await self.send(admission, write)

    async def lease(self):
        queues = await leases.waiting_queues(self.backend)
        return await leases.lease_batch(self.backend, queues[0]) if queues else None

    async def assess(self, lease):
        call = await leases.call_for(self.backend, lease)
        await store_assessments(self.backend, lease, [assessment_of(one) for one in call.sets])

    async def assess_all(self):
        while lease := await self.lease():
            await self.assess(lease)

    async def run_jobs(self, **passed):
        self.now += timedelta(**passed)
        await self.assess_all()
        for step in (
            rerate_requested,
            release_abandoned,
            carry_out_due,
            settle_due,
            watch_deadlines,
        ):
            while await step(self.backend):
                pass

    async def gate(self, submission):
        return await gate.read_gate(self.backend, self.project.id, submission)

    async def decision(self, submission):
        return (await self.gate(submission)).decision

    async def name(self, submission, worker, receipt):
        named = gate.NamedSubmission(submission=submission, worker=worker, receipt=receipt)
        (answer,) = await gate.verify_and_gate(self.backend, self.project.id, [named])
        return answer

    async def review(self, submission, decision, *, by="reviewer", **more):
        row, ruling = await self.submission(submission), Ruling(decision=decision, **more)
        await review_submission(self.backend, row.id, ruling, by)

    async def undo(self, submission):
        await undo_review(self.backend, (await self.submission(submission)).id, Seen(), "reviewer")

    async def request_return(self, submission):
        row = await self.submission(submission)
        await request_return(self.backend, row.id, Seen(), "reviewer")

    async def mark(self, worker, action):
        await mark_worker(self.backend, worker, Marking(action=action), "reviewer")

    async def worker(self, worker):
        async with self.backend.read() as tx:
            return await worker_detail(tx, await worker_named(tx, worker))

    async def submission(self, submission):
        async with self.backend.read() as tx:
            return await verified_submission(tx, self.project.id, submission)

    async def status_token(self, submission):
        row = await self.submission(submission)
        return submission_status_path(self.backend.signer, row).removeprefix("/status/")

    async def rows(self, table, **conditions):
        async with self.backend.read() as tx:
            ordered = select(table).order_by(*table.__table__.primary_key)
            return list(await tx.db.scalars(ordered.filter_by(**conditions)))

    async def announced(self, event="submission.decided"):
        """(submission, decision) of each webhook in the outbox."""
        rows = await self.rows(Delivery, type=event, channel="webhook")
        return [(row.data["submission"], row.data["decision"]) for row in rows]

    async def alerts(self):
        return [alert.kind for alert in await self.rows(Alert, dismissed_at=None)]
