"""Whose work it is: previews, blocks, reloads, and browsers that several people share."""

import pytest
from playwright.sync_api import expect

from tests.support.loopback import wait_until
from tests.support.widget_stage import DENY_STORAGE, FORM, GOOD, PROMPT, new_id


def receipt_in(stage):
    return stage.frame.locator("[name=paragate_receipt]").input_value()


def test_the_worker_is_told_that_text_is_checked_and_can_open_their_status(stage):
    stage.open()
    expect(stage.notice).to_contain_text("checked as you type")
    with stage.page.expect_popup() as popup:
        stage.notice.get_by_role("link").click()
    expect(popup.value.get_by_role("heading").first).to_be_visible()
    assert popup.value.url.startswith(stage.server.url)


@pytest.mark.parametrize(
    "query",
    ["?assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE&hitId=7", "?PROLIFIC_PID={{%PROLIFIC_PID%}}"],
)
def test_a_preview_says_so_before_any_typing_gives_hints_and_keeps_nothing(stage, query):
    stage.open(query=query)
    expect(stage.notice).to_contain_text("nothing you write here is saved or paid")
    stage.write(["Reserve a resturant in Lisbon", GOOD[1]])
    expect(stage.suggestion("restaurant")).to_be_visible()

    stage.submit()

    assert stage.host.only_post()["paragate_receipt"] == ""
    expect(stage.page.get_by_text("Host says thanks")).to_be_visible()
    assert stage.page.evaluate("localStorage.length + sessionStorage.length") == 0
    assert not any("submissions" in request.path for request in stage.relay.requests)


def test_a_blocked_worker_is_told_before_starting_and_shown_where_to_appeal(stage):
    stage.use_project(prompts=[{"text": PROMPT}], trust_url_ids=True)
    stage.block_worker()

    stage.open(state="blocked")

    expect(stage.notice.get_by_role("status")).to_have_text(
        "You cannot take this task at the moment, so please do not start it."
    )
    expect(stage.notice.get_by_role("link")).to_be_visible()


def test_a_reload_keeps_the_text_the_typing_summary_and_the_receipt(stage):
    stage.open()
    stage.write([GOOD[0]])
    receipt = receipt_in(stage)

    stage.page.reload()

    expect(stage.field()).to_have_value(GOOD[0])
    stage.field(1).fill(GOOD[1])
    stage.submit()
    assert stage.expect_both_got()["paragate_receipt"] == receipt
    assert stage.relay.accepted[0]["sets"][0]["typing"]["typed"] == len("".join(GOOD))


def test_submitting_the_same_work_again_makes_no_second_submission(stage):
    for count in (1, 2):
        stage.open()
        stage.write()
        stage.submit()
        wait_until(lambda n=count: len(stage.host.posts) == n <= len(stage.relay.accepted))
    assert len({post["paragate_receipt"] for post in stage.host.posts}) == 1
    assert len({taken["receipt"] for taken in stage.relay.accepted}) == 1


def test_a_verified_worker_who_rejoins_with_nothing_stored_gets_the_same_session(stage):
    stage.use_project(prompts=[{"text": PROMPT}], trust_url_ids=True)
    stage.page.add_init_script(DENY_STORAGE)
    stage.open()
    receipt = receipt_in(stage)

    stage.open()

    assert receipt_in(stage) == receipt


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("?workerId=ann&assignmentId=1", "?workerId=bo&assignmentId=1"),
        ("?workerId=ann&assignmentId=1", "?workerId=ann&assignmentId=2"),
        ("?PROLIFIC_PID=ann&SESSION_ID=1", "?PROLIFIC_PID=bo&SESSION_ID=2"),
        ("?user=ann", "?user=bo"),
    ],
)
def test_two_workers_or_two_tasks_in_one_browser_share_no_session_or_text(stage, first, second):
    stage.open(query=first)
    stage.write()
    receipt = receipt_in(stage)

    stage.open(query=second)

    assert receipt_in(stage) != receipt
    assert stage.field().input_value() == ""


def test_the_next_person_at_a_page_with_no_ids_starts_afresh(stage):
    theirs = ["Get us a table for two in Lisbon", "Lisbon, a table for two please"]
    stage.open(query="")
    stage.write()
    stage.submit()
    stage.expect_both_got()
    stage.host.posts.clear()

    stage.open(query="")
    assert stage.field().input_value() == ""
    stage.write(theirs)
    stage.submit()

    stage.expect_both_got(theirs)


def test_ids_on_the_script_tag_win_over_the_url(stage):
    worker = new_id()
    stage.use_project(prompts=[{"text": PROMPT}], trust_url_ids=True)
    key = stage.project["public_key"]
    stage.open(
        script=stage.script(f'data-project="{key}" data-worker="{worker}" data-submission=7')
    )
    stage.write()
    stage.submit()
    stage.expect_both_got()
    assert stage.api("GET", "/submissions/7/gate")["decision"] == "pending"


@pytest.mark.parametrize("sandbox", ["", 'sandbox="allow-scripts allow-forms"'])
def test_a_cross_origin_frame_needs_neither_cookies_nor_storage(stage, sandbox):
    inner = stage.host.serve_page(FORM + stage.script(), path="/inner.html")
    inner = inner.replace("127.0.0.1", "localhost") + stage.ids
    frame = f'<iframe {sandbox} name="task" width="700" height="500" src="{inner}"></iframe>'
    stage.open(frame, script="", state=None)
    stage.frame = stage.page.frame("task")

    stage.write(["Reserve a resturant in Lisbon", GOOD[1]])
    stage.suggestion("restaurant").click()
    stage.submit()

    stage.expect_both_got(["Reserve a restaurant in Lisbon", GOOD[1]])
    assert stage.page.context.cookies() == []
