"""The host's form goes through once, and we hold the same text as the host."""

import pytest
from playwright.sync_api import expect

from tests.support.loopback import wait_until
from tests.support.widget_stage import FIELDS, FORM, GOOD, PROMPT

EDITED = [GOOD[0], "Find me a table for two in Lisbon"]
SEND = 'fetch("/results", {method: "POST", body: new FormData(form)})'


def with_handler(code, form=FORM):
    return f"""{form}<script>const form = document.forms[0]; let submits = 0;
      form.addEventListener("submit", async (event) => {{ submits++; {code} }})</script>"""


def test_the_documented_markup_delivers_and_the_receipt_opens_the_gate(stage):
    stage.open(stage.recipe("Plain HTML"), script="")
    stage.write()
    stage.submit()
    stage.expect_paid(stage.expect_both_got()["paragate_receipt"])


def test_the_hosts_validation_handler_and_button_value_are_intact(stage):
    form = f"""<form method="post" action="/results">{FIELDS}
      <input name="age" required><input type="hidden" name="calls">
      <button name="submit" value="finish">Submit</button></form>"""
    stage.open(with_handler("form.calls.value = submits; event.stopPropagation()", form))
    stage.write()
    stage.submit()
    expect(stage.page.locator("[name=age]")).to_be_focused()

    stage.page.keyboard.type("40")
    stage.submit()

    post = stage.expect_both_got()
    assert (post["age"], post["calls"], post["submit"]) == ("40", "1", "finish")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" ?! ", "Please write a paraphrase"),
        (f"{PROMPT.upper()}!", "original sentence"),
        (f"{GOOD[0].lower()}.", "already wrote"),
        ("Reserve a table for two people", "Lisbon"),
    ],
)
def test_a_blocking_rule_stops_submit_with_its_reason_and_the_focus(stage, text, reason):
    stage.open(with_handler(""))
    stage.write([GOOD[0], text])

    stage.submit()

    expect(stage.field(1)).to_be_focused()
    expect(stage.field(1)).to_have_attribute("aria-invalid", "true")
    expect(stage.hints(1).first).to_contain_text(reason)
    assert stage.page.evaluate("submits") == 0


def test_warnings_do_not_stop_submit(stage):
    texts = ["Reserve a resturant in Lisbon", "Lisbon qwpxz jkqlw zzxcv"]
    stage.open()
    stage.write(texts)
    expect(stage.suggestion("restaurant")).to_be_visible()
    stage.submit()
    stage.expect_both_got(texts)


def test_a_block_on_older_text_does_not_stop_the_corrected_one(stage):
    stage.open()
    stage.write([GOOD[0], GOOD[1].replace("Lisbon", "Lisbn")])
    expect(stage.suggestion("Lisbon")).to_be_visible()
    stage.relay.holding_hints = True

    stage.field(1).fill(GOOD[1])
    stage.submit()

    stage.expect_both_got()


@pytest.mark.parametrize(
    ("slot", "written"),
    [
        ("São Paulo", "sao paulo"),
        ("Anna's", "Anna"),
        ("1,200", "1200"),
        ("Wi-Fi", "wifi"),
        ("Hauptstraße", "HAUPTSTRASSE"),
        ("東京", "東京で"),
    ],
)
def test_a_slot_that_the_server_accepts_is_never_blocked_by_the_page(stage, slot, written):
    stage.open(f'<textarea data-paragate="Look up {slot}" data-paragate-slots="{slot}"></textarea>')
    stage.wait_for_stream()
    stage.field().fill(text := f"Search for {written}")
    stage.wait_for_answer(text)
    expect(stage.panel().locator(".slot.kept")).to_have_text(slot)
    assert stage.page.evaluate("Paragate.widget.check()")


def test_hidden_and_disabled_fields_and_other_forms_stop_nothing(stage):
    others = """<textarea hidden data-paragate="Call a taxi"></textarea>
      <textarea disabled data-paragate="Order a pizza"></textarea><button"""
    stage.open(FORM.replace("<button", others) + '<form><input data-paragate="Play jazz"></form>')
    stage.write()
    stage.submit()
    stage.expect_both_got()


def test_a_button_that_skips_validation_skips_the_rules_and_submits_no_work(stage):
    stage.open(FORM.replace("<button>", "<button formnovalidate>Back</button><button>"))
    stage.write([GOOD[0]])
    stage.page.get_by_role("button", name="Back").click()
    assert stage.host.only_post()["p2"] == ""

    stage.open()
    expect(stage.field()).to_have_value(GOOD[0])
    assert stage.relay.accepted == []


@pytest.mark.parametrize(
    "refusal",
    [
        "",
        'await fetch("/refuse", {method: "POST"});',
        'await fetch(`//localhost:${location.port}/analytics`, {mode: "no-cors"});',
    ],
    ids=["in the page", "by the host's server", "with an analytics call"],
)
def test_after_the_host_refuses_a_submit_only_the_edited_text_is_delivered(stage, refusal):
    code = f"if (submits === 1) {{ event.preventDefault(); {refusal} window.refused = true }}"
    token = stage.new_session()["token"]  # a verified session has no second chance
    stage.open(with_handler(code), script=stage.script(f'data-token="{token}"'))
    stage.write()
    stage.submit()
    stage.page.wait_for_function("window.refused")

    stage.write(EDITED)
    stage.submit()

    stage.expect_both_got(EDITED)


@pytest.mark.parametrize(
    "code",
    [
        SEND,
        'const x = new XMLHttpRequest(); x.open("POST", "/results"); x.send(new FormData(form))',
        f'await {SEND}; location = "/next.html"',
        f"await new Promise((resolve) => setTimeout(resolve, 300)); {SEND}",
        "await new Promise((resolve) => setTimeout(resolve, 50)); form.submit()",
        'navigator.sendBeacon("/results", new FormData(form)); form.remove()',
        'navigator.sendBeacon("/results", new FormData(form)); form.hidden = true',
        'navigator.sendBeacon("/results", new FormData(form)); form.reset()',
        'navigator.sendBeacon("/results", new FormData(form)); location = "/next.html"',
    ],
    ids=["fetch", "xhr", "and leave", "later", "submit()", "remove", "hide", "reset", "leave"],
)
def test_a_host_that_cancels_in_order_to_send_by_script_still_delivers(stage, code):
    stage.host.serve_page("Next", path="/next.html")
    stage.open(with_handler(f"event.preventDefault(); {code}"))
    stage.write()
    stage.submit()
    stage.expect_both_got()


def test_a_host_that_calls_submit_with_no_event_still_delivers(stage):
    stage.open(FORM.replace("<button>", '<button type="button" onclick="form.submit()">'))
    stage.write()
    stage.submit()
    stage.expect_both_got()


def test_text_that_a_handler_tidies_is_delivered_as_the_host_gets_it(stage):
    stage.open(with_handler("form.p2.value = form.p2.value.trim()"))
    stage.write([GOOD[0], f"  {GOOD[1]}  "])
    stage.submit()
    stage.expect_both_got()


def test_other_text_after_a_delivery_gets_a_receipt_of_its_own(stage):
    stage.open(with_handler(f"event.preventDefault(); {SEND}"))
    stage.write()
    stage.submit()
    first = stage.expect_both_got()["paragate_receipt"]

    stage.write(EDITED)
    stage.submit()

    wait_until(lambda: len(stage.host.posts) == 2)
    second = stage.host.posts[1]["paragate_receipt"]
    assert second != first
    assert stage.delivered(second) == [EDITED]


def test_a_form_that_shows_one_step_at_a_time_delivers_every_step(stage):
    stage.open()
    stage.write()
    stage.page.evaluate(
        """() => {
          for (const field of document.querySelectorAll("textarea")) field.remove();
          document.forms[0].insertAdjacentHTML("afterbegin", '<input data-paragate="Play jazz">');
        }"""
    )
    stage.write(["Put on some jazz"])
    stage.submit()
    receipt = stage.host.only_post()["paragate_receipt"]
    assert stage.delivered(receipt) == [GOOD, ["Put on some jazz"]]
