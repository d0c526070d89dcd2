"""The task page that the server hosts, for platforms that only take a link."""

import pytest
from playwright.sync_api import expect

from tests.support.widget_stage import DENY_STORAGE, GOOD, PROMPT, accessibility_faults, new_id

CODE = "C0FFEE42"
THANKS = "Your work has arrived"


@pytest.fixture
def hosted(stage):
    stage.use_project(
        prompts=[{"text": PROMPT, "slots": ["Lisbon"]}],
        paraphrases_per_prompt=2,
        completion_code=CODE,
        instructions="Write as you would <b>speak</b>.",
    )
    return stage


def link(stage, query=None):
    if query is None:
        query = f"?PROLIFIC_PID={stage.worker}&STUDY_ID=s1&SESSION_ID={stage.submission}"
    return f"{stage.relay.url}/task/{stage.project['public_key']}{query}"


def test_a_worker_reads_writes_and_gets_the_code_only_after_the_commit(hosted):
    page = hosted.page
    problems = []
    page.on("console", lambda line: line.type == "error" and problems.append(line.text))
    page.goto(link(hosted))
    expect(page.get_by_text("Write as you would <b>speak</b>.")).to_be_visible()
    expect(page.get_by_role("group", name=PROMPT).locator("legend mark")).to_have_text("Lisbon")
    hosted.field().focus()
    page.keyboard.type(f"{GOOD[0]}\n")
    expect(page.get_by_text("1 of 2 ready")).to_be_visible()
    page.keyboard.type(f"{GOOD[1]}\n")
    assert problems == []

    hosted.relay.fail("error")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Still sending your work")).to_be_visible()
    assert CODE not in page.content()
    hosted.relay.fail(None)

    expect(page.get_by_text(CODE)).to_be_visible()
    assert hosted.delivered(page.locator("#receipt").inner_text()) == [GOOD]


def test_the_way_back_to_prolific_is_offered_when_the_server_names_one(hosted):
    back = {"completion_url": f"https://app.prolific.com/submissions/complete?cc={CODE}"}
    hosted.page.route(
        "**/submissions", lambda route: route.fulfill(json=route.fetch().json() | back)
    )
    hosted.page.goto(link(hosted))
    hosted.write()
    hosted.submit()
    button = hosted.page.get_by_role("link", name="Finish on Prolific")
    expect(button).to_have_attribute("href", back["completion_url"])


def test_an_empty_field_stops_submit_and_takes_the_focus(hosted):
    hosted.page.goto(link(hosted))
    hosted.write([GOOD[0]])
    hosted.submit()
    expect(hosted.field(1)).to_be_focused()
    expect(hosted.hints(1)).to_be_in_viewport()


def test_a_reload_resumes_the_same_prompts_and_text(hosted):
    hosted.use_project(prompts=[{"text": f"Set an alarm for {hour} am"} for hour in range(1, 12)])
    hosted.page.goto(link(hosted))
    hosted.field(4).fill("Wake me up")
    dealt = hosted.page.locator("legend").all_inner_texts()

    hosted.page.reload()

    expect(hosted.field(4)).to_have_value("Wake me up")
    expect(hosted.page.get_by_text("1 of 15 ready")).to_be_visible()
    assert hosted.page.locator("legend").all_inner_texts() == dealt


def test_work_submitted_in_an_outage_survives_a_reload_and_the_code_survives_another(hosted):
    hosted.page.goto(link(hosted))
    hosted.write()
    hosted.relay.fail("down")
    hosted.submit()
    hosted.page.reload()
    expect(hosted.page.get_by_text("Still sending your work")).to_be_visible()

    hosted.relay.fail(None)

    expect(hosted.page.get_by_text(CODE)).to_be_visible()
    hosted.page.reload()
    expect(hosted.page.get_by_text(CODE)).to_be_visible()
    assert hosted.delivered(hosted.page.locator("#receipt").inner_text()) == [GOOD]


def test_a_sessions_own_link_works_without_storage(hosted):
    hosted.page.add_init_script(DENY_STORAGE)
    hosted.page.goto(hosted.new_session()["task_url"])
    hosted.write()
    hosted.submit()
    expect(hosted.page.get_by_text(THANKS)).to_be_visible()


def test_another_workers_link_in_the_same_tab_shows_none_of_the_first_ones_text(hosted):
    hosted.page.goto(hosted.new_session()["task_url"])
    hosted.write()
    hosted.worker, hosted.submission = new_id(), new_id()
    with hosted.page.expect_event("load"):
        hosted.page.evaluate("(url) => { location = url }", hosted.new_session()["task_url"])
    expect(hosted.field()).to_have_value("")


def test_a_link_with_no_worker_is_a_preview_that_cannot_be_submitted(hosted):
    hosted.page.goto(link(hosted, ""))
    expect(hosted.notice).to_contain_text("This is a preview")
    expect(hosted.page.get_by_role("button", name="Preview only")).to_be_disabled()


def test_a_blocked_worker_is_shown_no_work(hosted):
    hosted.use_project(prompts=[{"text": PROMPT}], trust_url_ids=True)
    hosted.block_worker()
    hosted.page.goto(link(hosted))
    expect(hosted.page.get_by_role("heading", name="You cannot take this task")).to_be_visible()
    expect(hosted.page.get_by_role("link", name="appeal")).to_be_visible()
    assert hosted.page.locator("textarea").count() == 0


def test_a_project_with_no_work_left_says_so(hosted):
    hosted.use_project(prompts=[])
    hosted.page.goto(link(hosted))
    expect(hosted.page.get_by_text("no work left")).to_be_visible()


@pytest.mark.parametrize(
    ("path", "message"), [("/task", "link is incomplete"), ("/task#token=x", "link does not work")]
)
def test_a_broken_link_says_so(hosted, path, message):
    hosted.page.goto(hosted.relay.url + path)
    expect(hosted.page.get_by_text(message)).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_on_a_phone_nothing_overflows_and_axe_finds_nothing(hosted, scheme):
    page = hosted.page
    page.set_viewport_size({"width": 320, "height": 1800})
    page.emulate_media(color_scheme=scheme)
    page.goto(link(hosted))
    hosted.write([f"Reserve a resturant in Lisbon {'x' * 200}", ""])
    hosted.submit()
    expect(hosted.suggestion("restaurant")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert accessibility_faults(page) == []

    hosted.write()
    hosted.submit()
    expect(page.get_by_text(THANKS)).to_be_visible()
    assert accessibility_faults(page) == []
