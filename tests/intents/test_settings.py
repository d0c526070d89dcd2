"""The dashboard's forms for intents, in a browser."""

from playwright.sync_api import expect

from tests.support.requests import PROMPTS


def test_a_project_is_set_up_by_intent_and_its_wording_follows(server, page):
    page.goto(f"{server.url}/dashboard/new")
    page.get_by_label("Requester key").fill(server.key)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("Name", exact=True).fill("Set up by intent")
    lines = (f"intent: {one['intent']}\n{one['text']}" for one in PROMPTS)
    page.get_by_label("One prompt a line").fill("\n".join(lines))
    page.get_by_text("The task page's rules and example").click()
    page.get_by_label("Example", exact=True).fill("Call Mia\n+ Ring Mia")
    page.get_by_text("The same intent").click()
    assert page.get_by_label("Rules", exact=True).input_value().startswith("Ask for the same")
    page.get_by_role("button", name="Create").click()
    page.wait_for_url("**/launch*")
    base = page.url.partition("/launch")[0]
    options = server.api("GET", f"/api/v1/projects/{base.rpartition('/')[2]}")["options"]
    chosen = [options[name] for name in ("accept", "rules", "example")]
    assert chosen == ["intent", None, "Call Mia\n+ Ring Mia"]

    page.goto(f"{base}/prompts")
    page.get_by_role("link", name="Play some music").click()
    page.get_by_label("Intent").fill("weather")
    page.get_by_role("button", name="Save intent").click()
    expect(page.locator("#about code")).to_have_text("weather")
