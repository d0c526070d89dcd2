"""Pasting, with the browser's real clipboard and real drags."""

import pytest
from playwright.sync_api import expect

from tests.support.widget_stage import FORM, GOOD, PROMPT, accessibility_faults

RULE = "no chatbot or rewriting tool"
DECLINED = "cannot be pasted"
HELD = "mostly pasted, which can hold your pay"
# What a browser extension can do: the text is in before the page is told.
FORCE_PASTE = """(field, text) => {
  field.value = text;
  field.dispatchEvent(new InputEvent("input", {inputType: "insertFromPaste", bubbles: true}));
}"""


def paste(stage, index, text):
    stage.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    stage.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    stage.field(index).press("ControlOrMeta+v")


def drop(stage, index, text):
    """As from another window."""
    box = stage.field(index).bounding_box()
    data = {"items": [{"mimeType": "text/plain", "data": text}], "dragOperationsMask": 1}
    browser = stage.page.context.new_cdp_session(stage.page)
    for step in ("dragEnter", "dragOver", "drop"):
        place = {"x": box["x"] + box["width"] - 25, "y": box["y"] + 10}
        browser.send("Input.dispatchDragEvent", {"type": step, "data": data, **place})


def tool_box(stage):
    return stage.page.get_by_role("checkbox", name="I need a tool that pastes")


def outcome(stage):
    """The decision on the submitted form, and what is said of its set."""
    stage.submit()
    receipt = stage.expect_both_got()["paragate_receipt"]
    named = {"submission": stage.submission, "worker": stage.worker, "receipt": receipt}
    stage.api("POST", "/gate", {"submissions": [named]})
    decision = stage.server.decision(stage.project, stage.submission)["decision"]
    (stored,) = stage.api("GET", f"/submissions/{stage.submission}")["sets"]
    return decision, stored["mostly_pasted"]


@pytest.mark.parametrize("bring", [paste, drop])
def test_text_from_outside_is_declined_with_the_reason_and_the_prompt_is_taken(stage, bring):
    stage.open()
    expect(stage.notice).to_contain_text(RULE)
    bring(stage, 0, GOOD[0])
    expect(stage.hints()).to_contain_text(DECLINED)
    expect(stage.field()).to_have_value("")

    bring(stage, 0, PROMPT)
    expect(stage.field()).to_have_value(PROMPT)
    expect(stage.panel()).not_to_contain_text(DECLINED)
    stage.write()
    assert outcome(stage) == ("pay", None)


def test_a_slot_an_accent_and_the_workers_own_text_may_be_pasted_and_are_not_counted(stage):
    stage.open()
    paste(stage, 0, "é")
    expect(stage.field()).to_have_value("é")
    stage.field().fill(GOOD[0].removesuffix("Lisbon"))
    paste(stage, 0, "Lisbon")
    paste(stage, 1, GOOD[0])
    expect(stage.field(1)).to_have_value(GOOD[0])

    stage.field(1).fill(GOOD[1])
    for key in "ax":
        stage.field(1).press(f"ControlOrMeta+{key}")
    expect(stage.field(1)).to_have_value("")
    stage.field(1).press("ControlOrMeta+v")
    assert outcome(stage) == ("pay", None)
    assert stage.relay.accepted[0]["sets"][0]["typing"]["pasted"] == 0


def test_the_pages_text_may_be_copied_but_not_what_was_pasted_into_another_field(stage):
    stage.open(
        f'<p id="place">Quinta da Regaleira</p><textarea id="note">{GOOD[1]}</textarea>{FORM}'
    )
    for index, source in enumerate(["#place", "#note"]):
        stage.page.locator(source).select_text()
        stage.page.keyboard.press("ControlOrMeta+c")
        stage.field(index).press("ControlOrMeta+v")
    expect(stage.field(0)).to_have_value("Quinta da Regaleira")
    expect(stage.hints(1)).to_contain_text(DECLINED)


def test_dictation_an_input_method_and_undo_are_typing(stage):
    stage.open()
    stage.field(0).focus()
    stage.page.keyboard.insert_text(GOOD[0])
    stage.field(1).focus()
    browser = stage.page.context.new_cdp_session(stage.page)
    browser.send("Input.imeSetComposition", {"text": "I n", "selectionStart": 3, "selectionEnd": 3})
    browser.send("Input.insertText", {"text": GOOD[1]})
    for key in ("ControlOrMeta+a", "Delete", "ControlOrMeta+z"):
        stage.page.keyboard.press(key)
    assert outcome(stage) == ("pay", None)


def test_a_worker_who_needs_a_tool_says_so_once_and_is_paid(stage):
    stage.open()
    paste(stage, 0, GOOD[0])
    tool_box(stage).check()
    expect(stage.panel()).not_to_contain_text(DECLINED)
    paste(stage, 0, GOOD[0])
    stage.page.reload()
    expect(tool_box(stage)).to_be_checked()
    paste(stage, 1, GOOD[1])
    tool_box(stage).uncheck()
    assert outcome(stage) == ("pay", "tool")


@pytest.mark.parametrize(
    ("then", "expected"),
    [("submit", ("hold", "against_rule")), ("tick", ("pay", "tool")), ("retype", ("pay", None))],
)
def test_a_paste_that_cannot_be_declined_is_warned_of_before_it_is_held(stage, then, expected):
    stage.open()
    for index, text in enumerate(GOOD):
        stage.field(index).evaluate(FORCE_PASTE, text)
    stage.wait_for_answer(GOOD[1])
    for index in (0, 1):
        expect(stage.panel(index)).to_contain_text(HELD)
        expect(stage.panel(index)).not_to_contain_text("Nothing to fix")
    if then == "tick":
        tool_box(stage).check()
    elif then == "retype":
        stage.write(["", ""])
        stage.write()
    expect(stage.page.get_by_text(HELD)).to_have_count(2 if then == "submit" else 0)
    assert outcome(stage) == expected


def test_a_typed_field_is_not_called_fine_while_its_set_would_be_held(stage):
    stage.open()
    stage.field(1).fill(GOOD[1])
    stage.field(0).focus()
    expect(stage.panel(1)).to_contain_text("Nothing to fix")
    stage.field(0).evaluate(FORCE_PASTE, f"{GOOD[0]}, if you would be so kind")
    expect(stage.panel(0)).to_contain_text(HELD)
    expect(stage.panel(1)).not_to_contain_text("Nothing to fix")


def test_what_was_pasted_before_the_page_knew_the_rule_is_not_held(stage):
    stage.page.route("**/widget/sessions", lambda route: route.abort())
    stage.open(state="offline")
    for index, text in enumerate(GOOD):
        paste(stage, index, text)
    stage.page.unroute("**/widget/sessions")
    stage.page.reload()
    expect(stage.notice).to_contain_text(RULE)
    assert outcome(stage) == ("pay", "unwarned")


def test_the_rule_outlasts_a_reload_during_an_outage(stage):
    stage.open()
    stage.page.route("**/widget/sessions", lambda route: route.abort())
    stage.page.reload()
    stage.wait_for_state("offline")
    expect(stage.notice).to_contain_text(RULE)
    paste(stage, 0, GOOD[0])
    expect(stage.hints()).to_contain_text(DECLINED)


def test_a_project_that_allows_pasting_says_nothing_and_marks_the_work(stage):
    stage.use_project(prompts=[{"text": PROMPT}], pasting="allow")
    stage.open()
    paste(stage, 0, GOOD[0])
    drop(stage, 1, GOOD[1])
    expect(stage.field(1)).to_have_value(GOOD[1])
    expect(stage.page.get_by_text("past")).to_have_count(0)
    assert outcome(stage) == ("pay", "allowed")


def test_the_hosted_page_states_the_rule_above_the_first_field(stage):
    stage.page.goto(f"{stage.relay.url}/task/{stage.project['public_key']}{stage.ids}")
    expect(stage.page.get_by_text(RULE)).to_be_in_viewport()
    paste(stage, 0, GOOD[0])
    expect(stage.hints()).to_contain_text(DECLINED)
    assert accessibility_faults(stage.page) == []
