import asyncio

import pytest

from paragate.errors import ConflictError
from paragate.services.core.links import submission_status_path
from paragate.services.payments import gate
from paragate.services.payments.gate import NamedSubmission, verify_and_gate
from paragate.services.review.appeals import read_case
from paragate.store.tables import Submission
from tests.support.internals import CrashError, crash_before_commit
from tests.support.office import PROMPTS, dropping, honest

RECEIPT = "made-by-the-widget-0123456789"


async def test_a_claim_is_assessed_but_waits_for_its_receipt(office):
    sent = await office.send(await office.claim("ann", "s1"), honest)
    await office.run_jobs(days=1)
    assert await office.decision("s1") == "pending"
    assert (await office.rows(Submission))[0].would_have == "pay"
    assert await office.announced() == []
    assert (await office.name("s1", "ann", sent.receipt)).verified
    await office.run_jobs()
    assert await office.announced() == [("s1", "pay")]


async def test_nobody_can_harm_a_worker_by_putting_their_id_in_a_url(office):
    await office.new_project(PROMPTS[:6], prompts_per_task=2)
    await office.send(await office.admit("ann", "earlier"), honest)
    await office.run_jobs()
    before = await office.worker("ann")
    for _ in range(5):
        forged = await office.send(await office.claim("ann", "next"), dropping)
    await office.run_jobs()

    after = await office.worker("ann")
    assert (after.sets, after.reasons) == (before.sets, before.reasons)
    assert after.reputation == pytest.approx(before.reputation)
    token = submission_status_path(office.backend.signer, forged).removeprefix("/status/")
    case = await read_case(office.backend, token)
    assert (case.outcome, case.worker_id, case.can_appeal) == ("pending", None, False)
    for own in (await office.claim("ann", "next"), await office.admit("ann", "another")):
        assert len(own.session.deals) == 2
    sent = await office.send(await office.claim("ann", "next"), honest)
    await office.name("next", "ann", sent.receipt)
    await office.run_jobs()
    assert await office.announced() == [("earlier", "pay"), ("next", "pay")]


async def test_a_claim_does_not_reveal_that_a_worker_is_blocked(office):
    await office.mark("cal", "block")
    sent = await office.send(await office.claim("cal", "s1"), honest)
    await office.name("s1", "cal", sent.receipt)
    await office.run_jobs()
    assert await office.decision("s1") == "hold"


async def test_one_receipt_pays_one_submission(office):
    sent = await office.send(await office.claim("ann", "s1"), honest)
    await office.name("s1", "ann", sent.receipt)
    await office.run_jobs()
    for submission, worker in (("s2", "ann"), ("s2", "cal"), ("s1", "cal")):
        answer = await office.name(submission, worker, sent.receipt)
        assert (answer.decision, answer.verified) == ("pending", False)
    await office.run_jobs()
    assert await office.announced() == [("s1", "pay")]


async def test_a_copied_receipt_does_not_take_anothers_work(office):
    sent = await office.send(await office.claim("ann", "s1"), honest)
    assert not (await office.name("s2", "cal", sent.receipt)).verified
    assert (await office.name("s1", "ann", sent.receipt)).verified


async def test_work_delayed_by_an_outage_finds_its_place_by_receipt(office):
    assert (await office.name("s1", "ann", RECEIPT)).decision == "pending"
    assert await office.alerts() == ["never_received"]
    await office.run_jobs(days=1)
    assert (await office.worker("ann")).sets == 0
    await office.send(await office.claim("ann", "s1", receipt=RECEIPT), honest)
    await office.run_jobs()
    assert await office.announced() == [("s1", "pay")]
    assert await office.alerts() == []


async def test_a_named_session_that_sent_no_work_goes_to_review(office):
    await office.admit("ann", "s1")
    assert (await office.name("s1", "ann", None)).decision == "pending"
    assert await office.alerts() == ["never_received"]


async def test_a_mistyped_receipt_can_be_put_right(office):
    sent = await office.send(await office.claim("ann", "s1"), honest)
    await office.name("s1", "ann", "typo")
    await office.name("s1", "ann", sent.receipt)
    await office.run_jobs()
    assert await office.announced() == [("s1", "pay")]
    assert await office.alerts() == []


async def test_an_abandoned_id_goes_to_the_next_worker_and_pays_only_them(office):
    abandoned = await office.admit("ann", "s1")
    await office.send(await office.admit("bob", "s1"), honest)
    await office.send(abandoned, dropping)
    await office.run_jobs()
    assert (await office.submission("s1")).claimed_worker == "bob"
    assert await office.announced() == [("s1", "pay")]
    assert all(row.submitted_at for row in await office.rows(Submission))
    with pytest.raises(ConflictError, match="another worker"):
        await office.admit("cal", "s1")


async def test_an_old_link_does_not_take_an_id_back(office):
    await office.change(trust_url_ids=True)
    await office.claim("ann", "s1")
    current = await office.claim("bob", "s1")
    stale = await office.claim("ann", "s1")
    await office.send(current, honest)
    sent = await office.send(stale, honest)
    await office.run_jobs()
    assert (await office.submission("s1")).claimed_worker == "bob"
    assert await office.alerts() == ["displaced"]
    await office.name("s1-ann", "ann", sent.receipt)
    await office.run_jobs()
    assert await office.announced() == [("s1", "pay"), ("s1-ann", "pay")]
    assert await office.alerts() == []


async def test_a_mistyped_worker_does_not_strand_honest_work(office):
    admission = await office.admit("ann", "s1")
    assert not (await office.name("s1", "Ann", None)).verified
    await office.run_jobs(hours=3)
    await office.name("s1", "Ann", None)
    await office.send(admission, honest)
    await office.name("s1", "ann", None)
    await office.run_jobs()
    assert await office.announced() == [("s1", "pay")]


async def claims(office, count):
    named = []
    for n in range(count):
        sent = await office.send(await office.claim(f"w{n}", f"s{n}"), honest)
        named.append(NamedSubmission(submission=f"s{n}", worker=f"w{n}", receipt=sent.receipt))
    return named


async def test_overlapping_gate_calls_put_no_decision_off(office, monkeypatch):
    monkeypatch.setattr(gate, "_ROWS_A_TURN", 2)
    named = await claims(office, 7)
    calls = (
        verify_and_gate(office.backend, office.project.id, rows)
        for rows in (named, named[::-1], named)
    )
    for answers in await asyncio.gather(*calls):
        assert all(answer.verified for answer in answers)
    await office.run_jobs()
    assert sorted(await office.announced()) == [(one.submission, "pay") for one in named]


async def test_a_gate_calls_rows_wait_for_its_last_or_a_minute_if_it_dies(office, monkeypatch):
    monkeypatch.setattr(gate, "_ROWS_A_TURN", 2)
    named = await claims(office, 3)
    with crash_before_commit(office.backend, 2), pytest.raises(CrashError):
        await verify_and_gate(office.backend, office.project.id, named)
    await office.run_jobs(seconds=59)
    assert await office.announced() == []
    await office.run_jobs(seconds=2)
    assert await office.announced() == [("s0", "pay"), ("s1", "pay")]
