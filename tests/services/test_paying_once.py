"""The same work under other ids, and work that a platform has settled or closed."""

import pytest

from paragate.errors import ConflictError
from paragate.platforms.statuses import CLOSED
from paragate.services.payments.gate import final_decisions
from paragate.services.payments.outbox import redeliver
from paragate.services.privacy import erase_worker
from paragate.services.review.appeals import read_case
from paragate.store.tables import AuditEntry, Delivery
from tests.support.office import PROMPTS, dropping
from tests.support.transfer import TURKLE, exported, import_rows, turkle_row

TEA, TEXTS = PROMPTS[0], ["We need tea", "Restock the sencha"]
MASHED = ["asdfghjkl sdfghjk", "qwertyuiop zxcvbnm"]


async def send(office, submission, texts=TEXTS, *, route="key", worker="ann"):
    if route == "key":
        admission = await office.admit(worker, submission, prompt_ids=office.prompt_ids[:1])
    else:
        admission = await office.claim(worker, submission, prompts=[{"text": TEA}])
    sent = await office.send(admission, lambda _: texts)
    if route == "gate":
        await office.name(submission, worker, sent.receipt)


async def report(office, status, texts=TEXTS, submission="s1", **more):
    row = turkle_row(submission, "ann", TEA, texts, status=status)
    await import_rows(office, TURKLE, row, **more)


async def in_upload(office):
    return [one.external_id async for one in final_decisions(office.backend, office.project.id)]


@pytest.mark.parametrize("route", ["key", "link", "gate"])
async def test_one_set_under_six_ids_is_paid_once_and_earns_no_trust(office, route):
    await office.change(trust_url_ids=route == "link", deadline_days=4, at_deadline="pay")
    for n in range(6):
        await send(
            office, f"s{n}", ["RESTOCK the sencha!", "we need tea"] if n % 2 else TEXTS, route=route
        )
        if n > 2:
            await office.run_jobs()
    await send(office, "coincidence", worker="bob")
    await office.run_jobs(days=4)

    assert [await office.decision(f"s{n}") for n in range(6)] == ["pay", *["hold"] * 5]
    assert "paid only once" in " ".join((await office.gate("s5")).reasons)
    assert (await office.worker("ann")).standing == "new"
    assert await office.decision("coincidence") == "pay"


async def test_a_set_is_a_repeat_when_it_has_no_new_text(office):
    first, second, third = "Buy the tea", "Tea is needed", "Get more sencha"
    sets = [
        [first, second, third],
        [first, third, ""],
        [second, third],
        [first, second, "Brew up"],
    ]
    for n, texts in enumerate(sets):
        await send(office, f"s{n}", texts)
    await office.run_jobs()
    assert [await office.decision(f"s{n}") for n in range(4)] == ["pay", "hold", "hold", "pay"]


@pytest.mark.parametrize(("status", "redo"), [("Expired", "pay"), ("Rejected", "hold")])
async def test_work_that_timed_out_may_be_sent_again(office, status, redo):
    await send(office, "s1")
    await report(office, status)
    await send(office, "s2")
    await office.run_jobs()
    assert await office.decision("s2") == redo


async def test_a_whole_submission_takes_the_place_of_one_that_lacked_a_set(office):
    await office.change(deadline_days=4, at_deadline="pay")
    prompts = office.prompt_ids[:2]
    sets = [{"prompt_id": one, "texts": [f"{text} {one}" for text in TEXTS]} for one in prompts]
    for name, sent in (("part", sets[:1]), ("whole", sets)):
        await office.send_sets(await office.admit("ann", name, prompt_ids=prompts), sent)
    await office.run_jobs()
    await office.run_jobs(days=4)
    assert [await office.decision(one) for one in ("part", "whole")] == ["hold", "pay"]


async def test_a_reviewers_waiting_pay_keeps_the_policy_from_paying_a_copy(office):
    await office.change(settle_seconds=60, grace_seconds=900)
    for name in ("s1", "s2"):
        await send(office, name)
    await office.review("s2", "pay")
    await office.run_jobs(minutes=2)
    await office.run_jobs(minutes=20)
    assert [await office.decision(one) for one in ("s1", "s2")] == ["hold", "pay"]


@pytest.mark.parametrize(
    ("ours", "theirs", "shown"),
    [("pay", "Rejected", "rejected_there"), ("reject", "Approved", "pay")],
)
async def test_the_worker_reads_what_the_platform_did(office, ours, theirs, shown):
    await send(office, "s1", MASHED)
    await office.run_jobs()
    await office.review("s1", ours)
    await report(office, theirs, MASHED)
    assert (await read_case(office.backend, await office.status_token("s1"))).outcome == shown


async def test_work_that_the_platform_paid_under_a_later_id_is_not_paid_under_the_first(office):
    await send(office, "s1")
    await report(office, "Approved", submission="s2")
    await office.run_jobs()
    assert await office.announced() == [("s1", "hold")]


async def test_erasure_does_not_make_paid_work_new(office):
    await send(office, "s1")
    await office.run_jobs()
    await erase_worker(office.backend, "ann", even_unpaid=True, actor="admin")
    await send(office, "s2")
    await office.run_jobs()
    assert await office.decision("s2") == "hold"


@pytest.mark.parametrize("status", CLOSED)
async def test_closed_work_is_paid_only_by_a_persons_choice(office, status):
    await office.change(deadline_days=4, at_deadline="pay")
    await send(office, "s1")
    await report(office, status)
    await report(office, "Submitted")  # an older download
    await office.run_jobs(days=4)
    assert (await office.announced(), await office.alerts()) == ([("s1", "hold")], ["closed_there"])

    await office.review("s1", "pay")
    await report(office, status)
    assert (await office.announced())[1:] == [("s1", "pay")]
    assert await in_upload(office) == ["s1"]
    assert len(await exported(office, include="all")) == (0 if status == "RETURNED" else 2)


@pytest.mark.parametrize("opened", [False, True])
async def test_work_that_arrives_after_it_was_closed_is_not_paid(office, opened):
    if opened:
        await office.admit("ann", "s1", prompt_ids=office.prompt_ids[:1])
    await report(office, "Expired")
    await send(office, "s1")
    await office.run_jobs()
    assert await office.announced() == [("s1", "hold")]


@pytest.mark.parametrize("status", ["Approved", "Rejected", "Returned", "already paid"])
async def test_no_route_asks_to_pay_what_the_platform_has_settled_or_closed(office, status):
    await send(office, "s1")
    await office.run_jobs()
    paid = status == "already paid"
    await report(office, "Submitted" if paid else status, already_paid=paid)

    (delivery,) = await office.rows(Delivery, type="submission.decided")
    with pytest.raises(ConflictError, match="The platform lists it as"):
        await redeliver(office.backend, delivery.message_id, "admin")
    assert (delivery.state, await in_upload(office)) == ("superseded", [])


async def test_an_approval_lapses_when_an_import_brings_other_text(office):
    await office.change(grace_seconds=900, settle_seconds=600)
    await send(office, "s1")
    await office.review("s1", "pay")
    await report(office, "Submitted", MASHED)
    await office.run_jobs(hours=1)

    assert await office.announced() == [("s1", "hold")]
    assert (await office.worker("ann")).reputation < 0.6
    assert len(await office.rows(AuditEntry, action="decision_lapsed")) == 1


async def test_an_approval_of_work_that_never_came_does_not_cover_what_comes(office):
    await office.change(grace_seconds=900)
    admission = await office.admit("cal", "s1", prompt_ids=office.prompt_ids[:3])
    await office.review("s1", "pay")
    await office.send(admission, dropping)
    await office.run_jobs(hours=1)
    assert await office.announced() == [("s1", "hold")]
