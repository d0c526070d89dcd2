from datetime import timedelta

import pytest
from standardwebhooks.webhooks import WebhookVerificationError

from paragate.errors import ConflictError
from paragate.jobs.deliver import WebhookCourier, delivery_client
from paragate.services.core.alerts import dismiss_alert
from paragate.services.payments.events import announce
from paragate.services.payments.outbox import lease_deliveries, redeliver
from paragate.services.payments.webhooks import Rotation, resume_webhook, rotate_secret
from paragate.store.tables import Alert, Delivery
from tests.support.office import dropping, honest
from tests.support.receiver import Receiver


@pytest.fixture
async def receiver(office):
    with Receiver() as running:
        await office.change(webhook_url=running.url)
        await office.work("ann", "s1", honest)
        await office.run_jobs()
        yield running


@pytest.fixture
def deliver(office, http):
    async def deliver(**passed):
        office.now += timedelta(**passed)
        courier = WebhookCourier(office.backend, http)
        await courier.send_due()
        await courier.finish()

    return deliver


async def test_a_decision_arrives_signed_and_is_then_confirmed(office, receiver, deliver):
    assert (await office.submission("s1")).confirmed_at is None
    await deliver()
    await deliver(days=1)
    (event,) = receiver.events(office.project.webhook_secret)
    wanted = {"project": office.project.id, "submission": "s1", "worker": "ann", "decision": "pay"}
    assert event["data"].items() >= wanted.items()
    assert (await office.submission("s1")).confirmed_at


async def test_retries_keep_their_id_and_follow_no_redirect(office, receiver, deliver):
    receiver.answers = [(500, {}), (307, {"Location": "/elsewhere"})]
    for sent in (1, 2, 3, 3):
        await deliver(minutes=1)
        assert len(receiver.requests) == sent
    assert len(set(receiver.ids())) == 1
    log = (await office.rows(Delivery))[0].log
    assert [entry["detail"] for entry in log] == ["HTTP 500", "HTTP 307", "HTTP 204"]


async def test_retry_after_is_heeded(receiver, deliver):
    receiver.answers = [(429, {"Retry-After": "600"})]
    await deliver()
    await deliver(seconds=599)
    assert len(receiver.requests) == 1
    await deliver(seconds=2)
    assert len(receiver.requests) == 2


async def test_410_disables_the_address_and_loses_nothing(office, receiver, deliver):
    receiver.answers = [(410, {})]
    await deliver()
    await deliver(days=10)
    assert (len(receiver.requests), await office.alerts()) == (1, ["webhook_gone"])
    await office.change(webhook_url=receiver.url)
    await deliver()
    assert (len(receiver.requests), await office.alerts()) == (2, [])


async def test_after_about_three_days_it_alerts_and_can_be_sent_again(office, receiver, deliver):
    receiver.answers = [(503, {})] * 13
    began = office.now
    while (row := (await office.rows(Delivery))[0]).state == "pending":
        office.now = row.next_attempt_at
        await deliver()
    assert timedelta(days=2.4) < office.now - began < timedelta(days=3.8)
    assert await office.alerts() == ["webhook_failing", "webhook_failed"]
    await redeliver(office.backend, row.message_id, "admin")
    await deliver()
    assert receiver.ids() == [row.message_id] * 14
    assert await office.alerts() == []


async def test_a_dead_jobs_delivery_is_sent_within_a_minute(office, receiver, deliver):
    await lease_deliveries(office.backend, "webhook", office.project.id, 1)
    await deliver(seconds=30)
    assert receiver.requests == []
    await deliver(seconds=30)
    assert len(receiver.requests) == 1


async def test_an_outdated_hold_is_never_sent_after_the_payment(office, receiver, deliver):
    await office.work("cal", "s2", dropping, sets=3)
    await office.run_jobs()
    await office.review("s2", "pay")
    await deliver()
    events = receiver.events(office.project.webhook_secret)
    assert [event["data"]["decision"] for event in events] == ["pay", "pay"]
    (hold,) = await office.rows(Delivery, state="superseded")
    with pytest.raises(ConflictError):
        await redeliver(office.backend, hold.message_id, "admin")


async def test_a_receiver_that_hangs_delays_no_other_project(office, receiver, http):
    receiver.hangs = True
    courier = WebhookCourier(office.backend, http)
    await courier.send_due()
    with Receiver() as other:
        await office.new_project(webhook_url=other.url)
        await office.work("bob", "s1", honest)
        await office.run_jobs()
        while not await office.rows(Delivery, state="delivered"):
            await courier.send_due()
        assert (len(other.requests), len(await office.rows(Delivery, state="pending"))) == (1, 1)
    receiver.hangs = False
    await courier.finish()


async def test_plain_http_is_allowed_only_on_loopback(office):
    with pytest.raises(ValueError, match="https"):
        await office.change(webhook_url="http://payments.invalid/hook")


@pytest.mark.parametrize("status", [500, 404])
async def test_a_failing_receiver_raises_an_alert_until_it_recovers(
    office, receiver, deliver, status
):
    receiver.answers = [(status, {})] * 4
    for _ in range(3):
        await deliver(seconds=10)
    (alert,) = await office.rows(Alert)
    assert (alert.kind, f"HTTP {status}" in alert.message) == ("webhook_failing", True)
    await dismiss_alert(office.backend, alert.id, "admin")
    await deliver(minutes=1)
    assert await office.alerts() == ["webhook_failing"]
    await deliver(minutes=3)
    assert await office.alerts() == []


async def test_sending_again_while_paused_says_so_and_resuming_sends(office, receiver, deliver):
    receiver.answers = [(410, {})]
    await deliver()
    with pytest.raises(ConflictError, match="410 Gone"):
        await redeliver(office.backend, receiver.ids()[0], "admin")
    await resume_webhook(office.backend, office.project.id, "admin")
    await deliver()
    assert (len(receiver.requests), await office.alerts()) == (2, [])


async def test_after_a_rotation_both_secrets_verify_for_a_day(office, receiver, deliver):
    old = office.project.webhook_secret
    new = (
        await rotate_secret(office.backend, office.project.id, Rotation(), "admin")
    ).webhook_secret
    await deliver()
    assert old != new
    assert receiver.events(old) == receiver.events(new) != []
    await redeliver(office.backend, receiver.ids()[0], "admin")
    await deliver(hours=25)
    assert len(receiver.events(new)) == 2
    with pytest.raises(WebhookVerificationError):
        receiver.events(old)


async def test_many_receivers_that_hang_leave_connections_for_a_healthy_one(office, receiver):
    receiver.hangs = True
    for n in range(8):
        await office.new_project(webhook_url=receiver.url)
        async with office.backend.write() as tx:
            for _ in range(16):
                announce(tx, office.project, "project.ping", {"n": n})
    with Receiver() as healthy:
        async with delivery_client() as http:
            courier = WebhookCourier(office.backend, http)
            await courier.send_due()
            await office.new_project(webhook_url=healthy.url)
            await office.work("bob", "s1", honest)
            await office.run_jobs()
            while not (delivered := await office.rows(Delivery, state="delivered")):
                await courier.send_due()
            assert [one.project_id for one in delivered] == [office.project.id]
            assert not any(one.log for one in await office.rows(Delivery, state="pending"))
            receiver.hangs = False
            await courier.finish()
