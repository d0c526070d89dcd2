from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)> Get the door open"


def test_a_reviewer_accepts_a_candidate_from_the_review_queue(browser, server, page):
    project = server.create_project()["id"]
    made = [
        {"source": "Open the door", "paraphrase": text, "model": "a", "origin": "machine"}
        for text in (MARKUP, "Shut it")
    ]
    server.api("POST", f"/api/v1/projects/{project}/candidates", {"candidates": made})

    page.goto(f"{server.url}/dashboard/projects/{project}/review")
    page.locator("input[name=key]").fill(server.key)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Machine-made").click()
    expect(page.locator("#systems")).to_have_text("System 1 on this page: a")
    page.get_by_role("checkbox", name=MARKUP).check()
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("#candidates tbody tr")).to_have_count(1)

    export = server.request(
        "GET", f"/api/v1/projects/{project}/export?format=jsonl", token=server.key
    )
    assert (export.json()["paraphrase"], export.json()["origin"]) == (MARKUP, "machine")
