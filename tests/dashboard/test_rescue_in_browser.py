"""The Rescue page by keyboard, by mouse, and with no script."""

import pytest
from playwright.sync_api import expect

from paragate.settings import Settings
from paragate.store.tables import Doubt
from tests.support.office import judged
from tests.support.site import KEY, Site, settle

expect.set_options(timeout=30_000)

TEXTS = 6  # on the first prompt; the second has one


@pytest.fixture
def site(database_url):
    with Site(Settings(database=database_url, api_key=KEY)) as site:
        site.run(site.office.new_project())
        for prompt, count, chance in ((0, TEXTS, 0.5), (1, 1, 0.97)):
            ids, texts = (
                [site.office.prompt_ids[prompt]],
                [judged("semantic", chance) for _ in range(count)],
            )
            admission = site.run(site.office.admit("ann", f"s{prompt}", prompt_ids=ids))
            site.run(site.office.send(admission, lambda _, texts=texts: texts))
        site.run(settle(site.office))
        yield site


def open_rescue(site, page):
    page.goto(f"{site.url}/dashboard/rescue")
    page.get_by_label("Requester key").fill(KEY)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator("#doubts li")).to_have_count(TEXTS + 1)
    return page


@pytest.fixture
def desk(site, page):
    complaints = []
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda line: "Security Policy" in line.text and complaints.append(line))
    expect(open_rescue(site, page).locator("#doubts li.current")).to_be_visible()
    yield page
    page.goto("about:blank")
    assert not complaints


def expect_states(site, page, wanted):
    """A letter for each text, in the page's order: unsure, wrong, kept or dropped."""
    for title, letter in (("Kept", "k"), ("Dropped", "d")):
        tab = page.locator(".doubts .tabs a", has_text=title)
        expect(tab).to_have_text(f"{title} {wanted.count(letter)}")
    assert "".join(row.state[0] for row in site.run(site.office.rows(Doubt))) == wanted


def test_keys_pressed_in_a_hurry_each_take_the_next_text_and_are_undone_in_turn(site, desk):
    desk.keyboard.type("jydy")
    expect_states(site, desk, "ukdkuuw")
    desk.keyboard.type("uu")
    expect_states(site, desk, "ukuuuuw")
    expect(desk.locator("#doubts li.current")).to_have_id("doubt-1-2")
    desk.keyboard.type("y")
    expect_states(site, desk, "ukkuuuw")


def test_a_selection_is_made_by_key_by_range_and_by_all_above(site, desk):
    desk.keyboard.type("jja")
    expect(desk.locator("#selection")).to_have_text("3 selected")
    desk.keyboard.press("Escape")
    desk.keyboard.type("kay")
    expect_states(site, desk, "kkuuuuw")
    desk.keyboard.type("j")
    desk.keyboard.press("Shift+J")
    desk.keyboard.type("jjxd")
    expect_states(site, desk, "kkuddud")
    expect(desk.locator("#filter-sure .figure")).to_contain_text(
        "4 of 7 paid texts kept, about 25%"
    )

    desk.get_by_role("link", name="Dropped").click()
    expect(desk.locator("#doubts li")).to_have_count(3)
    desk.keyboard.type("db")  # they are dropped already
    expect_states(site, desk, "kkuudud")


def test_keys_go_from_intent_to_intent_and_leave_the_selection_behind(site, desk):
    desk.keyboard.type("xl")
    expect(desk.locator("#doubts li")).to_have_count(TEXTS)
    expect(desk.locator("#doubts :checked")).to_have_count(0)
    desk.keyboard.type("l")
    expect(desk.locator("#doubts li")).to_have_count(1)
    desk.keyboard.type("y")
    expect(desk.get_by_text("Nothing to decide here")).to_be_visible()
    desk.keyboard.type("h")
    expect_states(site, desk, "uuuuuuk")


def test_a_double_click_keeps_one_text_and_a_shift_click_selects_a_range(site, desk):
    desk.locator("#doubts li").first.get_by_role("button", name="Keep").dblclick()
    expect_states(site, desk, "kuuuuuw")
    boxes = desk.locator("#doubts li input")
    boxes.nth(1).click()
    boxes.nth(3).click(modifiers=["Shift"])
    desk.locator(".actions").get_by_role("button", name="Drop").click()
    expect_states(site, desk, "kuddduw")


def test_a_text_that_someone_else_has_decided_is_left_as_they_did(site, desk):
    other = desk.context.new_page()
    other.goto(desk.url)
    other.locator("#doubts li").first.get_by_role("button", name="Drop").click()
    expect_states(site, other, "duuuuuw")
    desk.keyboard.type("y")
    expect(desk.locator("#toast")).to_contain_text("changed since you saw it")
    expect_states(site, desk, "duuuuuw")


def test_it_all_works_without_javascript(site, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = open_rescue(site, context.new_page())
        boxes = page.locator("#doubts li input")
        boxes.nth(1).check()
        boxes.nth(2).check()
        boxes.nth(2).press("Enter")
        page.locator(".actions").get_by_role("button", name="Keep").click()
        expect_states(site, page, "ukkuuuw")
        page.locator("#doubts li").first.get_by_role("button", name="Drop").click()
        expect_states(site, page, "dkkuuuw")
        page.get_by_role("link", name="Kept").click()
        page.locator("#doubts li").first.get_by_role("button", name="Leave to the filter").click()
        expect_states(site, page, "dukuuuw")
        page.get_by_role("button", name="Use this filter").click()
        expect(page.locator("#filter-strict")).to_contain_text("Your filter")
