"""No order of events pays twice, pays after a delivered rejection or loses a decision."""

import asyncio
import shutil
import tempfile
from collections import defaultdict
from contextlib import AsyncExitStack, suppress
from datetime import timedelta
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from sqlalchemy import event

from paragate.errors import ParagateError
from paragate.platforms.attempt import Attempt
from paragate.services.core.backend import open_backend
from paragate.services.payments import outbox
from paragate.services.review.appeals import Resolution, file_appeal, resolve_appeal
from paragate.services.review.rulings import undo_review
from paragate.settings import Settings
from paragate.store.tables import Appeal, Delivery, Submission
from tests.support.office import Office, dropping

workers = st.sampled_from(["ann", "cal"])
submissions = st.sampled_from(["s1", "s2"])
# The process dies just before the nth commit of the step, if the step has that many.
crashes = st.sampled_from([None, None, None, None, 1, 2, 3])


class CrashError(Exception):
    pass


class Payments(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.runner, self.stack = asyncio.Runner(), AsyncExitStack()
        self.commits_until_crash = None
        self.receipts, self.acknowledged, self.in_flight = [], set(), []
        self.received = defaultdict(dict)  # submission -> webhook id -> decision
        self.finals = {}

    @initialize(auto_reject=st.booleans(), grace=st.sampled_from([0, 900]))
    def open_office(self, auto_reject, grace):
        database = Settings(database=f"sqlite:///{self.folder}/test.db")
        backend = self.runner.run(self.stack.enter_async_context(open_backend(database)))
        event.listen(backend.database.engine.sync_engine, "commit", self._before_commit)
        self.office = Office(backend)
        options = {"auto_reject": auto_reject, "grace_seconds": grace, "prompts_per_task": 3}
        self.attempt(self.office.new_project(**options))
        self.submit("cal", "s1", cheats=True, verified=True, crash=None)
        self.run_jobs(0, None)

    def _before_commit(self, _connection):
        if self.commits_until_crash:
            self.commits_until_crash -= 1
            if not self.commits_until_crash:
                raise CrashError

    def attempt(self, step, crash=None):
        self.commits_until_crash = crash
        try:
            with suppress(ParagateError, CrashError):
                return self.runner.run(step)
        finally:
            self.commits_until_crash = None

    @rule(
        worker=workers, id_=submissions, cheats=st.booleans(), verified=st.booleans(), crash=crashes
    )
    def submit(self, worker, id_, cheats, verified, crash):
        async def step():
            admission = await (self.office.admit if verified else self.office.claim)(worker, id_)
            self.receipts.append(admission.session.submission.receipt)
            if admission.session.deals:
                write = dropping if cheats else lambda _: ["We are out of sencha"]
                self.acknowledged.add((await self.office.send(admission, write)).id)

        self.attempt(step(), crash)

    @rule(worker=workers, id_=submissions, which=st.integers(0, 5), crash=crashes)
    def name_receipt(self, worker, id_, which, crash):
        receipt = self.receipts[which] if which < len(self.receipts) else "unknown"
        answer = self.attempt(self.office.name(id_, worker, receipt), crash)
        if answer and answer.decision == "pay":
            assert self.runner.run(self.office.submission(id_)).claimed_worker == worker

    @rule(minutes=st.sampled_from([0, 1, 20]), crash=crashes)
    def run_jobs(self, minutes, crash):
        self.attempt(self.office.run_jobs(minutes=minutes), crash)

    @rule(id_=submissions, decision=st.sampled_from(["pay", "hold", "reject"]), crash=crashes)
    def review(self, id_, decision, crash):
        self.attempt(self.office.review(id_, decision), crash)

    @rule(id_=submissions)
    def undo(self, id_):
        self.attempt(undo_review(self.office.backend, self.office.project.id, id_, "reviewer"))

    @rule(worker=workers, action=st.sampled_from(["block", "trust", "clear"]))
    def mark(self, worker, action):
        self.attempt(self.office.mark(worker, action))

    @rule(id_=submissions, outcome=st.sampled_from([None, "upheld", "denied"]), crash=crashes)
    def appeal(self, id_, outcome, crash):
        async def step():
            await file_appeal(self.office.backend, await self.office.status_token(id_), "Unfair")
            for appeal in await self.office.rows(Appeal) if outcome else []:
                await resolve_appeal(
                    self.office.backend, appeal.id, Resolution(outcome=outcome), ""
                )

        self.attempt(step(), crash)

    @rule()
    def lease_deliveries(self):
        self.in_flight += self.attempt(outbox.lease_deliveries(self.office.backend, "webhook", 99))

    @rule(arrives=st.booleans(), acknowledged=st.booleans(), crash=crashes)
    def finish_a_delivery(self, arrives, acknowledged, crash):
        if not self.in_flight:
            return
        delivery = self.in_flight.pop().delivery
        if arrives and delivery.type == "submission.decided":
            data = delivery.data
            self.received[data["submission"]][delivery.message_id] = data["decision"]
        result = Attempt(result="delivered" if arrives and acknowledged else "retry", detail="")
        self.attempt(outbox.record_attempt(self.office.backend, delivery.id, result), crash)

    @rule()
    def redeliver_everything(self):
        for delivery in self.runner.run(self.office.rows(Delivery)):
            self.attempt(outbox.redeliver(self.office.backend, delivery.message_id, "admin"))

    @invariant()
    def each_submission_has_one_final_word(self):
        for events in self.received.values():
            assert sum(decision != "hold" for decision in events.values()) <= 1
        rows = self.runner.run(self.office.rows(Submission))
        assert self.acknowledged <= {row.id for row in rows if row.submitted_at}
        finals = {
            row.external_id: (row.id, row.decision)
            for row in rows
            if row.decision in ("pay", "reject")
        }
        assert finals.items() >= self.finals.items()
        self.finals = finals

    def teardown(self):
        try:
            if hasattr(self, "office"):
                self.every_decision_arrives_in_the_end()
        finally:
            self.runner.run(self.stack.aclose())
            self.runner.close()
            shutil.rmtree(self.folder)

    def every_decision_arrives_in_the_end(self):
        for _ in range(3):
            self.run_jobs(20, None)
        self.office.now += timedelta(days=1)
        self.lease_deliveries()
        while self.in_flight:
            self.finish_a_delivery(True, True, None)
        self.each_submission_has_one_final_word()
        for row in self.runner.run(self.office.rows(Submission)):
            if row.worker_id and row.submitted_at:
                assert row.decision in self.received[row.external_id].values()


TestPayments = Payments.TestCase
TestPayments.settings = settings(
    max_examples=40,
    stateful_step_count=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
