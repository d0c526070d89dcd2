"""Nobody waits for someone else's work, and one bad row fails alone."""

import asyncio
from collections import Counter

import pytest

from paragate.jobs.assess import AssessJob
from paragate.logs import log
from paragate.services.core.backend import open_backend
from paragate.services.core.lookup import lock_submission
from paragate.services.payments import settle
from paragate.services.privacy import erase_worker
from paragate.services.projects.counting import recount_changed
from paragate.settings import Settings
from paragate.store.tables import Delivery, ProjectPrompt, Submission
from tests.support.office import PROMPTS, Office, assessment_of, dropping, honest
from tests.support.transfer import TURKLE, import_rows, turkle_row


@pytest.mark.parametrize("auto_reject", [True, False])
async def test_a_mashed_text_that_ends_in_nul_can_be_rejected(office, auto_reject):
    await office.change(auto_reject=auto_reject)
    await office.work("cal", "s1", lambda _: ["?!?! ;;;; ####\0", "asdfghjkl sdfghjk\0"])
    await office.run_jobs()
    await office.review("s1", "reject")
    gate = await office.gate("s1")
    assert (gate.decision, await office.alerts()) == ("reject", [])
    assert "\ufffd" in "".join(gate.reasons)


async def test_a_submission_that_settling_fails_on_stops_no_other(office, monkeypatch):
    decide = settle.decide

    def fail_on_cheats(policy, facts):
        if any(one.findings for one in facts.own):
            raise ValueError
        return decide(policy, facts)

    for name, write in (("ann", honest), ("cal", dropping), ("bob", honest)):
        await office.work(name, name, write, sets=3)
    with monkeypatch.context() as broken:
        broken.setattr(settle, "decide", fail_on_cheats)
        await office.run_jobs()
    assert await office.announced() == [("ann", "pay"), ("bob", "pay")]
    assert await office.alerts() == ["job_failed"]
    await office.run_jobs(seconds=61)
    assert (await office.decision("cal"), await office.alerts()) == ("hold", [])


async def test_a_long_queue_delays_no_other_projects_decision(office):
    rows = [turkle_row(f"s{n}", f"w{n}", PROMPTS[0], honest("")) for n in range(60)]
    await import_rows(office, TURKLE, *rows)
    await office.new_project()
    await office.work("ann", "small", honest)
    await office.assess_all()
    await settle.settle_due(office.backend)
    assert ("small", "pay") in await office.announced()
    assert len(await office.announced()) < 60


async def test_other_work_goes_on_between_the_turns_of_an_erasure(office):
    rows = [turkle_row(f"s{n}", "busy", PROMPTS[0], honest("")) for n in range(160)]
    await import_rows(office, TURKLE, *rows)
    admission = await office.admit("ann", "live")
    erasing = asyncio.create_task(erase_worker(office.backend, "busy", even_unpaid=True, actor="a"))
    left = 160
    while left == 160:
        left = len(await office.rows(Submission, claimed_worker="busy"))
    await office.send(admission, honest)
    assert await office.rows(Submission, claimed_worker="busy")
    await erasing
    assert [one.external_id for one in await office.rows(Submission)] == ["live"]


class SlowModels:
    """Answers at once, but for calls that hold the word "slow": those wait to be let go."""

    def __init__(self):
        self.calls, self.let_go = [], asyncio.Event()

    async def is_ready(self):
        return True

    async def assess(self, call):
        self.calls.append(call.sets[0].texts[0])
        if "slow" in call.sets[0].texts[0]:
            await self.let_go.wait()
        return [assessment_of(one) for one in call.sets]


async def test_verified_work_is_assessed_first_and_beside_a_strangers(office):
    models = SlowModels()
    job = AssessJob(office.backend, models)
    await office.change(prompts_per_task=2)
    for n in range(3):
        await office.send(await office.claim(None, None), lambda _, n=n: [f"slow {n}"] * 50)
    await office.work("ann", "s1", lambda _: ["first"])
    while len(models.calls) < 2:
        await job.step()
    await office.work("bob", "s2", lambda _: ["later"])
    while (await office.submission("s2")).assess_at:
        await job.step()
    assert sorted(models.calls[:2]) + models.calls[2:] == ["first", "slow 0", "later"]
    models.let_go.set()
    await job.finish()


async def test_projects_take_turns_at_the_models(office):
    models = SlowModels()
    job = AssessJob(office.backend, models)
    for n in range(5):
        await office.work(f"w{n}", f"s{n}", lambda _, n=n: [f"slow {n}"] * 50)
    await office.new_project()
    await office.work("ann", "small", lambda _: ["small"])
    while (await office.submission("small")).assess_at:
        await job.step()
    assert len(models.calls) <= 3
    models.let_go.set()
    await job.finish()


@pytest.fixture
async def on_postgresql(cluster):
    async with open_backend(Settings(database=cluster.new_database())) as backend:
        office = Office(backend)
        await office.new_project()
        yield office


async def test_on_postgresql_one_workers_write_holds_up_no_other(on_postgresql):
    office = on_postgresql
    stuck = await office.work("cal", "stuck", honest)
    await office.assess_all()
    async with office.backend.write() as tx:
        await lock_submission(tx, stuck.id)
        await office.work("ann", "s1", honest)
        await office.run_jobs()
        assert await office.announced() == [("s1", "pay")]
    await office.run_jobs()
    assert await office.decision("stuck") == "pay"


async def test_writes_side_by_side_neither_deadlock_nor_pay_or_deal_twice(
    on_postgresql, monkeypatch
):
    office, failures, working = on_postgresql, [], True
    monkeypatch.setattr(log, "error", lambda event, **more: failures.append((event, more)))
    await office.new_project(PROMPTS[:6], prompts_per_task=3, sets_per_prompt=10, breaker=False)

    async def work(worker, submission):
        admission = await office.admit(worker, submission)
        if admission.session.deals:
            sent = await office.send(
                admission, lambda prompt: [f"{worker} would like {prompt[13:]}", "Tea now"]
            )
            await office.name(submission, worker, sent.receipt)

    async def repeat(n):
        await import_rows(
            office, TURKLE, turkle_row(f"again{n}", "rex", "Buy tea", ["Get tea", "Tea now"])
        )

    async def jobs():
        while working:
            await office.run_jobs()
            await recount_changed(office.backend)

    running = asyncio.gather(jobs(), jobs())
    people = [work(f"w{n}", f"s{n}") for n in range(30)] + [repeat(n) for n in range(6)]
    await asyncio.gather(*people, *(office.admit(f"w{n}", f"s{n}") for n in range(30)))
    working = False
    await running
    await office.run_jobs()

    paid = [one.data for one in await office.rows(Delivery) if one.data.get("decision") == "pay"]
    assert failures == []
    assert Counter(one["worker"] for one in paid)["rex"] == 1
    assert len({one["submission"] for one in paid}) == len(paid)
    prompts = await office.rows(ProjectPrompt, project_id=office.project.id)
    assert max(one.taken for one in prompts) <= 10
