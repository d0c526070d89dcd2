"""From a new project to an export, in a real browser, against a real server and its models."""

import csv

from playwright.sync_api import expect

from tests.support.receiver import Receiver

BAKERY = "Please find me a cheap bakery that is open late in New Haven"
OTHERS = [
    "Can you tell me when the last tram leaves for the harbour",
    "I would like to book a haircut for next Tuesday morning",
]
GOOD = {
    BAKERY: [
        "Where is an inexpensive bakery with late hours in New Haven?",
        "I am looking for an affordable late-night bakery in New Haven",
        "Show low-cost bakeries in New Haven that stay open until late",
    ],
    OTHERS[0]: [
        "What time does the final tram to the harbour depart?",
        "When is the last harbour-bound tram?",
        "I need the departure time of the last tram going to the harbour",
    ],
    OTHERS[1]: [
        "Schedule a haircut for me next Tuesday morning",
        "Can I get my hair cut on the morning of next Tuesday?",
        "Please make me a haircut appointment for next Tuesday before noon",
    ],
}
PATIENCE = 120_000


def test_from_a_new_project_to_an_export(server, page):
    page.set_default_timeout(PATIENCE)
    page.goto(f"{server.url}/dashboard/new")
    page.get_by_label("Requester key").fill(server.key)
    page.get_by_role("button", name="Sign in").click()
    with Receiver() as receiver:
        set_up(page, receiver)
        link = launch(page, receiver)
        page.get_by_role("link", name="Overview").click()
        page.get_by_role("heading", name="No work yet").wait_for()
        work(page, link.replace("NAME", "path-diligent"), GOOD.get)
        work(page, link.replace("NAME", "path-dropper"), shortened)
        # With no reload.
        page.locator("#tiles").get_by_text("0.80 EUR").wait_for()
        page.locator("#payments-confirmed").get_by_text("0.80 EUR").wait_for()
        review(page)
    export(page)


def set_up(page, receiver):
    page.get_by_label("Name", exact=True).fill("Errands")
    page.get_by_label("One prompt a line").fill(BAKERY)
    for word in ("New", "Haven"):
        page.locator("#slot-marker").get_by_role("button", name=word).click()
    sheet = "\r\n".join(
        ["Errands, spring", "id;Sentence", *(f"{n};{one}" for n, one in enumerate(OTHERS))]
    )
    page.get_by_label("Or a file").set_input_files(
        {"name": "errands.csv", "mimeType": "text/csv", "buffer": sheet.encode("utf-16")}
    )
    page.get_by_text("Read 2 prompts").wait_for()
    page.get_by_label("A link for people you know").check()
    page.get_by_label("Pay for one task").fill("0.80")
    page.get_by_label("Currency").fill("eur")
    page.get_by_label("Webhook").fill(receiver.url)
    page.get_by_label("Days until the platform pays").fill("30")
    page.get_by_text("More options").click()
    page.get_by_label("Minutes before deciding").fill("0")

    page.get_by_role("button", name="Create project").click()
    expect(page.get_by_role("alert")).to_contain_text("deadline", timeout=PATIENCE)
    page.get_by_label("A hold, just before").select_option("pay")  # the rest is still filled in
    page.get_by_role("button", name="Create project").click()
    page.get_by_text("Created, with 3 prompts.").wait_for()


def launch(page, receiver):
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Open a preview").click()
    opened.value.locator("mark").get_by_text("New Haven", exact=True).wait_for()
    opened.value.close()
    page.get_by_role("button", name="Run the preflight").click()
    page.get_by_text("The webhook accepted").wait_for()
    expect(page.locator("#check-address")).to_contain_text("no public address")
    assert len(receiver.requests) == 1
    return page.locator("#task-link").inner_text()


def shortened(prompt):
    return [prompt.split(maxsplit=n)[-1] for n in (1, 2, 3)]


def work(page, link, write):
    with page.context.browser.new_context() as own_browser:
        task = own_browser.new_page()
        task.set_default_timeout(PATIENCE)
        task.goto(link)
        for index, text in enumerate(text for prompt in GOOD for text in write(prompt)):
            task.get_by_role("textbox").nth(index).fill(text)
        task.get_by_role("button", name="Submit").click()
        task.get_by_role("heading", name="Your work has arrived").wait_for()


def review(page):
    page.locator("#menu-review").click()
    page.locator("[data-text].current").wait_for()
    expect(page.locator(".case h2")).to_contain_text("path-dropper")
    expect(page.locator(".set del").first).to_have_text("Please")
    page.keyboard.type("r")
    page.get_by_text("1 submission will be rejected in 15 minutes").wait_for()

    page.get_by_role("link", name="Paid sample").click()
    page.locator("#estimate").wait_for()
    page.locator("[data-text].current").wait_for()
    # Whatever the model said: the first paraphrase is correct, and the second is not.
    page.keyboard.type("0s02c")
    page.get_by_text("Reviewers found 0 in 1 checked").wait_for()


def export(page):
    page.get_by_role("link", name="Export and import").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        exported = {row["paraphrase"] for row in csv.DictReader(file)}
    assert GOOD[BAKERY][0] in exported
    assert GOOD[BAKERY][1] not in exported
    assert exported <= {text for texts in GOOD.values() for text in texts}

    results = (
        f"worker,source,paraphrase\npath-filed,{OTHERS[0]},When is the final tram to the port?"
    )
    page.get_by_label("Results file").set_input_files(
        {"name": "results.csv", "mimeType": "text/csv", "buffer": results.encode()}
    )
    page.get_by_role("button", name="Import").click()
    page.get_by_role("heading", name="Imported").wait_for()
    page.get_by_role("link", name="Submissions").click()
    page.get_by_role("link", name="path-filed", exact=True).wait_for()
