"""The script of the pages: the keyboard, and updates that keep a reviewer's place."""

import pytest
from playwright.sync_api import expect

from paragate.services.payments.lifecycle import upcoming_of
from paragate.settings import Settings
from paragate.store.tables import Submission
from tests.support.office import dropping
from tests.support.site import KEY, Site, settle

expect.set_options(timeout=30_000)


@pytest.fixture
def site(tmp_path):
    with Site(Settings(database=f"sqlite:///{tmp_path / 'test.db'}", api_key=KEY)) as site:
        site.run(site.office.new_project(grace_seconds=600))
        for n in range(4):
            hold(site, n)
        yield site


@pytest.fixture
def desk(site, page):
    complaints = []
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda line: "Security Policy" in line.text and complaints.append(line))
    page.clock.install()
    page.goto(f"{site.url}/dashboard/review")
    page.get_by_label("Requester key").fill(KEY)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator("[data-text].current")).to_be_visible()
    yield page
    page.goto("about:blank")
    assert not complaints


def hold(site, n):
    site.run(site.office.work(f"w{n}", f"s{n}", dropping, sets=3))
    site.run(settle(site.office))


def upcoming(site):
    rows = site.run(site.office.rows(Submission))
    return {row.external_id: upcoming_of(row) for row in rows if row.upcoming}


def test_the_queue_is_worked_by_keyboard_alone(site, desk):
    desk.keyboard.type("s2")
    second = desk.locator("[data-text]").nth(1)
    expect(second.get_by_role("button", name="semantic")).to_have_attribute("aria-pressed", "true")
    desk.keyboard.type("u")
    expect(second.get_by_role("button", name="correct")).to_have_attribute("aria-pressed", "true")

    desk.keyboard.type("a")
    expect(desk.locator(".case h2")).to_contain_text("w1")
    desk.keyboard.type("r")
    expect(desk.locator(".case h2")).to_contain_text("w2")
    assert {name: row.decision for name, row in upcoming(site).items()} == {
        "s0": "pay",
        "s1": "reject",
    }
    desk.keyboard.type("u")
    expect(desk.locator(".case h2")).to_contain_text("w1")
    assert list(upcoming(site)) == ["s0"]

    desk.keyboard.type("xjjxp")
    expect(desk.locator("#toast")).to_contain_text("2 submissions will be paid in 10 minutes")
    assert sorted(upcoming(site)) == ["s0", "s1", "s3"]


def decisions(site):
    return {name: one.decision for name, one in upcoming(site).items()}


def test_a_second_click_or_key_decides_nothing_unseen(site, desk):
    reject = desk.locator(".case").get_by_role("button", name="Reject")
    desk.clock.pause_at(desk.evaluate("Date.now()") / 1000 + 60)
    reject.click()
    expect(desk.locator(".case h2")).to_contain_text("w1")
    reject.click()  # at the same instant, by the page's clock
    desk.evaluate("""() => {
        const press = () => new KeyboardEvent("keydown", {key: "r", bubbles: true});
        [press(), press()].forEach((event) => document.body.dispatchEvent(event));
    }""")
    expect(desk.locator("#toast")).to_contain_text("ignored")
    expect(desk.locator(".case h2")).to_contain_text("w2")
    assert decisions(site) == {"s0": "reject", "s1": "reject"}

    desk.clock.run_for(400)
    desk.keyboard.type("rj")
    expect(desk.locator(".case h2")).to_contain_text("w3")
    assert decisions(site) == {"s0": "reject", "s1": "reject"}


def test_paying_a_copy_of_paid_work_asks_first(site, desk):
    for name in ("first", "again"):
        admission = site.run(site.office.admit("ann", name, prompt_ids=site.office.prompt_ids[:1]))
        again = site.run(site.office.send(admission, lambda _: ["We need tea", "Get sencha"]))
        site.run(settle(site.office))
    desk.goto(f"{desk.url.partition('/review')[0]}/submissions/one?id={again.id}")
    expect(desk.locator(".original")).to_contain_text("first")
    with desk.expect_event("dialog") as asked:
        desk.once("dialog", lambda dialog: dialog.dismiss())
        desk.get_by_role("button", name="Pay only").click()
    assert ("paid under another id" in asked.value.message, decisions(site)) == (True, {})


def test_another_reviewers_decision_is_neither_replaced_nor_undone(site, desk):
    desk.clock.pause_at(desk.evaluate("Date.now()") / 1000 + 60)
    site.run(site.office.review("s0", "reject", by="rita"))
    desk.keyboard.type("a")
    expect(desk.locator("#toast")).to_contain_text("rita has decided to reject")
    expect(desk.get_by_role("button", name="Undo rita’s decision to reject")).to_be_visible()
    desk.keyboard.type("u")
    expect(desk.locator("#toast")).to_contain_text("Nothing to undo")
    assert decisions(site) == {"s0": "reject"}


def test_undo_does_not_reach_past_a_request_to_return(site, desk):
    desk.on("dialog", lambda dialog: dialog.accept())
    desk.keyboard.type("r")
    expect(desk.locator(".case h2")).to_contain_text("w1")
    desk.keyboard.type("t")
    expect(desk.locator(".case h2")).to_contain_text("w2")
    desk.keyboard.type("u")
    expect(desk.locator("#toast")).to_contain_text("Nothing to undo")
    assert decisions(site) == {"s0": "reject"}


def test_an_update_keeps_the_open_submission_the_selection_and_the_note(site, desk):
    desk.keyboard.type("jxjxxn")
    note = desk.locator("#note-bulk")
    expect(note).to_be_focused()
    desk.keyboard.type("a rather")
    hold(site, 4)
    site.run(site.office.review("s0", "pay"))
    desk.clock.fast_forward(6000)
    expect(desk.locator(".queue li .id")).to_have_text(["w1", "w2", "w3", "w4"])

    desk.keyboard.type(" hard task\n")  # Enter leaves the note, and decides nothing
    expect(note).to_have_value("a rather hard task")
    expect(desk.locator(".case h2")).to_contain_text("w2")
    assert list(upcoming(site)) == ["s0"]
    desk.keyboard.type("a")
    expect(desk.locator("#toast")).to_contain_text("1 submission will be paid")
    assert "a rather hard task" in upcoming(site)["s1"].reasons

    desk.get_by_role("textbox", name="Note to the worker").fill("for w2 alone")
    desk.keyboard.type("\nj")
    expect(desk.get_by_role("textbox", name="Note to the worker")).to_have_value("")
    desk.keyboard.type("k")
    expect(desk.get_by_role("textbox", name="Note to the worker")).to_have_value("for w2 alone")


def test_a_new_key_is_shown_once_and_no_page_overflows_a_phone(desk):
    desk.set_viewport_size({"width": 375, "height": 700})
    for address in desk.locator("#side nav a").evaluate_all("all => all.map(a => a.href)"):
        desk.goto(address)
        assert desk.evaluate("document.documentElement.scrollWidth") <= 375, address
    desk.get_by_role("link", name="Keys").click()
    desk.get_by_label("Whose it is").fill("second reviewer")
    desk.get_by_role("button", name="Make key").click()
    expect(desk.locator("#new-key")).to_contain_text("pg_")
    desk.reload()
    expect(desk.get_by_role("cell", name="second reviewer")).to_be_visible()
    assert "pg_" not in desk.content()


def test_an_import_opens_the_fields_that_it_asks_for_and_shows_what_it_read(desk):
    desk.get_by_role("link", name="Export and import").click()
    rows = b"worker,before,after\nann,Wake me at six,Set an alarm for six\n"
    file = {"name": "results.csv", "mimeType": "text/csv", "buffer": rows}
    desk.get_by_label("Results file").set_input_files(file)
    desk.get_by_role("button", name="Import", exact=True).click()
    desk.get_by_label("Source column").fill("before")
    desk.get_by_label("Paraphrase column").fill("after")
    desk.get_by_role("button", name="Import", exact=True).click()
    expect(desk.locator("#report")).to_contain_text("first paraphrase 'Set an alarm for six'")
