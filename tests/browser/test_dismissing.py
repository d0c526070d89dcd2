"""Advice can be wrong, so a worker can wave it away. A blocking rule stays."""

import pytest
from playwright.sync_api import expect

from tests.support.widget_stage import FORM, GOOD, PROMPT

TYPO = "Reserve a resturant table for two in Lisbon."
DOUBT = {"kind": "meaning", "severity": "warn", "message": "Does this still mean the same?"}


def crosses(stage, index=0):
    return stage.panel(index).get_by_role("button", name="Dismiss (Esc)")


def write(stage, text, index=0):
    stage.field(index).fill(text)
    stage.wait_for_answer(text)


def tap(stage):
    box = crosses(stage).bounding_box()
    assert min(box["width"], box["height"]) >= 24
    browser = stage.page.context.new_cdp_session(stage.page)
    finger = {"x": box["x"] + 12, "y": box["y"] + 12}
    browser.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    browser.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
    browser.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def click(stage):
    crosses(stage).click()


def escape(stage):
    stage.page.keyboard.press("Escape")


def escape_from_the_suggestion(stage):
    stage.page.keyboard.press("Tab")
    escape(stage)


@pytest.mark.parametrize("dismiss", [click, tap, escape, escape_from_the_suggestion])
def test_a_hint_and_its_underline_go_and_the_caret_stays_in_the_field(stage, dismiss):
    stage.open()
    stage.field().fill(TYPO)
    expect(stage.hints()).to_have_count(1)

    dismiss(stage)

    expect(stage.hints()).to_have_count(0)
    expect(stage.panel().locator("mark")).to_have_count(0)
    expect(stage.field()).to_be_focused()
    expect(stage.field()).to_have_value(TYPO)


def test_a_dismissed_word_is_left_alone_in_every_field_and_other_words_are_not(stage):
    other_set = '<textarea data-paragate="Find somewhere to eat"></textarea><button'
    stage.open(FORM.replace("<button", other_set))
    stage.wait_for_stream()
    write(stage, "Resturant near me.", 2)
    write(stage, TYPO)
    expect(stage.hints(2)).to_have_count(1)

    click(stage)

    expect(stage.hints(2)).to_have_count(0)
    write(stage, "Plese get a resturant table for two in Lisbon.", 1)
    expect(stage.panel(1).locator("mark")).to_have_text(["Plese"])


def test_dismissed_advice_stays_away_from_its_own_field_until_that_is_emptied(stage):
    stage.relay.deep_hints = [[DOUBT], [DOUBT]]
    stage.open()
    stage.wait_for_stream()
    write(stage, f"{GOOD[0]}.")
    click(stage)

    write(stage, f"{GOOD[0]} tonight.")
    write(stage, f"{GOOD[1]}.", 1)
    expect(stage.hints(1)).to_have_text([DOUBT["message"]])
    expect(stage.hints()).to_have_count(0)

    stage.field().fill("")
    stage.field().fill(f"{GOOD[0]}!")
    expect(stage.hints()).to_have_text([DOUBT["message"]])


def test_the_cross_is_no_stop_on_the_way_to_the_next_field(stage):
    stage.relay.deep_hints = [[DOUBT], []]
    stage.open()
    stage.wait_for_stream()
    stage.field().fill(f"{GOOD[0]}.")
    expect(crosses(stage)).to_be_visible()

    stage.page.keyboard.press("Tab")

    expect(stage.field(1)).to_be_focused()


def test_escape_takes_one_hint_at_a_time_and_then_reaches_the_hosts_dialog(stage):
    stage.open(f"<dialog>{FORM}</dialog>")
    stage.page.evaluate("document.querySelector('dialog').showModal()")
    stage.field().fill(f"Plese {TYPO.lower()}")
    for left in (2, 1):
        expect(stage.hints()).to_have_count(left)
        escape(stage)
    expect(stage.field()).to_be_visible()

    escape(stage)

    expect(stage.field()).to_be_hidden()


def test_a_blocking_hint_cannot_be_dismissed(stage):
    stage.open()
    stage.field().fill(PROMPT)
    expect(stage.hints()).to_have_count(1)

    escape(stage)

    expect(stage.hints()).to_have_count(1)
    expect(crosses(stage)).to_have_count(0)
