import pytest

from paragate.errors import ConflictError, ForbiddenError, UnauthorizedError, WorkerBlockedError
from paragate.services.assessment.leases import LEASE
from paragate.services.assessment.results import store_assessments, store_failure
from paragate.services.core.alerts import dismiss_alert
from paragate.services.core.fields import NewPrompt
from paragate.services.payments.settle import settle_due
from paragate.services.projects.projects import reset_breaker
from paragate.services.projects.prompts import add_prompts
from paragate.services.reputation.standing import rerate_fading
from paragate.store.tables import Alert, Delivery, ProjectPrompt, StoredSet
from tests.support.office import dropping, honest, unclear


async def test_honest_work_is_paid_when_its_window_ends(office):
    await office.change(settle_seconds=3600)
    await office.work("ann", "s1", honest)
    await office.run_jobs(minutes=59)
    assert await office.decision("s1") == "pending"
    assert await office.announced() == []
    await office.run_jobs(minutes=2)
    assert await office.announced() == [("s1", "pay")]


async def test_later_cheating_within_the_window_holds_the_first_submission(office):
    await office.change(settle_seconds=3600)
    for n in range(4):
        await office.work("cal", f"s{n}", dropping)
    await office.run_jobs(hours=2)
    first = await office.gate("s0")
    assert first.decision == "hold"
    assert "Please" in " ".join(first.reasons)
    assert (await office.worker("cal")).reputation < 0.5


async def test_nothing_is_decided_while_the_models_are_away(office):
    await office.work("ann", "s1", honest)
    await office.assess_all()
    await office.work("ann", "s2", honest)
    await settle_due(office.backend)
    assert [await office.decision(one) for one in ("s1", "s2")] == ["pay", "pending"]
    assert await office.announced() == [("s1", "pay")]


async def test_a_decision_waits_for_the_evidence_of_its_window(office):
    await office.change(settle_seconds=60)
    await office.work("cal", "s1", honest)
    await office.assess_all()
    await office.work("cal", "s2", dropping)
    office.now += LEASE * 2
    assert not await settle_due(office.backend)


async def test_a_repeat_gets_the_same_receipt_and_other_text_is_refused(office):
    admission = await office.admit("ann", "s1")
    first = await office.send(admission, lambda _: ["Tea, please"])
    again = await office.send(admission, lambda _: ["Tea, please"])
    assert again.receipt == first.receipt
    with pytest.raises(ConflictError):
        await office.send(admission, lambda _: ["Coffee, please"])
    assert [stored.texts for stored in await office.rows(StoredSet)] == [["Tea, please"]]


async def test_any_text_is_stored_as_it_came(office):
    texts = ["🫖 \0 <b>thé</b>", "", "x" * 5000]
    await office.send(await office.admit("ann", "s1"), lambda _: texts)
    assert (await office.rows(StoredSet))[0].texts == texts


async def test_a_submission_that_lacks_dealt_sets_is_held(office):
    admission = await office.admit("ann", "s1", prompt_ids=office.prompt_ids[:3])
    sets = [
        {"prompt_id": office.prompt_ids[0], "texts": honest("")},
        {"prompt_id": office.prompt_ids[1], "texts": ["", " "]},
    ]
    await office.send_sets(admission, sets)
    await office.run_jobs()
    gate = await office.gate("s1")
    assert gate.decision == "hold"
    assert "2 prompts" in " ".join(gate.reasons)
    assert await office.alerts() == ["sets_missing"]


async def test_late_work_is_taken_and_marked_until_the_token_is_long_expired(office):
    late, too_late = await office.admit("ann", "s1"), await office.admit("ann", "s2")
    await office.run_jobs(days=8)
    assert (await office.send(late, honest)).late
    await office.run_jobs(days=30)
    assert await office.decision("s1") == "pay"
    with pytest.raises(UnauthorizedError, match="expired"):
        await office.send(too_late, honest)


async def test_a_preview_cannot_submit(office):
    with pytest.raises(ForbiddenError, match="preview"):
        await office.send(await office.claim(None, None, preview=True), honest)


async def test_a_prompt_from_the_page_counts_only_once_it_is_confirmed(office):
    await office.change(trust_url_ids=True)
    made_up = NewPrompt(text="Order some tea")
    await office.send(await office.claim("ann", "s1", prompts=[made_up]), honest)
    await office.run_jobs()
    assert "confirm" in (await office.gate("s1")).reasons[0]
    assert await office.alerts() == ["unconfirmed_prompts"]
    before = (await office.worker("ann")).reputation
    await add_prompts(office.backend, office.project.id, [made_up])
    await office.run_jobs()
    assert await office.decision("s1") == "pay"
    assert (await office.worker("ann")).reputation > before
    assert await office.alerts() == []


async def test_a_dead_jobs_lease_ends_within_a_minute_and_its_late_answer_is_ignored(office):
    await office.work("ann", "s1", honest)
    abandoned = await office.lease()
    assert await office.lease() is None
    await office.run_jobs(seconds=60)
    assert await office.decision("s1") == "pay"
    await store_assessments(office.backend, abandoned, [None])
    assert (await office.worker("ann")).sets == 1


async def test_a_set_that_crashes_the_models_stalls_no_other(office):
    await office.send(await office.admit("ann", "bad"), lambda _: ["crash"])
    await office.work("ann", "s1", honest)
    await office.work("bob", "s2", honest)
    while batch := await office.lease():
        if any(row.texts == ["crash"] for row in batch.sets):
            await store_failure(office.backend, batch)
        else:
            await office.assess(batch)
    await office.run_jobs()
    assert await office.announced() == [("s1", "pay"), ("s2", "pay")]
    assert await office.alerts() == ["not_assessed"]


async def test_a_persistent_cheater_is_refused_until_the_evidence_fades(office):
    await office.work("cal", "s1", dropping, sets=8)
    await office.run_jobs()
    with pytest.raises(WorkerBlockedError):
        await office.admit("cal", "s2")
    await office.run_jobs(days=60)
    await rerate_fading(office.backend)
    changes = await office.rows(Delivery, type="worker.standing_changed")
    assert changes[0].data["standing"] == changes[1].data["previous"] == "blocked"
    assert (await office.admit("cal", "s2")).token


async def test_shadow_mode_pays_everyone_and_shows_what_it_would_have_held(office):
    await office.change(shadow=True)
    await office.work("cal", "s1", dropping, sets=8)
    await office.run_jobs()
    submission = await office.submission("s1")
    assert (submission.decision, submission.would_have) == ("pay", "hold")
    assert (await office.admit("cal", "s2")).token


async def test_the_breaker_pauses_holds_until_it_is_reset(office):
    for n in range(50):
        await office.work(f"good{n}", f"g{n}", honest)
    await office.run_jobs()
    for n in range(25):
        await office.work(f"bad{n}", f"b{n}", dropping, sets=3)
    await office.work("ann", "fine", honest)
    await office.run_jobs()
    decisions = [await office.decision(one) for one in ("b0", "b24", "fine")]
    assert decisions == ["hold", "pending", "pay"]
    assert await office.alerts() == ["breaker"]
    assert len(await office.rows(Delivery, type="project.breaker_tripped")) == 1
    await reset_breaker(office.backend, office.project.id, "test")
    await office.run_jobs()
    assert await office.decision("b24") == "hold"
    assert await office.alerts() == []


async def test_a_prompt_that_good_workers_fail_is_blamed(office):
    hard, *easy = office.prompt_ids
    for n in range(11):
        await office.send(await office.admit(f"w{n}", f"e{n}", prompt_ids=easy[:3]), honest)
    await office.run_jobs()
    before = (await office.worker("w0")).reputation
    for n in range(11):
        await office.send(await office.admit(f"w{n}", f"h{n}", prompt_ids=[hard]), unclear)
        await office.run_jobs()
        if n == 0:
            assert (await office.worker("w0")).reputation < before - 0.01
    assert [prompt.id for prompt in await office.rows(ProjectPrompt, at_fault=True)] == [hard]
    assert {await office.decision(f"h{n}") for n in range(11)} == {"pay"}
    assert (await office.worker("w0")).reputation == pytest.approx(before, abs=0.01)


async def test_a_made_up_prompt_is_no_way_around_a_hold(office):
    admission = await office.admit("cal", "s1", prompt_ids=office.prompt_ids[:3])
    sets = [{"prompt_id": d.prompt_id, "texts": dropping(d.text)} for d in admission.session.deals]
    await office.send_sets(admission, [*sets, {"prompt": {"text": "Hello"}, "texts": ["Hi"]}])
    await office.run_jobs()
    assert await office.decision("s1") == "hold"


async def test_a_set_that_is_mostly_empty_fields_counts_as_missing(office):
    await office.send(await office.admit("cal", "s1"), lambda _: ["We need tea", "", ""])
    await office.run_jobs()
    assert await office.decision("s1") == "hold"


async def test_a_dismissed_alert_comes_back_for_another_unknown_prompt(office):
    for text in ("Order some tea", "Order some milk"):
        await office.send(await office.claim("ann", text, prompts=[{"text": text}]), honest)
        (alert,) = await office.rows(Alert, dismissed_at=None)
        await dismiss_alert(office.backend, alert.id, "reviewer")
