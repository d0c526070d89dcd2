"""No order of events pays twice, pays what a platform settled or closed, or loses a decision.

A seeded state machine plays the workers, reviewers, platform and receiver; `Ledger` holds the
promises. PARAGATE_FUZZ_ROUNDS=50 plays 50 examples, each twice as long, and shrinks a failure.
"""

import asyncio
import csv
import io
import json
import os
from collections import Counter
from contextlib import AsyncExitStack, contextmanager, suppress
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, Phase, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from paragate.services.core.backend import open_backend
from tests.support import internals
from tests.support.api import api_of
from tests.support.fake_prolific import FakeProlific
from tests.support.ledger import CLOSED, PAID, WAITING, Ledger, Work
from tests.support.office import PROMPTS, Office
from tests.support.receiver import Receiver
from tests.support.site import KEY
from tests.support.transfer import TURKLE, as_csv, turkle_row

ROUNDS = os.environ.get("PARAGATE_FUZZ_ROUNDS")
EXAMPLES, STEPS = 6, 24

# The default run fails unless it gets to each of these, so that it cannot pass by idling.
MUST_REACH = (
    "a paid set comes again",
    "a paid set comes again after an erasure",
    "work arrives after it was settled or closed",
    "undecided work is closed",
    "an unsent pay is settled or closed",
    "a settled or closed pay is redelivered",
    "a person pays closed work",
    "text is replaced under a waiting approval",
    "a second reviewer meets a waiting decision",
    "a waiting decision is undone",
    "an appeal against a rejection is upheld",
    "a hold reaches its deadline",
    "a crash",
)

GRACE_MINUTES, DEADLINE_DAYS = 15, 4
PAST_GRACE, NEAR_DEADLINE = GRACE_MINUTES + 5, (DEADLINE_DAYS * 24 - 6) * 60
ON_PROLIFIC = {"EXPIRED": "TIMED-OUT", "SKIPPED": "SCREENED OUT", "PAID": "APPROVED"}
SETTINGS = {
    "grace_seconds": [GRACE_MINUTES * 60, 0],
    "settle_seconds": [0, 600],
    "auto_reject": [False, True],
    "trust_url_ids": [False, True],
    "at_deadline": ["pay", "return"],
    "strictness": ["1-in-100", "1-in-10"],
    "paraphrases_per_prompt": [2, 3],
    "pay_per_submission": ["1.50", "2"],
}


def one_of(*values):
    return st.sampled_from(values)


picks = st.integers(0, 5)
routes = one_of("key", "page")
reviewers = one_of("rita", "sam")
statuses = one_of("RETURNED", "REJECTED", *PAID, *CLOSED, "REJECTED")
# The process dies just before the nth commit of the step, if the step has that many.
crashes = one_of(None, None, None, None, 1, 1, 2, 3)
# How long after the step the jobs run, if they do before the next.
pauses = one_of(None, 0, PAST_GRACE)


ACTIONS = {}


def action(**arguments):
    def register(method):
        ACTIONS[method.__name__] = st.fixed_dictionaries(arguments)
        return method

    return register


class Payments(RuleBasedStateMachine):
    """An action prefers work that it means something for, and makes some if there is none."""

    def __init__(self, stage, *, on_prolific):
        super().__init__()
        self.on_prolific, self.played = on_prolific, set()
        self.run, self.fake, self.receiver = stage.runner.run, stage.fake, stage.receiver
        self.reached, self.stack, self.ledger = stage.reached, AsyncExitStack(), Ledger()
        self.fake.reset()
        self.receiver.requests.clear()
        self.run(internals.empty_database(stage.backend))
        self.office = Office(stage.backend)
        serving = api_of(self.office, self.fake, self.receiver)
        self.api = self.run(self.stack.enter_async_context(serving))
        self.texts_written, self.is_sound = 0, False

    @initialize(
        refuses_unreject=one_of(False, False, True),
        options=st.fixed_dictionaries({name: one_of(*SETTINGS[name]) for name in [*SETTINGS][1:5]}),
    )
    def open_project(self, refuses_unreject, options):
        self.fake.refuses_unreject = refuses_unreject
        self.options = {name: values[0] for name, values in SETTINGS.items()} | options
        if self.on_prolific:
            self.options |= {"prolific_study": "study1", "trust_url_ids": False}
        fixed = {"webhook_url": self.receiver.url, "deadline_days": DEADLINE_DAYS}
        self.path = f"projects/{self.run(self.office.new_project(**fixed, **self.options)).id}"
        self.project = self.call("GET", self.path).json
        self.keys = {
            name: self.call("POST", "keys", {"name": name, "role": "review"}).json["key"]
            for name in ("rita", "sam")
        }
        self.is_sound = True

    @rule(data=st.data())
    def step(self, data):
        """Each action has a turn before any has another.

        As rules of their own, most would be switched off in each of the few examples that fit.
        """
        names = [*ACTIONS]
        if len(self.played) == len(names):
            self.played.clear()
        start = data.draw(st.integers(0, len(names) - 1), label="turn")
        name = next(one for one in names[start:] + names[:start] if one not in self.played)
        self.played.add(name)
        getattr(self, name)(**data.draw(ACTIONS[name], label=name))

    # Workers

    @action(cheats=st.booleans(), route=routes, late=st.booleans(), crash=crashes, pause=pauses)
    def submit(self, cheats, route, late, crash, pause):
        work = self.begin(cheats=cheats, route=route)
        if not late:
            self.hand_in(work, crash)
        self.then(pause)

    @action(pick=picks, status=statuses | statuses | st.none(), crash=crashes, pause=pauses)
    def submit_late(self, pick, status, crash, pause):
        """The widget retries after an outage, in which the platform may have moved on."""
        work = self.pick(pick, lambda one: not one.arrived) or self.begin(route="page")
        if status:
            self.report(work, status)
        self.hand_in(work, crash)
        self.then(pause)

    @action(pick=picks, route=routes, crash=crashes, pause=pauses)
    def submit_an_erased_set_again(self, pick, route, crash, pause):
        self.submit_the_same_set_again(pick, route, crash, pause, erase=True)

    @action(pick=picks, route=routes, crash=crashes, pause=pauses)
    def submit_the_same_set_again(self, pick, route, crash, pause, erase=False):
        first = self.pick(pick, lambda one: one.paid_set) or self.decided(cheats=False)
        if erase:
            self.erase_worker(first.worker, even_unpaid=True)
        work = self.begin(route=route, like=first)
        self.hand_in(work, crash)
        self.name_receipt(work)
        if first.paid_set == work.set and work.verified:
            self.reach("a paid set comes again" + " after an erasure" * erase)
        self.then(pause)

    @action(pick=picks, pause=pauses)
    def claim_another_workers_id(self, pick, pause):
        work = self.pick(pick, lambda one: not one.verified) or self.begin(route="page")
        if not self.options["trust_url_ids"]:
            receipt = f"stolen-{self.texts_written:020}"
            stolen = Work(id=work.id, worker="eve", prompt=0, texts=self.write(), receipt=receipt)
            self.hand_in(stolen)
            self.run(self.office.name(work.id, work.worker, receipt))
        self.then(pause)

    @action(pick=picks, crash=crashes, pause=pauses)
    def appeal(self, pick, crash, pause):
        self.file_appeal(self.pick(pick, is_appealable) or self.decided(cheats=True), crash)
        self.then(pause)

    # The requester and the platform

    @action(pick=picks, crash=crashes, pause=pauses)
    def verify_by_gate(self, pick, crash, pause):
        if not (work := self.pick(pick, lambda one: not one.verified)):
            self.hand_in(work := self.begin(route="page"))
        self.name_receipt(work, crash)
        self.then(pause)

    @action(
        pick=picks,
        stage=one_of("pay", "pending", "hold", None),
        status=statuses,
        told=one_of("usually", "usually", "by file", "not yet"),
        crash=crashes,
        pause=pauses,
    )
    def platform_settles_or_closes(self, pick, stage, status, told, crash, pause):
        work = self.pick(pick, lambda one: not stage or is_untouched(one, stage))
        if not work:
            self.hand_in(work := self.begin(cheats=stage == "hold"))
            self.then(None if stage == "pending" else PAST_GRACE)
        self.report(work, status, told, crash)
        self.then(pause)

    @action(status=statuses, told=one_of("not yet", "usually"), tried=st.booleans(), crash=crashes)
    def platform_overtakes_a_payment(self, status, told, tried, crash):
        work = self.pick(0, lambda one: is_untouched(one, "pay")) or self.decided(cheats=False)
        if tried:
            self.fake.is_down = True
            self.send(lost=True)
            self.fake.is_down = False
        self.report(work, status, told)
        self.deliver(False, crash)

    @action(
        pick=picks,
        text=one_of("same", "cheated", "honest"),
        stale=st.booleans(),
        already_paid=one_of(False, False, True),
        crash=crashes,
        pause=pauses,
    )
    def import_results(self, pick, text, stale, already_paid, crash, pause):
        """Also of work that the widget never sent, and of decided work that has been erased."""
        known = [one for one in self.ledger.works.values() if one.final or not one.erased]
        work = known[-1 - pick % len(known)] if known else self.begin(route="page")
        texts = None if text == "same" else self.write(cheats=text == "cheated")
        self.import_row(work, texts, stale=stale, already_paid=already_paid, crash=crash)
        self.then(pause)

    @action(pick=picks, cheats=one_of(True, False), crash=crashes, pause=pauses)
    def import_other_text_for_approved_work(self, pick, cheats, crash, pause):
        if not (work := self.pick(pick, lambda one: one.upcoming == "pay")):
            self.hand_in(work := self.begin())
            self.rule_on(work, "pay", "rita")
        self.import_row(work, self.write(cheats=cheats), crash=crash)
        self.then(pause)

    @action(change=one_of(*((name, one) for name in SETTINGS for one in SETTINGS[name])))
    def change_a_setting(self, change):
        if self.call("PATCH", self.path, dict([change])).ok:
            self.options.update([change])
        self.look()

    @action(pick=picks, crash=crashes)
    def redeliver(self, pick, crash):
        work = self.pick(pick, lambda one: one.sent and one.told != WAITING)
        if not work:
            work = self.pick(pick, lambda one: one.final) or self.decided(cheats=False)
            self.send()
            self.report(work, ("APPROVED", "REJECTED", "RETURNED")[pick % 3])
        if "pay" in work.sent.values() and not work.may_be_asked_for:
            self.reach("a settled or closed pay is redelivered")
        self.send()
        for delivery in self.run(self.api.items("deliveries", submission=work.id)):
            self.call("POST", f"deliveries/{delivery['message_id']}/redeliver", crash=crash)
        self.send(route="redelivery")

    @action(worker=one_of("ann", "bob", "cal", "dee"), even_unpaid=st.booleans(), crash=crashes)
    def erase(self, worker, even_unpaid, crash):
        self.erase_worker(worker, even_unpaid=even_unpaid, crash=crash)

    # Reviewers

    @action(
        pick=picks,
        rulings=st.lists(
            st.tuples(one_of("reject", "pay", "hold"), reviewers), min_size=1, max_size=2
        ),
        crash=crashes,
        pause=pauses,
    )
    def review(self, pick, rulings, crash, pause):
        work = self.pick(pick, is_open) or self.decided(cheats=True)
        for decision, reviewer in rulings:
            self.rule_on(work, decision, reviewer, crash)
        self.then(pause)

    @action(pick=picks, other=st.integers(0, 1), crash=crashes, pause=pauses)
    def contradict_another_reviewer(self, pick, other, crash, pause):
        work = self.pick(pick, lambda one: one.reviewer) or self.reviewed(pick)
        decision = [one for one in ("pay", "reject", "hold") if one != work.upcoming][other]
        self.rule_on(work, decision, "rita" if work.reviewer == "sam" else "sam", crash)
        self.then(pause)

    @action(pick=picks, crash=crashes)
    def undo(self, pick, crash):
        work = self.pick(pick, lambda one: one.upcoming) or self.reviewed(pick)
        path, key = f"{self.path}/submissions/{work.id}/review", self.keys[work.reviewer or "rita"]
        if self.call("DELETE", path, key=key, crash=crash).ok:
            self.reach("a waiting decision is undone")
        self.look()
        if "pay" not in (work.decision, work.upcoming):
            work.take_choice_back()

    @action(pick=picks, status=one_of(*CLOSED), crash=crashes, pause=pauses)
    def pay_closed_work(self, pick, status, crash, pause):
        if not (work := self.pick(pick, lambda one: is_open(one) and one.told in CLOSED)):
            self.hand_in(work := self.begin())
            self.report(work, status)
        self.rule_on(work, "pay", work.reviewer or "rita", crash)
        self.then(pause)

    @action(pick=picks, decision=one_of("pay", "hold", "reject"))
    def review_what_is_final(self, pick, decision):
        if work := self.pick(pick, lambda one: one.final):
            self.rule_on(work, decision, work.reviewer or "sam")

    @action(pick=picks, lost=one_of(False, False, True), crash=crashes, pause=pauses)
    def overturn_a_rejection(self, pick, lost, crash, pause):
        if not (work := self.pick(pick, lambda one: one.final == "reject" and not one.overturned)):
            work = self.decided(cheats=True)
            self.rule_on(work, "reject", "rita")
            self.deliver(lost, None)
        self.hear_appeal(work, "upheld", crash, pause)

    @action(pick=picks, outcome=one_of("upheld", "denied"), crash=crashes, pause=pauses)
    def answer_an_appeal(self, pick, outcome, crash, pause):
        work = self.pick(pick, is_appealable) or self.decided(cheats=True)
        self.hear_appeal(work, outcome, crash, pause)

    # Time and the jobs

    @action(minutes=one_of(PAST_GRACE, 0), crash=crashes | st.integers(1, 8))
    def run_jobs(self, minutes, crash):
        self.attempt(self.office.run_jobs(minutes=minutes), crash)
        self.look()

    @action(status=st.none() | one_of(*CLOSED), crash=crashes | st.integers(1, 8))
    def come_near_the_deadline(self, status, crash):
        work = self.pick(0, lambda one: one.decision == "hold" and not one.upcoming)
        work = work or self.decided(cheats=True)
        if status:
            self.report(work, status)
        if work.decision == "hold":
            self.reach("a hold reaches its deadline")
        self.run_jobs(NEAR_DEADLINE, crash)

    @action(lost=one_of(False, False, True), crash=crashes)
    def deliver(self, lost, crash):
        self.then(PAST_GRACE)
        self.send(lost=lost, crash=crash)

    def teardown(self):
        try:
            if self.is_sound:
                self.everything_ends_well()
        finally:
            self.run(self.stack.aclose())

    def everything_ends_well(self):
        for minutes in (PAST_GRACE, 2 * 24 * 60, 2 * 24 * 60):
            self.then(minutes)
            self.send()
        for work in self.live():
            self.ledger.see_the_end(work)
            if self.on_prolific and not work.moved_by_platform:
                wanted = {"pay": "APPROVED", "reject": "REJECTED"}.get(work.decision, WAITING)
                refused = work.overturned and self.fake.refuses_unreject
                self.promise(
                    "every decision reaches Prolific", work, work.status == wanted or refused
                )
            if self.on_prolific and work.is_surely_owed:
                cannot = ["SCREENED OUT"] + ["REJECTED"] * self.fake.refuses_unreject
                paid = work.status in ("APPROVED", *cannot)
                self.promise("a person's choice to pay reaches Prolific", work, paid)
        for work in self.ledger.works.values():
            if work.final:
                gate = self.call("GET", f"{self.path}/submissions/{work.id}/gate").json
                self.promise("the gate keeps a final word", work, gate["decision"] == work.final)

    # What the actions are made of

    def live(self):
        return [work for work in self.ledger.works.values() if not work.erased]

    def pick(self, pick, fits):
        fitting = [work for work in self.live() if fits(work)]
        return fitting[-1 - pick % len(fitting)] if fitting else None

    def write(self, *, cheats=False):
        n = self.texts_written = self.texts_written + 1
        if cheats:
            return f"asdfghjkl sdfghjk {n}", "qwertyuiop zxcvbnm"
        return f"We need tea, batch {n}", f"Restock cupboard {n} with sencha"

    def begin(self, *, cheats=False, route="key", like=None):
        """A worker takes the task. A page's ids are believed, confirmed by Prolific, or claims."""
        n = len(self.ledger.works)
        worker, prompt = (("ann", "bob"), ("cal", "dee"))[cheats][n % 2], n % len(PROMPTS)
        worker, prompt, texts = like.set if like else (worker, prompt, self.write(cheats=cheats))
        work = Work(id=f"s{n}", worker=worker, prompt=prompt, texts=texts, receipt=f"r{n:024}")
        self.ledger.works[work.id] = work
        self.fake.add(work.id, worker)
        if route == "key":
            body = {"worker": worker, "submission": work.id, "prompt_ids": [self.prompt_id(work)]}
            # A blocked worker is refused, and sends the work from a page that was open already.
            if (opened := self.call("POST", f"{self.path}/sessions", body)).ok:
                work.token, work.receipt = opened.json["token"], opened.json["receipt"]
                work.verified = True
        return work

    def prompt_id(self, work):
        return self.office.prompt_ids[work.prompt]

    def hand_in(self, work, crash=None):
        path, body = (
            "submissions",
            {"sets": [{"prompt_id": self.prompt_id(work), "texts": work.texts}]},
        )
        if not work.token:
            ids = {"worker": work.worker, "submission": work.id, "receipt": work.receipt}
            path, body = "widget/submissions", body | ids | {"project": self.project["public_key"]}
        self.fake.is_down = work.prompt % 3 == 2  # which leaves a page's ids a claim
        answer = self.call("POST", path, body, key=work.token, crash=crash, again=True)
        self.fake.is_down = False
        self.promise("finished work is taken", work, answer.ok or work.told != WAITING)
        if answer.ok:
            work.arrived, work.receipt = True, answer.json["receipt"]
            if work.told != WAITING:
                self.reach("work arrives after it was settled or closed")
        self.look()

    def decided(self, *, cheats):
        self.hand_in(work := self.begin(cheats=cheats))
        self.name_receipt(work)
        self.then(self.options["settle_seconds"] / 60)
        return work

    def reviewed(self, pick):
        work = self.pick(pick, lambda one: one.decision == "hold") or self.decided(cheats=True)
        self.rule_on(work, ("reject", "pay")[pick % 2], "rita")
        return work

    def name_receipt(self, work, crash=None):
        # Not by HTTP, where the call would wait for jobs that are not running.
        self.attempt(self.office.name(work.id, work.worker, work.receipt), crash)
        self.look()

    def report(self, work, status, told="usually", crash=None):
        self.move_on_platform(work, status)
        if told == "usually" and self.on_prolific:
            assert self.call("POST", f"{self.path}/reconcile", crash=crash, again=True).ok
            for listed in self.ledger.works.values():
                self.tell_server(listed)
            self.look()
        elif told != "not yet":
            self.import_row(work, crash=crash)

    def move_on_platform(self, work, status):
        work.move_on_platform(ON_PROLIFIC.get(status, status) if self.on_prolific else status)
        self.fake.add(work.id, work.worker, work.status)

    def tell_server(self, work):
        if work.told == WAITING != work.status and not work.erased:
            if work.status in CLOSED and work.arrived and not work.final:
                self.reach("undecided work is closed")
            if work.final == "pay" and "pay" not in work.acknowledged:
                self.reach("an unsent pay is settled or closed")
        work.tell_server()

    def import_row(self, work, texts=None, *, stale=False, already_paid=False, crash=None):
        """`stale`: the file was downloaded before the platform settled or closed the work."""
        if already_paid := already_paid and work.status in (WAITING, *PAID):
            self.move_on_platform(work, "PAID")
        status = WAITING if stale or already_paid else work.status
        texts = texts if texts and work.status not in CLOSED and not work.erased else work.texts
        row = turkle_row(work.id, work.worker, PROMPTS[work.prompt], texts, work.receipt, status)
        file = {"data": as_csv(TURKLE, row), "name": "results.csv", "already_paid": already_paid}
        answer = self.call("POST", f"{self.path}/import", crash=crash, again=True, **file)
        assert answer.ok, answer
        if already_paid or not stale:
            self.tell_server(work)
        if texts != work.texts and work.upcoming == "pay":
            work.owed = False
            if work.shown["submitted_at"]:
                self.reach("text is replaced under a waiting approval")
                work.take_choice_back()
                work.approval_lapsed = True
        if work.status not in CLOSED and not work.erased:
            work.texts, work.arrived, work.verified = texts, True, True
        self.look()

    def rule_on(self, work, decision, reviewer, crash=None):
        path, before = f"{self.path}/submissions/{work.id}/review", work.shown.get("upcoming")
        contradicts = work.reviewer not in (None, reviewer) and decision != work.upcoming
        key = self.keys[reviewer]
        answer = self.call("POST", path, {"decision": decision}, key=key, crash=crash)
        # After a crash, only the server can say whether the decision was taken.
        shown = self.verified_submissions()
        now = shown.get(work.id, {})
        upcoming = now.get("upcoming")
        heads_for_pay = "pay" in (now.get("decision"), upcoming and upcoming["decision"])
        if contradicts and not work.final and answer.status < 500:
            self.reach("a second reviewer meets a waiting decision")
            refused = (answer.status, upcoming) == (409, before)
            self.promise(
                "a reviewer's waiting decision is not replaced by another's", work, refused
            )
        if not heads_for_pay:
            work.take_choice_back()
        elif decision == "pay" and (answer.ok or answer.status >= 500):
            work.choose_to_pay()
            took_effect = (now["decision"], upcoming) != (work.decision, before)
            work.owed |= took_effect and work.told in CLOSED
        if decision == "pay" and work.told in CLOSED and is_open(work) and answer.ok:
            self.reach("a person pays closed work")
            self.promise("a person can pay closed work", work, heads_for_pay)
        if upcoming and upcoming != before:
            work.waiting_review = reviewer, upcoming
        self.look(shown)

    def file_appeal(self, work, crash=None):
        if is_appealable(work):
            link = f"/status/{self.run(self.office.status_token(work.id))}"
            self.call("POST", link, data={"message": "I did my best."}, key=None, crash=crash)
            self.look()

    def hear_appeal(self, work, outcome, crash, pause):
        self.file_appeal(work)
        for appeal in self.run(self.api.items("appeals", submission=work.id)):
            key = self.keys[work.reviewer or "rita"]
            self.call("POST", f"appeals/{appeal['id']}", {"outcome": outcome}, key=key, crash=crash)
            (answered,) = self.run(self.api.items("appeals", id=appeal["id"]))
            if answered["outcome"] == "upheld" != appeal["outcome"]:
                work.uphold_appeal()
                if work.decision == "reject":
                    self.reach("an appeal against a rejection is upheld")
        self.look()
        self.then(pause)

    def erase_worker(self, worker, *, even_unpaid, crash=None):
        path = f"workers/{worker}"
        answer = self.call("DELETE", path, even_unpaid=even_unpaid, crash=crash, again=True)
        if (
            answer.status != 409
        ):  # 404 if there was nothing, or the call that crashed got far enough
            for work in self.live():
                work.erased = work.worker == worker
        self.look()

    def then(self, minutes):
        if minutes is not None:
            self.run(self.office.run_jobs(minutes=minutes))
            self.look()

    def send(self, *, lost=False, crash=None, route="webhook"):
        """`lost`: the requests arrive, and no acknowledgement comes back."""
        backend, http = self.office.backend, self.api.http
        self.receiver.answers = [(500, {})] * 1000 * lost
        self.attempt(internals.send_due_webhooks(backend, http), crash)
        requests, self.receiver.requests = self.receiver.requests, []
        with self.judging():
            for headers, body in requests:
                event = json.loads(body)
                self.ledger.see_webhook(
                    headers["webhook-id"], event, acknowledged=not lost, route=route
                )
        if self.on_prolific:
            self.fake.loses_next_answer = lost
            self.attempt(internals.send_due_to_prolific(backend, http), crash)
            with self.judging():
                self.see_prolific()

    def see_prolific(self):
        for work in self.ledger.works.values():
            if "APPROVE" in self.fake.actions(work.id):
                self.reach("Prolific approves")
                self.ledger.see_approve(work)
            self.promise("Prolific pays once", work, self.fake.payments.count(work.id) <= 1)
            work.status = self.fake.status(work.id)
        self.fake.posts.clear()

    def verified_submissions(self):
        listed = self.run(self.api.items("submissions", project=self.project["id"], verified=True))
        return {one["submission"]: one for one in listed}

    def look(self, shown=None):
        """Read what a payment system or a corpus builder would, and hold it to the promises."""
        with self.judging():
            self.ledger.see_decisions(shown or self.verified_submissions())
            if any(work.final == "pay" and not work.may_be_asked_for for work in self.live()):
                for id_ in self.marked_for_approval():
                    self.ledger.see_request_to_pay(self.ledger.works[id_], "decisions.csv row")
            if returned := [one for one in self.live() if one.told == one.status == "RETURNED"]:
                query = {"format": "jsonl", "include": "all", "keep_duplicates": True}
                lines = self.call("GET", f"{self.path}/export", **query).text.splitlines()
                exported = {json.loads(line)["submission"] for line in lines}
                for work in returned:
                    self.promise("returned text is not exported", work, work.id not in exported)

    def marked_for_approval(self):
        path = f"{self.path}/decisions.csv"
        if self.on_prolific:
            return self.call("GET", path, platform="prolific").text.split()
        rows = csv.DictReader(io.StringIO(self.call("GET", path).text))
        return [row["AssignmentId"] for row in rows if row["Approve"]]

    def call(self, method, path, body=None, *, crash=None, again=False, **more):
        """`again`: the caller repeats a call that crashed."""
        with internals.crash_before_commit(self.office.backend, crash) as crashed:
            answer = self.run(self.api.call(method, path, body, **more))
        if crashed.happened:
            self.reach("a crash")
            return self.call(method, path, body, **more) if again else answer
        assert answer.status < 500, (method, path, answer)
        assert answer.ok or answer.status in (403, 404, 409) or method == "PATCH", (path, answer)
        return answer

    def attempt(self, step, crash):
        crashing = internals.crash_before_commit(self.office.backend, crash)
        with crashing, suppress(internals.CrashError):
            return self.run(step)
        return None

    def promise(self, name, work, kept):
        with self.judging():
            self.ledger.promise(name, work, kept)

    @contextmanager
    def judging(self):
        """After a broken promise, the last checks would only bury it under its consequences."""
        was_sound, self.is_sound = self.is_sound, False
        yield
        self.is_sound = was_sound

    def reach(self, state):
        note(f"# {state}")
        self.reached[state] += 1


def is_open(work):
    return work.decision in ("pending", "hold")


def is_appealable(work):
    return work.decision in ("hold", "reject")


def is_untouched(work, decision):
    return (
        work.decision == decision and work.status == WAITING and decision not in work.sent.values()
    )


@contextmanager
def stage_on(database_url):
    with FakeProlific() as fake, Receiver() as receiver, asyncio.Runner() as runner:
        stack = AsyncExitStack()
        opening = open_backend(
            internals.settings_with_prolific(fake, database=database_url, api_key=KEY)
        )
        backend = runner.run(stack.enter_async_context(opening))
        try:
            yield SimpleNamespace(
                runner=runner, backend=backend, fake=fake, receiver=receiver, reached=Counter()
            )
        finally:
            runner.run(stack.aclose())


def play(machine, seeded_by, rounds=ROUNDS):
    run_state_machine_as_test(
        seed(seeded_by)(machine),
        settings=settings(
            max_examples=int(rounds or EXAMPLES),
            stateful_step_count=STEPS * (2 if rounds else 1),
            phases=[Phase.generate, Phase.shrink] if rounds else [Phase.generate],
            report_multiple_bugs=False,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )


@pytest.mark.parametrize("platform", ["webhook", "prolific"])
def test_no_order_of_events_pays_twice_pays_closed_work_or_loses_a_decision(database_url, platform):
    with stage_on(database_url) as stage:
        play(lambda: Payments(stage, on_prolific=platform == "prolific"), seeded_by=platform)
    assert not [state for state in MUST_REACH if not stage.reached[state]]
    assert bool(stage.reached["Prolific approves"]) == (platform == "prolific")
