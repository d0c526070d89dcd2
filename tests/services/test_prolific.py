from datetime import timedelta

import pytest

from paragate.errors import ConflictError
from paragate.jobs.deliver import send_next_to_prolific
from paragate.platforms.prolific import Prolific
from paragate.services.intake.admit import Claim
from paragate.services.payments.reconcile import confirms_claim, lease_study, reconcile
from paragate.settings import Settings
from paragate.store.tables import Alert, Delivery
from tests.support.fake_prolific import TOKEN, FakeProlific
from tests.support.office import dropping, honest


@pytest.fixture
def fake():
    with FakeProlific() as running:
        yield running


@pytest.fixture
def settings(database_url, fake):
    return Settings(database=database_url, prolific_url=f"{fake.url}/api/v1/", prolific_token=TOKEN)


class Study:
    def __init__(self, office, prolific, fake):
        self.office, self.prolific, self.fake = office, prolific, fake

    async def finish(self, worker, submission, write, status="AWAITING REVIEW", sets=1):
        self.fake.add(submission, worker, status)
        await self.office.work(worker, submission, write, sets=sets)
        await self.office.run_jobs()

    async def deliver(self, **passed):
        self.office.now += timedelta(**passed)
        while await send_next_to_prolific(self.office.backend, self.prolific):
            pass

    async def reconcile(self):
        self.office.now += timedelta(minutes=6)
        while project := await lease_study(self.office.backend):
            await reconcile(self.office.backend, self.prolific, project)

    async def confirms(self, worker, submission):
        claim = Claim(project="key", worker=worker, submission=submission)
        return await confirms_claim(self.prolific, self.office.project, claim)


@pytest.fixture
async def study(office, http, fake, settings):
    await office.change(prolific_study="study1", at_deadline="return")
    return Study(office, Prolific(http, settings), fake)


async def test_a_launch_is_verified_only_for_its_own_study_and_participant(study, fake):
    fake.add("s1", "ann", "ACTIVE")
    fake.add("s2", "ann", "ACTIVE", study="another")
    assert await study.confirms("ann", "s1")
    for worker, submission in (("cal", "s1"), ("ann", "s2"), ("ann", "madeup"), ("ann", "x/../s1")):
        assert not await study.confirms(worker, submission)


async def test_work_finished_while_prolific_was_away_is_verified_later(study, office, fake):
    fake.add("s1", "ann")
    fake.is_down = True
    assert not await study.confirms("ann", "s1")
    await office.send(await office.claim("ann", "s1"), honest)
    await office.send(await office.claim("cal", "s1"), dropping)
    await study.reconcile()
    assert await office.alerts() == ["study_unreadable"]
    fake.is_down = False
    await study.reconcile()
    await office.run_jobs()
    await study.deliver()
    assert (fake.payments, await office.alerts()) == (["s1"], [])


async def test_decided_and_confirmed_are_separate_facts(study, office, fake):
    await study.finish("ann", "s1", honest)
    fake.faults = [500]
    await study.deliver()
    submission = await office.submission("s1")
    assert (submission.decision, submission.confirmed_at) == ("pay", None)
    await study.deliver(minutes=1)
    assert (await office.submission("s1")).confirmed_at


async def test_a_lost_answer_does_not_pay_twice(study, office, fake):
    await study.finish("ann", "s1", honest)
    fake.loses_next_answer = True
    await study.deliver()
    await study.deliver(minutes=1)
    assert (fake.payments, await office.alerts()) == (["s1"], [])
    assert (await office.submission("s1")).confirmed_at


async def test_an_approval_that_fails_at_first_works_minutes_later(study, fake):
    await study.finish("ann", "s1", honest, status="ACTIVE")
    await study.deliver()
    fake.add("s1", "ann")
    fake.faults = [400]
    await study.deliver(minutes=1)
    assert fake.payments == []
    await study.deliver(minutes=1)
    assert fake.payments == ["s1"]


async def test_a_timed_out_submission_is_surfaced_and_stalls_no_other(study, office, fake):
    await study.finish("ann", "s1", honest, status="TIMED-OUT")
    await study.finish("bob", "s2", honest)
    await study.deliver()
    await study.reconcile()
    assert fake.payments == ["s2"]
    assert await office.alerts() == ["prolific_failed", "closed_there"]
    assert (await office.submission("s1")).confirmed_at is None


async def test_a_study_that_is_not_ours_stalls_no_other(study, office, fake):
    ours = office.project
    await office.new_project(prolific_study="foreign", at_deadline="pay")
    await office.work("bob", "f1", honest)
    office.project, foreign = ours, office.project
    await office.send(await office.claim("ann", "s1"), honest)
    fake.add("s1", "ann")
    await study.reconcile()
    await office.run_jobs()
    await study.deliver()
    assert fake.payments == ["s1"]
    assert {alert.project_id for alert in await office.rows(Alert)} == {foreign.id}


async def test_every_page_of_a_thousand_submissions_is_handled(study, office, fake):
    for n in range(1000):
        fake.add(f"s{n}", f"w{n}", "AWAITING REVIEW" if n % 100 == 99 else "RETURNED")
    await study.reconcile()
    await study.reconcile()
    assert await office.alerts() == ["never_received"] * 10
    assert await office.decision("s999") == "pending"


async def test_work_that_never_arrived_can_be_paid_by_a_reviewer(study, office, fake):
    fake.add("s1", "ann")
    await study.reconcile()
    await office.review("s1", "pay")
    await study.deliver()
    assert (fake.payments, await office.alerts()) == (["s1"], [])


async def test_a_rejection_carries_its_reasons_and_the_appeal_link(study, office, fake):
    await study.finish("cal", "s1", dropping, sets=3)
    await study.deliver()
    assert fake.status("s1") == "AWAITING REVIEW"
    await office.review("s1", "reject")
    await study.deliver()
    assert fake.status("s1") == "REJECTED"
    assert "Please" in fake.messages["s1"]
    assert "/status/" in fake.messages["s1"]


async def test_a_refused_rejection_is_surfaced(study, office, fake):
    fake.refuses_rejections = True
    await study.finish("cal", "s1", dropping, sets=3)
    await office.review("s1", "reject")
    await study.deliver()
    assert await office.alerts() == ["prolific_failed"]


async def test_before_the_deadline_the_worker_is_asked_to_return_held_work(study, office, fake):
    await study.finish("cal", "s1", dropping, sets=3)
    await office.run_jobs(days=18)
    assert await office.alerts() == ["deadline"]
    await office.run_jobs(days=2)
    await study.deliver()
    assert "/status/" in fake.messages["s1"]
    assert fake.payments == []


async def test_what_prolific_has_settled_is_final_and_delivers_nothing(study, office, fake):
    await study.finish("cal", "s1", dropping, sets=3)
    fake.add("s1", "cal", "APPROVED")
    await study.reconcile()
    assert (await office.decision("s1"), await office.alerts()) == ("pay", ["settled_there"])
    assert await office.announced() == [("s1", "hold")]
    assert await office.rows(Delivery, channel="prolific") == []


async def test_an_approval_that_prolific_does_not_show_is_surfaced(study, office, fake):
    await study.finish("ann", "s1", honest)
    await study.finish("bob", "s2", honest)
    await study.deliver()
    fake.add("s1", "ann", "AWAITING REVIEW")
    del fake.submissions["s2"]
    await study.reconcile()
    assert sorted(await office.alerts()) == ["differs_there", "not_listed"]


async def test_a_study_that_approves_by_itself_is_reported(study, office, fake):
    fake.studies["study1"] = [{"action": "AUTOMATICALLY_APPROVE"}]
    await study.reconcile()
    assert await office.alerts() == ["auto_approval"]


@pytest.mark.usefixtures("study")
async def test_two_projects_cannot_gate_one_study(office):
    with pytest.raises(ConflictError, match="already gates"):
        await office.new_project(prolific_study="study1", at_deadline="pay")


async def test_a_decision_made_before_the_study_was_named_is_surfaced(study, office, fake):
    await office.change(prolific_study=None)
    await study.finish("ann", "s1", honest)
    await office.change(prolific_study="study1")
    await study.reconcile()
    await study.deliver()
    assert (fake.payments, await office.alerts()) == ([], ["differs_there"])


async def test_a_stranger_with_the_link_reserves_no_prompts(study, office):
    await office.change(sets_per_prompt=1, prompts_per_task=200)
    await office.claim("cal", "madeup")
    assert (await office.admit("ann", "s1")).session.deals
