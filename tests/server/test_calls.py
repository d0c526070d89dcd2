"""The documented calls, on a real server with the real models."""

import csv
import io
from urllib.parse import quote

import aiohttp
import pytest

from paragate.checks.results import LABELS

PROMPT = {"text": "Find a quiet library near Dundee", "slots": ["Dundee"]}
GOOD = ["Where is a peaceful library close to Dundee?", "I need a calm library around Dundee"]


@pytest.fixture
def project(server):
    return server.create_project(prompts=[PROMPT], settle_seconds=0, grace_seconds=0)


def submit(server, session, texts):
    sets = [{"prompt_id": session["prompts"][0]["id"], "texts": texts}]
    return server.request("POST", "/api/v1/submissions", {"sets": sets}, token=session["token"])


def test_a_draft_gets_a_list_of_hints_for_each_text(server, project):
    session = server.open_session(project, "drafter", "s1")
    texts = [GOOD[0], "Is there a calm libary around Dundee?", "Find me a calm library", ""]
    draft = {"seq": 7, "prompt_id": project["prompts"][0]["id"], "texts": texts}
    answer = server.api("POST", "/api/v1/drafts", draft, token=session["token"])
    good, (typo,), no_slot, (empty,) = answer["hints"]
    assert (answer["seq"], good) == (7, [])
    assert (texts[1][typo["start"] : typo["end"]], typo["suggestions"][0]) == ("libary", "library")
    assert ("missing_slot", "block") in [(hint["kind"], hint["severity"]) for hint in no_slot]
    assert set(empty) == {"kind", "severity", "message"}


async def test_the_stream_answers_quickly_then_deeply_and_survives_a_bad_draft(server, project):
    session = server.open_session(project, "streamer", "s1")
    texts = ["The library in Dundee was demolished by my uncle last year."]
    draft = {"seq": 2, "prompt_id": session["prompts"][0]["id"], "texts": texts}
    async with (
        aiohttp.ClientSession() as http,
        http.ws_connect(f"{server.url}/api/v1/stream") as ws,
    ):
        await ws.send_json({"token": session["token"]})
        await ws.send_json(draft | {"seq": 1, "prompt_id": "nope"})
        await ws.send_json(draft)
        problem, quick, deep = [await ws.receive_json(timeout=60) for _ in range(3)]
    assert (problem["seq"], problem["status"]) == (1, 422)
    assert quick == server.api("POST", "/api/v1/drafts", draft, token=session["token"])
    assert (deep["seq"], deep["deep"]) == (2, True)
    assert "warn" in [hint["severity"] for hint in deep["hints"][0]]


async def test_the_stream_closes_on_a_wrong_token(server):
    async with (
        aiohttp.ClientSession() as http,
        http.ws_connect(f"{server.url}/api/v1/stream") as ws,
    ):
        await ws.send_str("wrong")
        assert (await ws.receive_json(timeout=60))["status"] == 401
        assert (await ws.receive(timeout=60)).type is aiohttp.WSMsgType.CLOSE


def test_good_work_is_assessed_and_paid_whatever_its_ids_hold(server, project):
    worker, submission = "=wörker/{1} <b>", "a/b?c#d"
    session = server.open_session(project, worker, submission)
    receipt = submit(server, session, GOOD).json()["receipt"]
    assert submit(server, session, GOOD).json()["receipt"] == receipt
    assert submit(server, session, GOOD[:1]).status == 409

    in_path, base = quote(submission, safe=""), f"/api/v1/projects/{project['id']}"
    assert server.decision(project, in_path)["decision"] == "pay"
    (one,) = server.api("GET", f"{base}/submissions/{in_path}")["sets"]
    assert set(one["assessment"]["texts"][0]["scores"]) == {"incorrect", *LABELS}
    assert server.api("GET", f"/api/v1/workers/{quote(worker, safe='')}")["reputation"] > 0.7
    upload = server.request("GET", f"{base}/decisions.csv", token=server.key).body.decode()
    assert list(csv.reader(io.StringIO(upload)))[1] == [submission, f"'{worker}", "x", ""]
    assert worker not in server.log.read_text()


def test_a_static_page_is_verified_by_its_receipt(server, project):
    claim = {"project": project["public_key"], "worker": "static", "submission": "s1"}
    sets = [{"prompt": PROMPT, "texts": GOOD}]
    sent = server.api("POST", "/api/v1/widget/submissions", claim | {"sets": sets})
    base = f"/api/v1/projects/{project['id']}"
    assert server.api("GET", f"{base}/submissions/s1/gate")["decision"] == "pending"
    assert server.request("GET", "/api/v1/workers/static", token=server.key).status == 404

    named = {"submission": "s1", "worker": "static", "receipt": sent["receipt"]}
    (answer,) = server.api("POST", f"{base}/gate", {"submissions": [named]})["submissions"]
    assert answer["verified"]
    assert server.decision(project, "s1")["decision"] == "pay"


def test_a_blocked_worker_is_refused_with_a_link_to_the_reasons(server, project):
    server.api("POST", "/api/v1/workers/unwelcome/mark", {"action": "block"})
    path, body = (
        f"/api/v1/projects/{project['id']}/sessions",
        {"worker": "unwelcome", "submission": 1},
    )
    refusal = server.request("POST", path, body, token=server.key)
    assert refusal.status == 403
    assert b"has blocked this account" in server.request("GET", refusal.json()["status_url"]).body


def test_a_project_takes_a_hundred_thousand_prompts(server):
    prompts = [{"text": f"Play track number {n} from my library"} for n in range(100_000)]
    project = server.create_project(prompts=prompts)
    assert len({prompt["id"] for prompt in project["prompts"]}) == 100_000
    assert len(server.open_session(project, "one-of-many", "s1")["prompts"]) == 5


def test_lists_are_paged_by_key(server, project):
    for n in range(5):
        server.open_session(project, "pager", f"s{n}")
    seen, path = [], f"/api/v1/submissions?project={project['id']}&limit=2"
    page = server.api("GET", path)
    while seen.extend(one["submission"] for one in page["items"]) or page["next"]:
        page = server.api("GET", f"{path}&before={page['next']}")
    assert seen == ["s4", "s3", "s2", "s1", "s0"]


def test_only_widget_calls_are_open_to_other_origins(server):
    assert server.request("OPTIONS", "/api/v1/drafts").headers["Access-Control-Allow-Origin"] == "*"
    listing = server.request("GET", "/api/v1/projects", token=server.key)
    assert "Access-Control-Allow-Origin" not in listing.headers


def test_the_server_is_healthy_once_it_says_that_it_is_ready(server):
    assert server.request("GET", "/healthz").json() == {"status": "ready"}


def test_metrics_count_hints_and_queues(server, project):
    def metrics():
        text = server.request("GET", "/metrics", token=server.key).body.decode()
        return dict(line.rsplit(" ", 1) for line in text.splitlines() if line[0] != "#")

    session = server.open_session(project, "measured", "s1")
    draft = {"seq": 1, "prompt_id": session["prompts"][0]["id"], "texts": GOOD}
    name = 'paragate_hint_seconds_count{depth="quick"}'
    before = float(metrics()[name])
    server.api("POST", "/api/v1/drafts", draft, token=session["token"])
    assert float(metrics()[name]) == before + 1
    assert {f"paragate_{one}_oldest_seconds" for one in ("backlog", "holds", "outbox")} < set(
        metrics()
    )
