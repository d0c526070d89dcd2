"""Whatever the network does, the host gets its form and no work is lost."""

import pytest
from playwright.sync_api import expect

from tests.support.loopback import wait_until
from tests.support.widget_stage import DENY_STORAGE, FORM, GOOD

TYPO = "Reserve a resturant in Lisbon"


@pytest.mark.parametrize("since", ["before the page loads", "in mid-task"])
@pytest.mark.parametrize("fault", ["down", "slow", "error", "lost_answers"])
def test_the_form_goes_through_in_an_outage_and_the_work_follows_later(stage, fault, since):
    if since == "in mid-task":
        stage.open()
        stage.relay.fail(fault)
    else:
        stage.relay.fail(fault)
        stage.open(state=None)
    stage.write()

    stage.submit()
    expect(stage.page.get_by_text("Host says thanks")).to_be_visible()

    stage.relay.fail(None)
    stage.open(query="?workerId=someone-else&assignmentId=another-task")
    receipt = stage.expect_both_got()["paragate_receipt"]
    assert {taken["receipt"] for taken in stage.relay.accepted} == {receipt}


def test_work_arrives_with_the_leaving_page_even_if_no_session_was_ever_opened(stage):
    stage.relay.fail("slow")
    stage.open(state=None)
    stage.write()
    stage.submit()
    expect(stage.page.get_by_text("Host says thanks")).to_be_visible()

    stage.relay.fail(None)

    stage.expect_both_got()


def test_a_page_that_stays_retries_in_plain_sight_even_without_storage(stage):
    stage.page.add_init_script(DENY_STORAGE)
    stage.open(FORM.replace("<form", '<iframe name="out" title="Out"></iframe><form target="out"'))
    stage.relay.fail("error")
    stage.write()
    stage.submit()
    expect(stage.notice).to_contain_text("still being sent")

    stage.relay.fail(None)

    stage.expect_both_got()
    expect(stage.notice).not_to_contain_text("still being sent")


@pytest.mark.parametrize("fault", ["down", "error"])
def test_an_outage_is_said_calmly_and_hints_return_without_a_keystroke(stage, fault):
    stage.open()
    stage.relay.fail(fault)
    stage.field().fill(TYPO)
    expect(stage.panel()).to_contain_text("You can still submit")

    stage.relay.fail(None)

    expect(stage.suggestion("restaurant")).to_be_visible()
    stage.wait_for_state("ready")


def test_hints_come_by_post_where_websockets_are_refused(stage):
    stage.relay.fail("no_websocket")
    stage.open()
    stage.field().fill(TYPO)
    expect(stage.suggestion("restaurant")).to_be_visible()
    assert {way for way, _ in stage.relay.drafts} == {"post"}


def test_a_stream_dropped_with_a_draft_in_flight_loses_no_hint_and_reconnects(stage):
    stage.open()
    stage.wait_for_stream()
    stage.field().fill(GOOD[0])
    stage.wait_for_answer(GOOD[0])
    stage.relay.holding_hints = True
    stage.field().fill(TYPO)
    wait_until(lambda: stage.relay.drafts[-1][1][0] == TYPO)

    stage.relay.cut_streams()

    expect(stage.suggestion("restaurant")).to_be_visible()
    assert stage.relay.drafts[-1] == ("post", [TYPO, ""])
    stage.relay.holding_hints = False
    wait_until(lambda: stage.relay.streams_opened == 2)
    stage.field().fill(GOOD[1])
    stage.wait_for_answer(GOOD[1])


def test_a_stream_that_falls_silent_is_given_up_for_post(stage):
    stage.open()
    stage.wait_for_stream()
    stage.relay.fail("silent_websocket")
    stage.field().fill(TYPO)
    expect(stage.suggestion("restaurant")).to_be_visible()


def test_an_expired_token_is_renewed_for_the_same_session(stage):
    stage.relay.fail("no_websocket")
    expired = {"status": 401, "json": {"detail": "The session token has expired."}}
    stage.page.route("**/drafts", lambda route: route.fulfill(**expired), times=1)
    stage.open()
    receipt = stage.page.evaluate("Paragate.widget.receipt")

    stage.field().fill(TYPO)

    expect(stage.suggestion("restaurant")).to_be_visible()
    asked = [(request.method, request.path) for request in stage.relay.requests]
    assert asked.count(("POST", "/api/v1/widget/sessions")) == 2
    assert stage.page.evaluate("Paragate.widget.receipt") == receipt


def test_a_wrong_project_key_is_reported_and_the_form_still_goes_through(stage):
    with stage.page.expect_console_message(lambda line: "data-project" in line.text):
        stage.open(script=stage.script('data-project="mistyped"'), state="failed")
    stage.write()
    stage.submit()
    assert stage.host.only_post()["p1"] == GOOD[0]
