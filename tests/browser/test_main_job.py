"""The whole product: typing, hints, reputation, the gate and its webhooks."""

from playwright.sync_api import expect

from tests.support.loopback import wait_until
from tests.support.receiver import Receiver

GOOD = {
    "Please find me a cheap bakery that is open late in Ghent": [
        "Where is an inexpensive bakery with late hours in Ghent?",
        "I am looking for an affordable late-night bakery in Ghent",
        "Show low-cost bakeries in Ghent that stay open until late",
    ]
}
MORE = [
    "Can you tell me when the last tram leaves for the harbour",
    "I would like to book a haircut for next Tuesday morning",
    "Please send a reminder about the rent to my flatmate",
]


def test_an_honest_worker_is_paid_and_a_word_dropper_is_held(server, page):
    page.set_default_timeout(60_000)
    with Receiver() as receiver:
        project = server.create_project(
            prompts=[{"text": text} for text in [*GOOD, *MORE]],
            settle_seconds=1,
            grace_seconds=0,
            webhook_url=receiver.url,
        )
        first, *others = (prompt["id"] for prompt in project["prompts"])

        page.goto(server.open_session(project, "diligent", "a", prompt_ids=[first])["task_url"])
        fields, (texts,) = page.get_by_role("textbox"), GOOD.values()
        fields.first.press_sequentially(texts[0].replace("inexpensive", "inexpensve"))
        page.get_by_role("button", name="inexpensive", exact=True).click()
        expect(fields.first).to_have_value(texts[0])
        fields.nth(1).fill(texts[1])
        fields.nth(2).fill(texts[2])
        submit(page)
        assert server.decision(project, "a")["decision"] == "pay"

        page.goto("about:blank")
        session = server.open_session(project, "dropper", "b", prompt_ids=others)
        before = server.api("GET", "/api/v1/workers/dropper")["reputation"]
        page.goto(session["task_url"])
        shortened = [prompt.split(maxsplit=n)[-1] for prompt in MORE for n in (1, 2, 3)]
        for index, text in enumerate(shortened):
            fields.nth(index).fill(text)
        submit(page)
        assert server.decision(project, "b")["decision"] == "hold"
        assert server.api("GET", "/api/v1/workers/dropper")["reputation"] < min(0.5, before)

        def decisions():
            events = receiver.events(project["webhook_secret"])
            return [(event["data"]["worker"], event["data"]["decision"]) for event in events]

        wait_until(lambda: len(decisions()) == 2, "both webhooks")
        assert decisions() == [("diligent", "pay"), ("dropper", "hold")]

        page.goto(session["status_url"])
        expect(page.get_by_role("heading", level=1)).to_have_text("Your payment is on hold")
        expect(page.get_by_role("list")).to_contain_text("the last tram")
        page.get_by_role("textbox").fill("I thought <b>shorter</b> was wanted.")
        page.get_by_role("button", name="Send appeal").click()
        expect(page.locator("blockquote")).to_have_text("I thought <b>shorter</b> was wanted.")
        (appeal,) = server.api("GET", "/api/v1/appeals?worker=dropper")["items"]
        server.api("POST", f"/api/v1/appeals/{appeal['id']}", {"outcome": "upheld"})
        page.reload()
        expect(page.get_by_role("heading", level=1)).to_have_text("Your work is accepted")
        wait_until(lambda: ("dropper", "pay") in decisions(), "the released payment")


def submit(page):
    page.get_by_role("button", name="Submit").click()
    page.get_by_role("heading", name="Your work has arrived").wait_for()
