from datetime import timedelta

import pytest

from paragate.errors import ConflictError
from paragate.services.insight.review_queue import queue_sizes
from paragate.services.intake.admit import Claim, admit_claim, platform_confirms
from paragate.services.payments.reconcile import reconcile_next
from paragate.services.review.appeals import Resolution, file_appeal, resolve_appeal
from paragate.store.tables import Alert, Appeal, Delivery
from tests.support.fake_prolific import FakeProlific
from tests.support.internals import send_due_to_prolific, settings_with_prolific
from tests.support.office import PROMPTS, dropping, honest
from tests.support.transfer import exported


@pytest.fixture
def fake():
    with FakeProlific() as running:
        yield running


@pytest.fixture
def settings(database_url, fake):
    return settings_with_prolific(fake, database=database_url)


class Study:
    def __init__(self, office, http, fake):
        self.office, self.http, self.fake = office, http, fake

    async def finish(self, worker, submission, write, status="AWAITING REVIEW", sets=1):
        self.fake.add(submission, worker, status)
        await self.office.work(worker, submission, write, sets=sets)
        await self.office.run_jobs()

    async def deliver(self, **passed):
        self.office.now += timedelta(**passed)
        await send_due_to_prolific(self.office.backend, self.http)

    async def reconcile(self):
        self.office.now += timedelta(minutes=6)
        while await reconcile_next(self.office.backend, self.http):
            pass

    async def confirms(self, worker, submission):
        claim = Claim(project="key", worker=worker, submission=submission)
        return await platform_confirms(self.http, self.office.project, claim)


@pytest.fixture
async def study(office, http, fake):
    await office.change(prolific_study="study1", at_deadline="return")
    return Study(office, http, fake)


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


@pytest.mark.parametrize("status", ["TIMED-OUT", "RETURNED"])
async def test_closed_work_is_approved_only_by_a_persons_choice(study, office, fake, status):
    await study.finish("ann", "s1", honest, status=status)
    await study.finish("bob", "s2", honest)
    await study.deliver()
    assert (fake.actions("s1"), fake.payments) == ([], ["s2"])
    assert await office.alerts() == ["closed_there"]
    await office.review("s1", "pay")
    await study.deliver()
    await study.reconcile()
    assert (fake.extra_places, await office.alerts()) == (["s1"], [])
    assert len({row.worker for row in await exported(office)}) == 1 + (status != "RETURNED")


async def test_work_that_prolific_opens_again_is_decided_as_usual(study, office, fake):
    fake.add("s1", "ann", "TIMED-OUT")
    await study.reconcile()
    await office.work("ann", "s1", honest)
    await office.run_jobs()
    assert await office.decision("s1") == "hold"
    fake.add("s1", "ann")
    await study.reconcile()
    await office.run_jobs()
    await study.deliver()
    assert (fake.payments, await office.alerts()) == (["s1"], [])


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
    (alert,) = await office.rows(Alert)
    assert alert.kind == "prolific_failed"
    assert "reached its rejection limit; error code 140400" in alert.message


async def test_gibberish_is_rejected_as_low_effort(study, office, fake):
    await study.finish("cal", "s1", lambda _: ["asdfghjkl sdfghjk", "qwertyuiop zxcvbnm"])
    await study.finish("dee", "s2", dropping, sets=3)
    for submission in ("s1", "s2"):
        await office.review(submission, "reject")
    await study.deliver()
    assert fake.rejection_categories == {"s1": "LOW_EFFORT", "s2": "FAILED_INSTRUCTIONS"}


@pytest.mark.parametrize("refuses", [False, True])
async def test_an_upheld_appeal_undoes_the_rejection_or_alerts(study, office, fake, refuses):
    fake.refuses_unreject = refuses
    await study.finish("cal", "s1", dropping, sets=3)
    await office.review("s1", "reject")
    await study.deliver()
    await study.reconcile()
    await file_appeal(office.backend, await office.status_token("s1"), "Please look again.")
    (appeal,) = await office.rows(Appeal)
    await resolve_appeal(office.backend, appeal.id, Resolution(outcome="upheld"), "reviewer")
    await study.reconcile()
    await study.deliver()
    assert fake.actions("s1") == ["REJECT", "UNREJECT", *([] if refuses else ["APPROVE"])]
    assert ["pay it by hand" in one.message for one in await office.rows(Alert)] == [True] * refuses


async def test_the_first_news_of_our_own_rejection_does_not_undo_an_upheld_appeal(
    study, office, fake
):
    await office.change(grace_seconds=900)
    await study.finish("cal", "s1", dropping, sets=3)
    await office.review("s1", "reject")
    await office.run_jobs(minutes=20)
    await study.deliver()
    await file_appeal(office.backend, await office.status_token("s1"), "Please look again.")
    (appeal,) = await office.rows(Appeal)
    await resolve_appeal(office.backend, appeal.id, Resolution(outcome="upheld"), "reviewer")
    await study.reconcile()
    await office.run_jobs(minutes=20)
    await study.deliver()
    assert fake.actions("s1") == ["REJECT", "UNREJECT", "APPROVE"]


async def test_a_return_is_asked_for_in_time_and_comes_back_if_ignored(study, office, fake):
    async def holds():
        async with office.backend.read() as tx:
            return (await queue_sizes(tx, office.project, "reviewer", ("holds",)))["holds"]

    await study.finish("cal", "s1", dropping, sets=3)
    await office.run_jobs(days=13)
    assert (await office.alerts(), await holds()) == (["deadline"], 1)
    await office.run_jobs(days=1)
    await study.deliver()
    assert "/status/" in fake.messages["s1"]
    await office.run_jobs(days=4, hours=23)
    assert await holds() == 0
    await office.run_jobs(hours=1)
    await study.deliver()
    assert (await office.alerts(), await holds()) == (["deadline", "return_ignored"], 1)
    assert (len(fake.return_requests), fake.payments) == (1, [])


@pytest.mark.parametrize("listed", [True, False])
async def test_a_child_studys_work_is_ours(study, office, fake, listed):
    fake.add_child_study("quota1")
    fake.parent_lists_children = listed
    fake.add("s1", "ann", study="quota1")
    assert await study.confirms("ann", "s1")
    await office.send(await office.claim("ann", "s1"), honest)
    await study.reconcile()
    await office.run_jobs()
    await study.deliver()
    await study.reconcile()
    assert (fake.payments, await office.alerts()) == (["s1"], [])


async def test_one_429_pauses_every_projects_deliveries(study, office, fake):
    await study.finish("ann", "s1", honest)
    fake.throttle(retry_after=60)
    await study.deliver()
    fake.studies["study2"] = fake.studies["study1"]
    await office.new_project(prolific_study="study2", at_deadline="pay")
    await study.finish("bob", "s2", honest)
    await study.deliver(seconds=59)
    assert fake.posts == []
    await study.deliver(seconds=2)
    assert sorted(fake.payments) == ["s1", "s2"]


async def test_a_waiting_webhook_is_withdrawn_when_prolific_rejects(study, office, fake):
    await study.finish("ann", "s1", honest)
    fake.add("s1", "ann", "REJECTED")
    await study.reconcile()
    assert {one.state for one in await office.rows(Delivery)} == {"superseded"}
    assert await office.alerts() == ["differs_there"]


async def test_a_page_of_ones_own_does_not_earn_the_completion_code_cheaply(study, office):
    await office.change(prompts_per_task=3)
    claim = Claim(project="key", worker="cal", submission="s1", prompts=[{"text": PROMPTS[0]}])
    await office.send(
        await admit_claim(office.backend, office.project, claim, confirmed=True), honest
    )
    await office.run_jobs()
    assert (await office.decision("s1"), await office.alerts()) == ("hold", ["short_task"])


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
