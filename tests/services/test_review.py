import pytest

from paragate.errors import ConflictError, NotFoundError, WorkerBlockedError
from paragate.services.payments.lifecycle import upcoming_of
from paragate.services.privacy import erase_worker
from paragate.services.review.appeals import Resolution, file_appeal, read_case, resolve_appeal
from paragate.services.review.rulings import Seen, undo_review
from paragate.store.tables import AuditEntry, Delivery
from tests.support.office import dropping, honest


@pytest.fixture
async def held(office):
    await office.work("cal", "s1", dropping, sets=3)
    await office.run_jobs()
    assert await office.decision("s1") == "hold"


async def appeal(office, token, outcome):
    await file_appeal(office.backend, token, "I misread the instructions.")
    case = await read_case(office.backend, token)
    await resolve_appeal(office.backend, case.appeal.id, Resolution(outcome=outcome), "reviewer")


@pytest.mark.usefixtures("held")
async def test_a_mistaken_rejection_can_be_undone_within_the_grace_period(office):
    await office.change(grace_seconds=900)
    await office.review("s1", "reject")
    await office.run_jobs(minutes=14)
    assert await office.decision("s1") == "hold"
    await office.undo("s1")
    await office.run_jobs(days=1)
    assert await office.announced() == [("s1", "hold")]


@pytest.mark.usefixtures("held")
@pytest.mark.parametrize(("first", "second"), [("pay", "reject"), ("reject", "pay")])
async def test_pay_and_reject_are_final(office, first, second):
    await office.review("s1", first)
    await office.review("s1", first)
    with pytest.raises(ConflictError, match="final"):
        await office.review("s1", second)
    assert await office.announced() == [("s1", "hold"), ("s1", first)]


async def test_a_rejection_needs_a_finding_in_that_very_submission(office):
    await office.mark("ann", "block")
    sent = await office.send(await office.claim("ann", "s1"), honest)
    await office.name("s1", "ann", sent.receipt)
    await office.run_jobs()
    with pytest.raises(ConflictError, match="needs a finding"):
        await office.review("s1", "reject")


async def test_the_policy_does_not_overtake_a_reviewer(office):
    await office.change(settle_seconds=60, grace_seconds=900)
    await office.work("ann", "s1", honest)
    await office.review("s1", "hold")
    await office.run_jobs(minutes=5)
    await office.run_jobs(days=1)
    assert await office.announced() == [("s1", "hold")]


async def test_automatic_rejection_is_opt_in_and_waits_and_an_appeal_stops_it(office):
    await office.change(auto_reject=True, grace_seconds=900)
    await office.work("cal", "s1", dropping, sets=3)
    await office.work("dee", "s2", dropping, sets=3)
    await office.run_jobs()
    await file_appeal(office.backend, await office.status_token("s2"), "Please look again.")
    assert await office.decision("s1") == "hold"
    await office.run_jobs(minutes=16)
    assert [await office.decision(one) for one in ("s1", "s2")] == ["reject", "hold"]


async def test_an_upheld_appeal_pays_and_repairs_what_rested_on_it(office):
    await office.work("cal", "s1", dropping, sets=5)
    await office.work("cal", "s2", lambda _: ["Boxes maybe"])
    await office.run_jobs()
    assert await office.decision("s2") == "hold"
    before = await office.worker("cal")
    await appeal(office, await office.status_token("s1"), "upheld")
    await office.run_jobs()
    assert [await office.decision(one) for one in ("s1", "s2")] == ["pay", "pay"]
    assert (await office.worker("cal")).reputation > before.reputation + 0.2


@pytest.mark.usefixtures("held")
async def test_a_denied_appeal_changes_nothing_and_is_not_filed_twice(office):
    token = await office.status_token("s1")
    await appeal(office, token, "denied")
    assert await office.decision("s1") == "hold"
    with pytest.raises(ConflictError):
        await file_appeal(office.backend, token, "Once more")


@pytest.mark.usefixtures("held")
async def test_an_appeal_upheld_after_a_rejection_pays_once_under_a_new_id(office):
    await office.review("s1", "reject")
    await office.change(grace_seconds=900)
    before, token = await office.worker("cal"), await office.status_token("s1")
    await appeal(office, token, "upheld")
    assert (await read_case(office.backend, token)).outcome == "upheld"
    await office.run_jobs(minutes=16)
    await office.review("s1", "pay")

    assert (await read_case(office.backend, token)).outcome == "pay"
    assert await office.announced() == [("s1", "hold"), ("s1", "reject"), ("s1", "pay")]
    events = await office.rows(Delivery, type="submission.decided")
    assert [one.state for one in events] == ["superseded", "superseded", "pending"]
    assert (await office.worker("cal")).reputation > before.reputation


@pytest.mark.usefixtures("held")
async def test_undoing_an_upheld_appeal_leaves_the_rejection_and_opens_the_appeal(office):
    await office.review("s1", "reject")
    await office.change(grace_seconds=900)
    await appeal(office, token := await office.status_token("s1"), "upheld")
    await office.undo("s1")
    await office.run_jobs(days=1)
    case = await read_case(office.backend, token)
    assert (case.outcome, case.appeal.outcome) == ("reject", "open")


@pytest.mark.usefixtures("held")
async def test_an_action_on_a_state_that_has_changed_is_refused(office):
    await office.change(grace_seconds=900)
    seen = (await office.submission("s1")).revision
    await office.review("s1", "reject", by="rita", revision=seen)
    after_rita = (await office.submission("s1")).revision
    with pytest.raises(ConflictError, match="changed since you looked: rita has decided to reject"):
        await office.review("s1", "pay", by="sam", revision=seen)
    with pytest.raises(ConflictError, match="Undo that first"):
        await office.review("s1", "pay", by="sam")
    with pytest.raises(ConflictError, match="Undo that first"):
        await office.request_return("s1")

    await office.undo("s1")
    await office.review("s1", "pay", by="sam")
    row = await office.submission("s1")
    with pytest.raises(ConflictError, match="sam has decided to pay"):
        await undo_review(office.backend, row.id, Seen(revision=after_rita), "rita")


async def test_holds_that_an_appeal_releases_can_be_undone_too(office):
    await office.change(grace_seconds=900)
    await office.work("cal", "s1", dropping, sets=5)
    await office.work("cal", "s2", lambda _: ["Boxes maybe"])
    await office.work("cal", "s3", lambda _: ["Boxes perhaps"])
    await office.run_jobs()
    await appeal(office, await office.status_token("s1"), "upheld")
    await office.run_jobs(minutes=16)
    assert upcoming_of(await office.submission("s2")).decision == "pay"
    await office.undo("s2")
    await office.run_jobs(days=1)
    await office.run_jobs(days=1)
    assert [await office.decision(one) for one in ("s1", "s2", "s3")] == ["pay", "hold", "pay"]


async def test_a_refusal_has_reasons_and_an_appeal(office):
    await office.mark("cal", "block")
    with pytest.raises(WorkerBlockedError) as refusal:
        await office.admit("cal", "s1")
    token = refusal.value.details["status_path"].removeprefix("/status/")
    assert "blocked" in (await read_case(office.backend, token)).reasons[0]
    await appeal(office, token, "upheld")
    assert (await read_case(office.backend, token)).outcome == "admitted"
    assert (await office.admit("cal", "s1")).token


@pytest.mark.usefixtures("held")
async def test_a_rejection_can_be_appealed_although_the_hold_was_and_that_stops_erasure(office):
    token = await office.status_token("s1")
    await appeal(office, token, "denied")
    await office.run_jobs(minutes=1)
    await office.review("s1", "reject")
    await office.run_jobs(minutes=16)
    await file_appeal(office.backend, token, "This is worse than a hold.")
    case = await read_case(office.backend, token)
    assert (case.outcome, case.appeal.outcome) == ("reject", "open")
    with pytest.raises(ConflictError, match="appealed"):
        await erase_worker(office.backend, "cal", even_unpaid=False, actor="admin")


async def test_a_session_token_does_not_open_a_status_page(office):
    with pytest.raises(NotFoundError):
        await read_case(office.backend, (await office.admit("ann", "s1")).token)


@pytest.mark.usefixtures("held")
async def test_trusting_a_worker_releases_their_holds_and_is_audited(office):
    await office.mark("cal", "trust")
    await office.run_jobs()
    assert await office.decision("s1") == "pay"
    assert [entry.actor for entry in await office.rows(AuditEntry, action="trust")] == ["reviewer"]


@pytest.mark.usefixtures("held")
async def test_clearing_a_worker_forgives_the_evidence_so_far(office):
    await office.admit("new", "s2")
    await office.mark("cal", "clear")
    assert (await office.worker("cal")).reputation == (await office.worker("new")).reputation


@pytest.mark.usefixtures("held")
@pytest.mark.parametrize("choice", ["pay", "return"])
async def test_a_hold_near_the_deadline_warns_first_and_then_goes_as_chosen(office, choice):
    await office.change(deadline_days=21, at_deadline=choice)
    await office.run_jobs(days=16 if choice == "pay" else 11)
    assert await office.alerts() == []
    await office.run_jobs(days=2)
    assert await office.alerts() == ["deadline"]
    assert await office.announced("submission.deadline_near") == [("s1", "hold")]
    await office.run_jobs(days=2)
    assert await office.decision("s1") == ("pay" if choice == "pay" else "hold")
    assert len(await office.announced("submission.return_requested")) == (choice == "return")


async def test_a_deadline_needs_a_choice(office):
    with pytest.raises(ValueError, match="at_deadline"):
        await office.change(deadline_days=21)


async def test_sending_work_late_does_not_restart_the_platforms_deadline(office):
    await office.change(deadline_days=21, at_deadline="return", prompts_per_task=3)
    admission = await office.admit("cal", "s1")
    await office.name("s1", "cal", None)
    await office.run_jobs(days=13)
    await office.send(admission, dropping)
    await office.run_jobs(days=2)
    assert await office.alerts() == ["deadline"]
    assert await office.announced("submission.return_requested") == [("s1", "hold")]


async def test_asking_for_a_return_holds_the_work_and_leaves_the_deadline_watched(office):
    await office.change(deadline_days=21, at_deadline="pay")
    await office.work("ann", "s1", honest)
    await office.request_return("s1")
    await office.run_jobs(days=18)
    assert await office.decision("s1") == "hold"
    assert await office.alerts() == ["deadline", "return_ignored"]
    assert {row.state for row in await office.rows(Delivery)} == {"pending"}
    await office.run_jobs(days=2)
    assert await office.decision("s1") == "pay"


async def test_unverified_work_near_the_deadline_raises_an_alert(office):
    await office.change(deadline_days=7, at_deadline="pay")
    sent = await office.send(await office.claim("ann", "s1"), honest)
    await office.run_jobs(days=4)
    assert await office.alerts() == ["unverified_deadline"]
    await office.name("s1", "ann", sent.receipt)
    await office.run_jobs()
    assert await office.alerts() == []


@pytest.mark.usefixtures("held")
async def test_nothing_is_taken_from_a_worker_whose_appeal_is_unread(office):
    await office.change(deadline_days=21, at_deadline="return", grace_seconds=900)
    await office.review("s1", "reject")
    await file_appeal(office.backend, await office.status_token("s1"), "Please look again.")
    await office.run_jobs(days=20)
    assert await office.decision("s1") == "hold"
    assert await office.announced("submission.return_requested") == []
