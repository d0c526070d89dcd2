"""Accepting by intent from the task page to the export, on a real server with the real models."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.loopback import wait_until
from tests.support.requests import ABOUT_RAIN, PROMPTS, REQUESTS


def opened(server, worker, **options):
    project = server.create_project(accept="intent", prompts=PROMPTS, settle_seconds=0, **options)
    first = project["prompts"][0]["id"]
    return project, server.open_session(project, worker, "s1", prompt_ids=[first])


def test_the_first_submission_is_judged_by_intent_and_again_after_a_change(server):
    project, session = opened(server, "first-by-intent")
    texts = [*REQUESTS["book_table"][1:3], ABOUT_RAIN]
    work = {"sets": [{"prompt_id": session["prompts"][0]["id"], "texts": texts}]}
    server.api("POST", "/api/v1/submissions", work, token=session["token"])
    assert server.decision(project, "s1")["decision"] == "pay"
    path = f"/api/v1/projects/{project['id']}"

    def misfits():
        (judged,) = server.api("GET", f"{path}/submissions/s1")["sets"]
        return [one for one in judged["assessment"]["findings"] if one["kind"] == "intent"]

    (found,) = misfits()
    assert (found["text_index"], "“weather”" in found["message"]) == (2, True)
    export = server.request("GET", f"{path}/export?format=jsonl&include=all", token=server.key)
    rows = list(map(json.loads, export.body.splitlines()))
    assert (rows[2]["intent"], rows[2]["accepted"]) == ("book_table", False)

    server.api("POST", f"{path}/prompts", {"prompts": [PROMPTS[0] | {"intent": "weather"}]})
    wait_until(lambda: not misfits(), "a job to judge the texts again")


def test_the_page_follows_the_mode_and_a_hint_names_the_other_intent(server, page):
    _, session = opened(server, "hinted-by-intent")
    page.goto(session["task_url"])
    expect(page.get_by_text("Ask for the same thing as each sentence")).to_be_visible()
    expect(page.get_by_text("Asks for something else")).to_be_visible()
    page.get_by_label("Version 1").fill(ABOUT_RAIN)
    page.get_by_label("Version 2").focus()
    expect(page.get_by_text("It reads more like “weather”.").first).to_be_visible(timeout=30_000)


def test_the_requester_edits_the_wording_but_not_the_rules_that_hold_pay(server, page):
    own = {"rules": "Talk to our <b>bot</b>.\nBe brief.", "example": "Call [[Mia]]\n+ Ring Mia"}
    page.goto(opened(server, "reads-own-wording", **own)[1]["task_url"])
    for text in ("Talk to our <b>bot</b>.", "Be brief.", "Ring Mia", "never answer it"):
        expect(page.get_by_text(text)).to_be_visible()
    expect(page.locator("#example mark")).to_have_text("Mia")
    expect(page.get_by_text("Oban")).to_have_count(0)


@pytest.mark.parametrize("wording", [{"example": "Call Mia\nRing Mia"}, {"rules": " \n "}])
def test_wording_that_cannot_be_shown_is_refused(server, wording):
    answer = server.request("POST", "/api/v1/projects", {"name": "x"} | wording, token=server.key)
    assert answer.status == 422


def test_the_usual_wording_sent_back_goes_on_following_the_mode(server):
    guide = opened(server, "sends-wording-back")[1]["guide"]
    project = server.create_project(rules="\r\n".join([guide["lead"], *guide["rules"]]))
    assert project["options"]["rules"] is None
