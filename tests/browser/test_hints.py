"""What a worker sees while typing, in the markup that the docs give."""

import pytest
from playwright.sync_api import expect

from tests.support.loopback import wait_until
from tests.support.widget_stage import FORM, GOOD, PROMPT

TYPO = "Reserve a resturant table for two in Lisbon"
FIXED = TYPO.replace("resturant", "restaurant")


def let_the_worker_rest(stage):
    stage.page.clock.run_for(5000)


def test_a_typo_is_underlined_once_the_word_ends_and_one_click_fixes_it(stage):
    stage.open()
    stage.field().press_sequentially("Reserve a resturant ")
    expect(stage.panel().locator("mark")).to_have_text("resturant")

    stage.suggestion("restaurant").click()
    stage.page.keyboard.type("table")

    expect(stage.field()).to_have_value("Reserve a restaurant table")
    expect(stage.panel().locator("mark")).to_have_count(0)


def test_an_accepted_suggestion_can_be_undone(stage):
    stage.open()
    stage.field().fill(TYPO)
    stage.suggestion("restaurant").click()
    expect(stage.field()).to_have_value(FIXED)

    stage.page.keyboard.press("ControlOrMeta+z")

    expect(stage.field()).to_have_value(TYPO)
    expect(stage.suggestion("restaurant")).to_be_visible()


@pytest.mark.parametrize("begun", ["Reserve a resturan", "Please reserve "])
def test_an_unfinished_word_or_sentence_gets_no_hint_however_long_the_pause(stage, begun):
    stage.page.clock.install()
    stage.open()
    stage.wait_for_stream()
    stage.field().press_sequentially(begun)
    stage.wait_for_answer(begun)
    let_the_worker_rest(stage)
    assert stage.hints().count() == 0

    stage.field(1).focus()

    expect(stage.panel()).to_contain_text("Lisbon")
    expect(stage.hints().first).to_be_visible()


def test_a_copy_of_the_prompt_is_pointed_out_without_leaving_the_field(stage):
    stage.open()
    stage.field().press_sequentially(PROMPT.lower())
    expect(stage.hints().first).to_contain_text("original sentence")


def test_slots_given_on_one_field_are_ticked_off_in_every_field_of_the_set(stage):
    stage.open()
    expect(stage.panel(1).get_by_role("img", name="Lisbon: not included yet")).to_be_visible()

    stage.field(1).fill(GOOD[0])

    expect(stage.panel(1).get_by_role("img", name="Lisbon: included")).to_be_visible()
    expect(stage.panel(0).get_by_role("img", name="Lisbon: not included yet")).to_be_visible()
    expect(stage.panel(1)).to_contain_text("Nothing to fix")


def test_slots_that_only_the_project_knows_are_shown_too(stage):
    stage.use_project(prompts=[{"text": PROMPT, "slots": ["two", "Porto"]}])
    stage.open(FORM.replace('data-paragate-slots="Lisbon"', ""))
    expect(stage.panel().locator(".slot")).to_have_text(["two"])


def test_a_misspelt_slot_is_offered_back(stage):
    stage.open()
    stage.field().press_sequentially("In Lisbn ")
    stage.suggestion("Lisbon").click()
    expect(stage.field()).to_have_value("In Lisbon ")


def test_offsets_after_emoji_mark_and_replace_the_right_word(stage):
    text = f"👩‍👩‍👧 🇵🇹 𝒜 {TYPO} 🍽️"
    stage.open()
    stage.write([text, GOOD[1]])
    expect(stage.panel().locator("mark", has_text="rest")).to_have_text("resturant")

    stage.suggestion("restaurant").click()
    stage.submit()

    stage.expect_both_got([text.replace(TYPO, FIXED), GOOD[1]])


@pytest.mark.parametrize("tag", ["textarea", "input"])
def test_the_underline_lies_on_the_word_in_a_styled_and_scrolled_field(stage, tag):
    style = "font:19px/1.6 serif;padding:11px 17px;border:5px solid;width:230px;height:60px"
    stage.open(f'<{tag} style="{style};margin:30px" data-paragate="{PROMPT}"></{tag}>')
    stage.field().fill("For two of us in Lisbon, on any evening at all, book a resturant now")
    stage.page.keyboard.press("ControlOrMeta+End")
    mark = stage.panel().locator("mark")
    expect(mark).to_have_text("resturant")

    def word_under_the_mark():
        box = mark.bounding_box()
        stage.page.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        return stage.field().evaluate("f => f.value.slice(f.selectionStart, f.selectionEnd)")

    wait_until(lambda: word_under_the_mark().strip() == "resturant")


def test_a_late_answer_is_not_shown_over_newer_text(stage):
    stage.open()
    stage.wait_for_stream()
    stage.page.evaluate(
        """() => { window.seen = []; document.addEventListener("paragate:hints",
             ({detail}) => seen.push(...detail.hints.map((hint) => hint.kind))) }"""
    )
    stage.relay.holding_hints = True
    stage.field().fill(TYPO)
    wait_until(lambda: stage.relay.drafts)
    stage.field().fill(FIXED)

    stage.relay.holding_hints = False

    wait_until(lambda: stage.relay.drafts[-1][1][0] == FIXED)
    assert "misspelling" not in stage.page.evaluate("seen")


def test_a_hint_stays_put_while_the_rest_of_the_sentence_is_typed(stage):
    stage.open(FORM.replace("<textarea", '<textarea cols="70"'))
    button = stage.page.get_by_role("button", name="Submit")
    place = button.bounding_box()
    stage.field().press_sequentially("Reserve a resturant ")
    suggestion = stage.suggestion("restaurant").element_handle()
    assert button.bounding_box() == place

    stage.page.keyboard.type("table for ")
    stage.page.keyboard.press("Home")
    stage.page.keyboard.type("Please ")
    wait_until(lambda: stage.relay.drafts[-1][1][0].startswith("Please "))

    suggestion.click()  # fails if the row was ever redrawn
    expect(stage.field()).to_have_value("Please Reserve a restaurant table for ")


def test_a_deep_hint_of_any_kind_follows_on_the_stream_and_goes_with_the_next_edit(stage):
    stage.relay.deep_hints = [[{"kind": "tone", "severity": "warn", "message": "<i>Hm</i>"}], []]
    stage.open()
    stage.wait_for_stream()
    stage.field().fill(f"{GOOD[0]}.")
    expect(stage.hints()).to_have_text(["<i>Hm</i>"])

    stage.relay.holding_hints = True
    stage.page.keyboard.press("Backspace")

    assert stage.hints().count() == 0


def test_a_deep_hint_stays_put_while_a_sibling_is_typed(stage):
    stage.relay.deep_hints = [[{"kind": "tone", "severity": "warn", "message": "Hm"}]] * 2
    stage.open()
    stage.wait_for_stream()
    stage.field().fill(f"{GOOD[0]}.")
    expect(stage.hints()).to_have_text(["Hm"])
    row = stage.hints().element_handle()

    stage.field(1).fill(f"{GOOD[1]}.")

    expect(stage.hints(1)).to_have_text(["Hm"])
    assert row.evaluate("row => row.isConnected")


def test_hints_revealed_by_leaving_a_field_wait_until_the_click_has_landed(stage):
    stage.page.clock.install()
    stage.open()
    stage.write(GOOD)
    stage.page.clock.pause_at(stage.page.evaluate("Date.now()") / 1000 + 60)
    stage.field().fill(PROMPT[:-1])
    stage.page.keyboard.type(PROMPT[-1])
    stage.page.get_by_role("button", name="Submit").hover()

    stage.page.mouse.down()
    stage.page.clock.run_for(500)
    assert stage.hints().count() == 0
    stage.page.mouse.up()

    expect(stage.field()).to_be_focused()
    expect(stage.hints().first).to_contain_text("original sentence")


def test_keystrokes_are_batched_into_few_messages(stage):
    stage.page.clock.install()
    stage.open()
    stage.wait_for_stream()
    stage.field().focus()
    stage.page.clock.pause_at(stage.page.evaluate("Date.now()") / 1000 + 60)

    for key in GOOD[0]:
        stage.page.keyboard.type(key)
        stage.page.clock.run_for(100)
    stage.page.clock.resume()

    wait_until(lambda: stage.relay.drafts and stage.relay.drafts[-1][1][0] == GOOD[0])
    assert 2 <= len(stage.relay.drafts) <= len(GOOD[0]) / 8


def test_nothing_is_sent_while_an_input_method_is_composing(stage):
    stage.page.clock.install()
    stage.open()
    stage.field().focus()
    devtools = stage.page.context.new_cdp_session(stage.page)
    for reading in ("り", "りす", "りすぼん"):
        end = len(reading)
        composition = {"text": reading, "selectionStart": end, "selectionEnd": end}
        devtools.send("Input.imeSetComposition", composition)
        let_the_worker_rest(stage)

    devtools.send("Input.insertText", {"text": "リスボン"})

    assert [texts[0] for _, texts in wait_until(lambda: stage.relay.drafts)] == ["リスボン"]


def test_autofill_that_fires_only_a_change_event_gets_hints(stage):
    stage.open()
    stage.field().evaluate(
        "(field, text) => { field.value = text; field.dispatchEvent(new Event('change')) }", TYPO
    )
    expect(stage.suggestion("restaurant")).to_be_visible()


def test_dictation_counts_as_typing_and_an_allowed_paste_is_counted_without_a_word(stage):
    stage.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    stage.use_project(prompts=[{"text": PROMPT}], pasting="allow")
    stage.open()
    stage.field(0).focus()
    stage.page.keyboard.insert_text(GOOD[0])  # one event and no keys, as dictation sends it
    stage.page.evaluate("(text) => navigator.clipboard.writeText(text)", GOOD[1])
    stage.field(1).press("ControlOrMeta+v")
    expect(stage.field(1)).to_have_value(GOOD[1])
    expect(stage.panel(1)).not_to_contain_text("past")

    stage.submit()

    stage.expect_both_got()
    typing = stage.relay.accepted[0]["sets"][0]["typing"]
    assert typing.keys() == {"seconds", "typed", "pasted"}
    assert (typing["typed"], typing["pasted"]) == (len(GOOD[0]), len(GOOD[1]))


def test_markup_in_a_prompt_a_slot_or_a_text_stays_text(stage):
    tag = "<img src=x onerror=window.ran=1>"
    stage.open(f'<textarea data-paragate="Print {tag}" data-paragate-slots="{tag}"></textarea>')
    stage.field().fill(f"{tag} is the sentance to print")

    expect(stage.panel().locator(".slot")).to_have_text(tag)
    expect(stage.suggestion("sentence")).to_be_visible()
    assert stage.page.locator("img").count() == 0
