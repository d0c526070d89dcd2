"""A Japanese project on a real server, from the keystroke to the gate."""

import aiohttp
from playwright.sync_api import expect

from tests.support.host_site import HostSite

PROMPT = "明日の朝に京都行きの新幹線を予約してください"
GOOD = [
    "京都へ行く新幹線を明日の午前で取ってほしい",
    "あした朝の京都方面の新幹線の席をお願いできますか",
    "明朝の京都行き新幹線のチケットを押さえて",
]
DROPPED = [
    "朝に京都行きの新幹線を予約してください",
    "京都行きの新幹線を予約してください",
    "京都行きの新幹線",
]


def new_project(server):
    prompts = [{"text": PROMPT, "slots": ["京都"]}]
    return server.create_project(language="ja", settle_seconds=0, prompts=prompts)


def test_a_project_says_which_checks_are_off_and_refuses_an_unknown_language(server):
    assert new_project(server)["checks_off"] == ["misspelling", "linguistic", "answering"]
    assert server.create_project()["checks_off"] == []
    body = {"name": "Test", "language": "xx"}
    refusal = server.request("POST", "/api/v1/projects", body, token=server.key)
    assert refusal.status == 422
    assert "en, ja" in refusal.json()["detail"]


async def test_honest_work_is_paid_dropped_words_are_held_and_meaning_is_hinted(server):
    project = new_project(server)
    prompt_id = project["prompts"][0]["id"]
    for worker, texts in (("ja-honest", GOOD), ("ja-dropper", DROPPED)):
        token = server.open_session(project, worker, worker)["token"]
        sets = [{"prompt_id": prompt_id, "texts": texts}]
        server.api("POST", "/api/v1/submissions", {"sets": sets}, token=token)
    assert server.decision(project, "ja-honest")["decision"] == "pay"
    assert server.decision(project, "ja-dropper")["decision"] == "hold"

    texts = [
        GOOD[0],
        "京都の名物はおいしかったです",
        "明日の朝に、京都行きの新幹線を予約してください。",
    ]
    async with (
        aiohttp.ClientSession() as http,
        http.ws_connect(f"{server.url}/api/v1/stream") as ws,
    ):
        await ws.send_json({"token": server.open_session(project, "ja-typist", "t")["token"]})
        await ws.send_json({"seq": 1, "prompt_id": prompt_id, "texts": texts})
        answers = [await ws.receive_json(timeout=60) for _ in range(2)]
    kinds = [[[hint["kind"] for hint in each] for each in answer["hints"]] for answer in answers]
    assert kinds == [[[], [], ["repeat"]], [[], ["meaning"], ["repeat"]]]


def test_the_widget_mends_a_slot_and_sees_a_repeat_without_spaces(browser, server, page):
    key = new_project(server)["public_key"]
    markup = f"""<form><textarea data-paragate="{PROMPT}"></textarea></form>
    <script src="{server.url}/widget.js" data-project="{key}" defer></script>"""
    with HostSite() as host:
        page.goto(host.serve_page(markup) + "?workerId=ja-browser&assignmentId=a1")
        field, hints = page.locator("textarea"), page.locator("paragate-hints")
        field.press_sequentially("あしたきょうとへ行く")
        page.get_by_role("button", name="京都", exact=True).click()
        expect(field).to_have_value("あした京都へ行く")

        field.fill(PROMPT.replace("に", "に、"))
        expect(hints).to_contain_text("This is the original sentence")
