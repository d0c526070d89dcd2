"""A database made by commit fbf477e7e038 opens with everything in it, and its work goes on.

`released_database.json.gz` holds that commit's rows by table, in schema 0001, the keys, tokens and
links that it gave out, and what its API answered. All of it is made up. Each submission's id says
which state it was left in, and its worker is `w-` and that id.
"""

import csv
import gzip
import io
import json
import re
from collections import Counter
from copy import deepcopy
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import DateTime, MetaData, delete, select, text
from sqlalchemy.ext.asyncio import create_async_engine
from standardwebhooks.webhooks import Webhook

from paragate.services.core.backend import open_backend
from paragate.settings import Settings
from paragate.store.tables import Doubt, StoredSet, Submission, Tally, TextLabel, Worker
from tests.support import internals
from tests.support.api import api_of
from tests.support.fake_prolific import FakeProlific
from tests.support.office import Office
from tests.support.receiver import Receiver
from tests.support.site import KEY

RELEASED = json.loads(
    gzip.decompress(Path(__file__).with_name("released_database.json.gz").read_bytes())
)
ANSWERS = RELEASED["answers"]
PROJECTS = {name: answers[""] for name, answers in ANSWERS["projects"].items()}
PATHS = {name: f"projects/{project['id']}" for name, project in PROJECTS.items()}
WEBHOOK = PATHS["webhook"]
BY_WORKER = {one["worker"].removeprefix("w-"): one for one in ANSWERS["submissions"]}

RETURNED = {"returned-pending", "returned-after-pay", "prolific-returned"}
ONLY_THE_JOBS_ARE_MISSING = {
    "unassessed": "pay",
    "settling": "pay",
    "second-look": "pay",
    "approval-waiting": "pay",
    "rejection-waiting": "reject",
}


def load(connection):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "paragate_migrations:.")
    command.upgrade(config, "0001")
    schema = MetaData()
    schema.reflect(connection)
    for name, stored in RELEASED["tables"].items():  # parents first
        table = schema.tables[name]
        times = {column.name for column in table.c if isinstance(column.type, DateTime)}
        rows = [
            {
                column: value and datetime.fromisoformat(value) if column in times else value
                for column, value in zip(stored["columns"], row, strict=True)
            }
            for row in stored["rows"]
        ]
        connection.execute(table.insert(), rows)
        if isinstance(rows[0].get("id"), int):
            last = RELEASED["last_ids"].get(name, rows[-1]["id"])
            reset = "UPDATE sqlite_sequence SET seq = :last WHERE name = :name"
            if connection.dialect.name == "postgresql":
                reset = "SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)"
            connection.execute(text(reset), {"name": name, "last": last})


class Upgraded:
    def __init__(self, office, api, fake, receiver):
        self.office, self.api, self.fake, self.receiver = office, api, fake, receiver

    async def run_jobs(self, **passed):
        for name in ("webhook", "deadline"):
            await self.post(PATHS[name], {"webhook_url": self.receiver.url}, method="PATCH")
        for _ in range(2):  # the second round must find nothing to do again
            await self.office.run_jobs(**passed or {"minutes": 20})
            await internals.send_due_webhooks(self.office.backend, self.api.http)
            await internals.send_due_to_prolific(self.office.backend, self.api.http)

    async def post(self, path, body=None, method="POST", **more):
        return (await self.api.call(method, path, body, **more)).json

    async def submit(self, session, prompt_id, texts):
        sets = [{"prompt_id": prompt_id, "texts": texts}]
        return await self.post("submissions", {"sets": sets}, key=session)

    async def decisions(self):
        listed = await self.api.items("submissions")
        return {one["worker"].removeprefix("w-"): one["decision"] for one in listed}

    def sent(self, decision):
        """(submission, webhook-id) of each request."""
        return [
            (data["submission"], headers["webhook-id"])
            for headers, body in self.receiver.requests
            if (data := json.loads(body)["data"]).get("decision") == decision
        ]

    def asked_to_pay(self):
        return Counter(submission for submission, _ in self.sent("pay"))

    async def marked_for_approval(self):
        file = (await self.api.call("GET", f"{WEBHOOK}/decisions.csv")).text
        return {row["AssignmentId"] for row in csv.DictReader(io.StringIO(file)) if row["Approve"]}

    async def redeliver(self, submission):
        for delivery in await self.api.items("deliveries", submission=submission):
            answer = await self.api.call("POST", f"deliveries/{delivery['message_id']}/redeliver")
            assert answer.status in (200, 409)


async def store_release(database_url, *changes):
    driver = "+aiosqlite:" if database_url.startswith("sqlite") else "+asyncpg:"
    engine = create_async_engine(database_url.replace(":", driver, 1))
    async with engine.begin() as connection:
        await connection.run_sync(load)
        for change in changes:
            await connection.execute(text(change))
    await engine.dispose()


@pytest.fixture
async def upgraded(database_url):
    await store_release(database_url)
    with FakeProlific() as fake, Receiver() as receiver:
        for listed in RELEASED["prolific"]:
            fake.add(*listed)
        settings = internals.settings_with_prolific(
            fake, database=database_url, api_key=KEY, public_url="https://paragate.example.org"
        )
        async with open_backend(settings) as backend:
            office = Office(backend)
            office.now = datetime.fromisoformat(RELEASED["now"])
            await internals.bring_counts_up_to_date(office.backend)
            async with api_of(office, fake, receiver) as api:
                yield Upgraded(office, api, fake, receiver)


def as_released(now, then):
    """`now`, less the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_released(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_released(*pair) for pair in zip(now, then, strict=True)]
    return now


def assert_kept(now, then, *, but=()):
    then = {key: value for key, value in then.items() if key not in but}
    assert as_released(now, then) == then


def with_returned_as_paid(overview):
    """The release counted work that was returned after its `pay` as payable, and as collected."""
    payments = dict(overview["payments"])
    both = [payments.pop("pay"), payments.pop("returned")]
    payments["either"] = [
        sum(Decimal(one[key] or 0) for one in both) for key in ("submissions", "money")
    ]
    progress = {key: overview["progress"][key] for key in ("prompts", "paraphrases", "incorrect")}
    return overview | {"payments": payments, "progress": progress}


async def test_every_submission_keeps_its_sets_labels_and_decisions(upgraded):
    listed = await upgraded.api.items("submissions")
    assert [one["id"] for one in listed] == [one["id"] for one in ANSWERS["submissions"]]
    for then in ANSWERS["submissions"]:
        now = await upgraded.api.get(f"submissions/{then['id']}")
        free = ["status_url"]  # the worker's links are tested below; staff may get another
        if then["decision"] == "pending":
            free.append("reasons")
        elif now["reasons"][-1:] != then["reasons"][-1:] and then["submission"] not in RETURNED:
            assert now["reasons"].pop().startswith("The platform lists it as")
        if then["submission"] in RETURNED:
            assert (now["state"], now["decision"] == "pay") == (
                "returned",
                then["decision"] == "pay",
            )
            free += ["state", "reasons", "decision", "decided_by", "decided_at"]
        assert_kept(now, then, but=free)


async def test_workers_appeals_alerts_deliveries_and_the_audit_trail_are_kept(upgraded):
    names = {"workers": "worker", "deliveries": "message_id"}
    for kind, items in ANSWERS["lists"].items():
        name = names.get(kind, "id")
        found = {one[name]: one for one in await upgraded.api.items(kind)}
        for then in items:
            now, free = found[then[name]], []
            if kind == "deliveries":
                assert_kept(now["data"], then["data"], but=["status_url"])
                free = ["data", "state"] if then["submission"] in RETURNED else ["data"]
            assert_kept(now, then, but=free)


async def test_projects_keep_their_options_prompts_counts_money_and_exports(upgraded):
    for name, answers in ANSWERS["projects"].items():
        for path, then in answers.items():
            now = await upgraded.api.get(PATHS[name] + path)
            if path == "/overview":
                now, then = with_returned_as_paid(now), with_returned_as_paid(then)
            if path == "/prompts":  # the same goes for each prompt's count
                for prompt in (*now["items"], *(then := deepcopy(then))["items"]):
                    del prompt["paid_sets"]
            assert_kept(now, then)
        export = await upgraded.api.call(
            "GET", f"{PATHS[name]}/export", format="jsonl", include="all"
        )
        now, then = (
            [row for row in rows if row["submission"] not in RETURNED]
            for rows in (map(json.loads, export.text.splitlines()), ANSWERS["exports"][name])
        )
        assert as_released(now, then) == then


async def test_keys_tokens_and_status_links_open_what_they_did(upgraded):
    async def opens(key):
        calls = [("GET", "projects"), ("POST", "alerts/9999/dismiss"), ("GET", "keys")]
        return [(await upgraded.api.call(*call, key=key)).status for call in calls]

    assert {name: await opens(key) for name, key in RELEASED["keys"].items()} == {
        "reader": [200, 403, 403],
        "reviewer": [200, 404, 403],
        "admin": [200, 404, 200],
        "revoked": [401, 401, 401],
    }
    for name, token in RELEASED["tokens"].items():
        assert_kept(await upgraded.api.get("session", key=token), ANSWERS["sessions"][name])
    for name, link in RELEASED["status_links"].items():
        page = await upgraded.api.call("GET", link, key=None)
        shown = re.search(r'class="outcome (\w+)"', page.text)[1] if page.status != 404 else None
        changed = dict.fromkeys(RETURNED, "closed") | {"rejected-upheld": "upheld"}
        assert (name, shown) == (name, (ANSWERS["status_pages"] | changed)[name])
    appeal = {"data": {"message": "Please look again."}, "key": None}
    await upgraded.api.call("POST", RELEASED["status_links"]["held"], **appeal)
    appeals = await upgraded.api.items("appeals", outcome="open")
    assert [one["submission"] for one in appeals] == ["held", "appeal-open"]


async def test_erased_work_stays_settled_and_blocked_workers_stay_blocked(upgraded):
    async def admit(worker, submission):
        named = {"worker": worker, "submission": submission}
        return (await upgraded.api.call("POST", f"{WEBHOOK}/sessions", named)).status

    for erased in ("erased", "erased-last"):
        assert (await upgraded.api.get(f"{WEBHOOK}/submissions/{erased}/gate"))["decision"] == "pay"
        assert await admit("w-new", erased) == 409
    assert [await admit(worker, "new") for worker in ("w-blocked", "w-erased")] == [403, 403]
    assert await admit("w-new", "new") == 200
    # The newest row was erased, and links name rows by id.
    new = await upgraded.api.get(f"{WEBHOOK}/submissions/new")
    assert new["id"] > RELEASED["last_ids"]["submissions"]


async def test_the_jobs_decide_the_waiting_work_once_and_leave_the_rest(upgraded):
    await upgraded.run_jobs()
    decisions = await upgraded.decisions()
    wanted = {name: one["decision"] for name, one in BY_WORKER.items()} | ONLY_THE_JOBS_ARE_MISSING
    assert_kept(decisions, wanted, but=["returned-pending"])
    paid = [name for name, decision in ONLY_THE_JOBS_ARE_MISSING.items() if decision == "pay"]
    asked = {name: count for name, count in upgraded.asked_to_pay().items() if name not in RETURNED}
    assert asked == dict.fromkeys([*paid, "paid-waiting"], 1)
    assert [name for name, _ in upgraded.sent("reject")] == ["rejection-waiting"]
    assert [name for name in upgraded.fake.payments if name not in RETURNED] == ["prolific-waiting"]
    assert upgraded.receiver.requests
    for headers, body in upgraded.receiver.requests:
        project = next(one for one in PROJECTS.values() if one["id"] in body.decode())
        Webhook(project["webhook_secret"]).verify(body, headers)


async def test_a_waiting_decision_keeps_its_grace_period_and_can_be_undone(upgraded):
    await upgraded.office.run_jobs(minutes=5)
    assert (await upgraded.decisions())["rejection-waiting"] == "hold"
    undo = f"{WEBHOOK}/submissions/approval-waiting/review"
    await upgraded.post(undo, method="DELETE", key=RELEASED["keys"]["reviewer"])
    await upgraded.run_jobs()
    wanted = {"approval-waiting": "hold", "rejection-waiting": "reject"}
    assert_kept(await upgraded.decisions(), wanted)


async def test_a_payment_is_sent_again_under_the_webhook_id_that_it_had(upgraded):
    again = ("paid-waiting", "paid-failed", "paid-delivered")
    for submission in again[1:]:
        await upgraded.redeliver(submission)
    await upgraded.run_jobs()
    deliveries = ANSWERS["lists"]["deliveries"]
    then = [(one["submission"], one["message_id"]) for one in deliveries]
    now = upgraded.sent("pay")
    assert sorted(one for one in now if one[0] in again) == sorted(
        one for one in then if one[0] in again
    )


async def test_work_that_waited_for_someone_goes_on_when_they_act(upgraded):
    post, prompt = upgraded.post, BY_WORKER["paid-delivered"]["sets"][0]["prompt_id"]
    for name in ("open", "abandoned"):
        texts = [f"Tea is wanted, says {name}", f"Get sencha for {name}"]
        await upgraded.submit(RELEASED["tokens"][name], prompt, texts)
    late = {
        "project": PROJECTS["webhook"]["public_key"],
        "receipt": BY_WORKER["never-received"]["receipt"],
        "sets": [{"prompt_id": prompt, "texts": ["We are out of tea", "Buy more sencha"]}],
    }
    await post("widget/submissions", late, key=None)
    await post(f"{WEBHOOK}/prompts", {"prompts": [{"text": "Water the ferns"}]})
    await post(f"{WEBHOOK}/import", data=RELEASED["cut_short_file"].encode(), name="results.csv")
    await post(f"{PATHS['code']}/breaker/reset")
    (appeal,) = await upgraded.api.items("appeals", outcome="open")
    await post(f"appeals/{appeal['id']}", {"outcome": "upheld"})
    upgraded.office.project = SimpleNamespace(id=PROJECTS["webhook"]["id"])
    for name in ("unverified", "displaced"):
        await upgraded.office.name(name, f"w-{name}", BY_WORKER[name]["receipt"])
    await upgraded.run_jobs()

    paid = ["open", "abandoned", "never-received", "unconfirmed", "cut-short", "appeal-open"]
    paid += ["unverified", "displaced"]
    assert_kept(await upgraded.decisions(), dict.fromkeys(paid, "pay") | {"paused": "hold"})
    assert_kept(upgraded.asked_to_pay(), dict.fromkeys(paid, 1))


async def test_a_hold_keeps_its_deadline(upgraded):
    submitted_at = datetime.fromisoformat(BY_WORKER["deadline-held"]["submitted_at"])
    for days, decision in ((7, "hold"), (9, "pay")):
        upgraded.office.now = submitted_at + timedelta(days=days)
        await upgraded.run_jobs()
        assert (await upgraded.decisions())["deadline-held"] == decision
    assert upgraded.asked_to_pay()["deadline-held"] == 1


async def test_a_rejection_whose_appeal_was_upheld_and_paid_by_hand_is_not_paid_again(upgraded):
    (appeal,) = await upgraded.api.items("appeals", submission="rejected-upheld")
    again = await upgraded.api.call("POST", f"appeals/{appeal['id']}", {"outcome": "upheld"})
    await upgraded.redeliver("rejected-upheld")
    await upgraded.run_jobs(days=1)
    assert again.status == 409
    assert "rejected-upheld" not in {
        *upgraded.asked_to_pay(),
        *await upgraded.marked_for_approval(),
    }


async def test_what_the_platform_settled_or_closed_before_the_upgrade_is_not_paid(upgraded):
    unpaid = {*RETURNED, "approved-after-pay", "approved-there", "prolific-settled"}
    for submission in sorted(unpaid):
        await upgraded.redeliver(submission)
    await upgraded.run_jobs()
    approved = [name for name in unpaid if "APPROVE" in upgraded.fake.actions(name)]
    asked = {*upgraded.asked_to_pay(), *await upgraded.marked_for_approval(), *approved}
    assert not asked & unpaid
    assert (await upgraded.decisions())["returned-pending"] == "hold"
    export = await upgraded.api.call("GET", f"{WEBHOOK}/export", format="jsonl", include="all")
    assert not {json.loads(line)["submission"] for line in export.text.splitlines()} & RETURNED


async def test_a_set_that_was_paid_before_the_upgrade_is_not_paid_under_another_id(upgraded):
    (paid,) = BY_WORKER["paid-delivered"]["sets"]
    named = {"worker": "w-paid-delivered", "submission": "again", "prompt_ids": [paid["prompt_id"]]}
    session = await upgraded.post(f"{WEBHOOK}/sessions", named)
    await upgraded.submit(session["token"], paid["prompt_id"], paid["texts"])
    await upgraded.run_jobs()
    assert (await upgraded.api.get(f"{WEBHOOK}/submissions/again/gate"))["decision"] == "hold"


async def test_the_releases_counts_are_made_again_by_the_new_default_filter(database_url):
    await store_release(database_url)
    async with open_backend(Settings(database=database_url)) as backend:
        async with backend.write() as tx:  # so that any count left from the release shows
            doubt = {"labels": ["semantic"], "scores": {"incorrect": 0.97, "semantic": 0.97}}
            texts = 0
            for one in await tx.db.scalars(select(StoredSet)):
                one.text_results = [doubt for _ in one.text_results]
                texts += len(one.text_results)
            await tx.db.execute(delete(TextLabel))
        await internals.bring_counts_up_to_date(backend)
        counts = await Office(backend).rows(Tally, kind="labels")
        assert await Office(backend).rows(Doubt, state="wrong")
    assert {one.key for one in counts} == {"semantic"}
    assert sum(one.count for one in counts) == texts


async def test_stored_projects_and_sessions_go_on_allowing_pasting(upgraded):
    for path in PATHS.values():
        assert (await upgraded.api.get(path))["options"]["pasting"] == "allow"
    assert {one.pasting for one in await upgraded.office.rows(Submission)} == {"allow"}
    assert (await upgraded.post("projects", {"name": "New"}))["options"]["pasting"] == "refuse"


async def test_work_that_was_pasted_before_the_upgrade_is_marked_and_still_paid(database_url):
    await store_release(database_url, "UPDATE sets SET typed = 0, pasted = 194")
    async with open_backend(Settings(database=database_url)) as backend:
        office = Office(backend)
        office.now = datetime.fromisoformat(RELEASED["now"])
        await office.run_jobs(minutes=20)
        await internals.bring_counts_up_to_date(backend)
        assert {one.mostly_pasted for one in await office.rows(StoredSet)} == {"allowed"}
        (settling,) = await office.rows(Submission, external_id="settling")
        (worker,) = await office.rows(Worker, id=settling.worker_id)
    assert (settling.decision, worker.pasted_sets) == ("pay", 1)
