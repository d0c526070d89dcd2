"""The widget in other people's pages: their CSS, their security policy, their scripts."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.widget_stage import (
    FIELDS,
    FORM,
    GOOD,
    PROMPT,
    accessibility_faults,
    node_module,
)

TYPO = "Reserve a resturant in Lisbon"
FIXED = "Reserve a restaurant in Lisbon"


def mount(stage, options=""):
    key = stage.project["public_key"]
    stage.page.evaluate(f'void Paragate.mount({{project: "{key}", {options}}})')


def test_it_works_under_a_strict_security_policy_with_no_violation(stage):
    ours = stage.relay.url
    policy = (
        f"default-src 'none'; script-src {ours}; connect-src {ours} {ours.replace('http', 'ws')};"
        " require-trusted-types-for 'script'"
    )
    stage.page.add_init_script(
        """window.violations = [];
        addEventListener("securitypolicyviolation", (e) => violations.push(e.violatedDirective))"""
    )
    stage.open(headers={"Content-Security-Policy": policy})
    stage.write([TYPO, GOOD[1]])
    expect(stage.suggestion("restaurant")).to_have_css("cursor", "pointer")
    stage.suggestion("restaurant").click()
    assert stage.page.evaluate("violations") == []
    stage.submit()
    stage.expect_both_got([FIXED, GOOD[1]])


def test_the_hosts_css_cannot_reach_the_hints_but_its_theme_can(stage):
    stage.open(
        f"""<style>
          * {{ font-size: 40px !important; text-transform: uppercase !important }}
          form > :not(textarea, button), .hint {{ display: none !important }}
          :root {{ --paragate-accent: rgb(1, 2, 3) }}
        </style>{FORM}"""
    )
    stage.field().fill(TYPO)
    button = stage.suggestion("restaurant")
    expect(button).to_be_visible()
    expect(button).to_have_css("font-size", "14px")
    expect(button).to_have_css("text-transform", "none")
    expect(button).to_have_css("color", "rgb(1, 2, 3)")


def test_its_own_wording_and_the_servers_can_be_replaced(stage):
    wording = json.dumps({"notice": "Texto verificado.", "misspelling": "Verifique «{word}»"})
    key = stage.project["public_key"]
    stage.open(script=stage.script(f"data-project={key} data-wording='{wording}'"))
    stage.field().fill(TYPO)
    expect(stage.notice).to_contain_text("Texto verificado.")
    expect(stage.panel()).to_contain_text("Verifique «resturant»")


@pytest.mark.parametrize("colours", ["", "background: #181818; color: #eee"], ids=["light", "dark"])
def test_axe_finds_nothing_with_every_kind_of_hint_on_show(stage, colours):
    preview = "?assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE"
    third = f'<input data-paragate="{PROMPT}"><button'
    page = f"<style>body {{ {colours} }}</style>{FORM.replace('<button', third)}"
    stage.open(page, query=preview)
    stage.write([TYPO, "", GOOD[0]])
    stage.submit()
    expect(stage.suggestion("restaurant")).to_be_visible()
    expect(stage.hints(1)).to_be_visible()
    assert accessibility_faults(stage.page) == []


def test_the_keyboard_reaches_a_suggestion_and_a_screen_reader_hears_the_hint(stage):
    stage.open(f'<label>Your version <textarea data-paragate="{PROMPT}"></textarea></label>')
    stage.field().fill(TYPO)
    expect(stage.panel().locator("[aria-live=polite]")).to_contain_text("resturant")
    expect(stage.field()).to_have_accessible_name("Your version")
    tree = stage.page.context.new_cdp_session(stage.page).send("Accessibility.getFullAXTree")
    (box,) = [node for node in tree["nodes"] if node.get("role", {}).get("value") == "textbox"]
    assert "restaurant" in box["description"]["value"]

    stage.page.keyboard.press("Tab")
    stage.page.keyboard.press("Enter")

    expect(stage.field()).to_have_value(FIXED)
    expect(stage.field()).to_be_focused()


def test_fields_added_later_join_their_set_and_removed_ones_leave_nothing(stage):
    stage.open('<form method="post" action="/results"><button>Submit</button></form>', state=None)
    stage.page.evaluate(
        "(html) => document.forms[0].insertAdjacentHTML('afterbegin', html)", FIELDS
    )
    stage.write([TYPO, GOOD[1]])
    expect(stage.suggestion("restaurant")).to_be_visible()

    stage.field().evaluate("(field) => field.remove()")

    expect(stage.page.locator("paragate-hints")).to_have_count(1)
    stage.submit()
    assert stage.delivered(stage.host.only_post()["paragate_receipt"]) == [[GOOD[1]]]


def test_hints_go_where_the_host_asks_and_return_when_it_sweeps_them_away(stage):
    stage.open(
        f'<input data-paragate="{PROMPT}" data-paragate-hints="side"><aside id="side"></aside>'
    )
    stage.page.evaluate("side.replaceChildren()")
    stage.field().fill(TYPO)
    expect(stage.page.locator("aside").get_by_role("button", name="restaurant")).to_be_visible()


def test_running_the_script_and_mounting_again_double_nothing(stage):
    stage.open(script=stage.script() * 2)
    mount(stage)
    expect(stage.page.locator("paragate-hints")).to_have_count(2)
    expect(stage.notice).to_have_count(1)
    stage.write()
    stage.submit()
    stage.expect_both_got()
    assert len(stage.relay.accepted) == 1


def test_mounting_for_the_next_task_starts_a_session_of_its_own(stage):
    stage.open(FIELDS, script=stage.script(""), state=None)
    receipts = []
    for task, texts in enumerate([GOOD, GOOD[::-1]]):
        mount(stage, f"worker: 12, submission: {task + 1}")
        stage.write(texts)
        receipts.append(stage.page.evaluate("Paragate.widget.submit()"))
    assert [stage.delivered(receipt) for receipt in receipts] == [[GOOD], [GOOD[::-1]]]


def test_destroy_leaves_the_page_as_it_was(stage):
    stage.open(script=stage.script(""), state=None)
    before = stage.page.locator("form").inner_html()
    mount(stage)
    assert not stage.page.evaluate("Paragate.widget.check()")

    stage.page.evaluate("Paragate.widget.destroy()")

    assert stage.page.locator("form").inner_html() == before
    stage.submit()
    assert stage.host.only_post() == {"p1": "", "p2": ""}


def test_fields_in_the_hosts_own_shadow_root_work(stage):
    markup = f'<div id="app"><template shadowrootmode="open">{FORM}</template></div>'
    stage.open(markup, script=stage.script(""), state=None)
    mount(stage, "root: app.shadowRoot")
    stage.write([TYPO, GOOD[1]])
    stage.suggestion("restaurant").click()
    stage.submit()
    stage.expect_both_got([FIXED, GOOD[1]])


def test_reacts_controlled_inputs_get_suggestions_restored_drafts_and_a_receipt(stage):
    stage.host.serve("/react.js", node_module("react/umd/react.production.min.js"))
    stage.host.serve("/dom.js", node_module("react-dom/umd/react-dom.production.min.js"))
    app = f"""
      function Task() {{
        const [text, setText] = React.useState("");
        const [receipt, setReceipt] = React.useState("");
        React.useEffect(() => {{
          const widget = Paragate.mount({{project: "{stage.project["public_key"]}", manual: true}});
          return () => widget.destroy();
        }}, []);
        const send = () => Paragate.widget.check() && setReceipt(Paragate.widget.submit());
        const h = React.createElement;
        return h("div", null,
          h("textarea", {{"data-paragate": "{PROMPT}", value: text,
                         onChange: (event) => setText(event.target.value)}}),
          h("output", null, text), h("button", {{onClick: send}}, "Submit"),
          receipt && h("code", null, receipt));
      }}
      document.addEventListener("paragate:delivery", (event) => window.delivery = event.detail);
      ReactDOM.createRoot(app).render(React.createElement(Task));"""
    libraries = '<script src="/react.js"></script><script src="/dom.js"></script>'
    script = f'{stage.script("")}<script type="module">{app}</script>'
    stage.open(f'<div id="app"></div>{libraries}', script=script)
    stage.field().fill(TYPO)
    stage.suggestion("restaurant").click()
    expect(stage.page.locator("output")).to_have_text(FIXED)

    stage.page.reload()
    expect(stage.page.locator("output")).to_have_text(FIXED)
    stage.submit()

    receipt = stage.page.locator("code").inner_text()
    assert stage.delivered(receipt) == [[FIXED]]
    delivery = stage.page.wait_for_function("window.delivery").json_value()
    assert (delivery["outcome"], delivery["confirmation"]["receipt"]) == ("delivered", receipt)
