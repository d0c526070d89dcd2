"""Bad input gets a 4xx that names the cause."""

import gzip

import pytest

from paragate import limits


@pytest.fixture(scope="module")
def project(server):
    return server.create_project(prompts=[{"text": "Water the ferns on the balcony"}])


@pytest.fixture(scope="module")
def session(server, project):
    return server.open_session(project, "bad-input", "s1")


def assert_problem(answer, status, cause):
    assert (answer.status, answer.headers["Content-Type"]) == (status, "application/problem+json")
    assert cause in answer.json()["detail"]


@pytest.mark.parametrize("path", ["/api/v1/drafts", "/api/v1/submissions", "/api/v1/projects"])
@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"seq": 1,', 400, "Invalid JSON"),
        (b"", 400, "Invalid JSON"),
        (b'{"name": "caf\xe9"}', 400, "not UTF-8"),
        (b'{"name": "\\ud83d"}', 400, "Invalid JSON"),
        pytest.param(b"[" * 100_000, 400, "Invalid JSON", id="nested"),
        (b"[]", 422, "object"),
        (b"{}", 422, "Field required"),
    ],
)
def test_an_unreadable_body(server, session, path, body, status, cause):
    token = server.key if "projects" in path else session["token"]
    assert_problem(server.request("POST", path, body, token=token), status, cause)


def test_a_wrong_or_missing_token(server, session):
    for token in ("nonsense", "é", session["token"][:-4] + "AAAA", server.key):
        assert_problem(server.request("POST", "/api/v1/drafts", {}, token=token), 401, "token")
    assert_problem(server.request("POST", "/api/v1/drafts", {}), 401, "Authorization")


def test_every_requester_call_needs_a_key(server, session):
    paths = server.api("GET", "/openapi.json")["paths"]
    open_to_workers = set()
    for path, operations in paths.items():
        for method, operation in operations.items():
            if any("requesterKey" in one for one in operation["security"]):
                for token in (None, session["token"]):
                    answer = server.request(method.upper(), path, token=token)
                    assert_problem(answer, 401, "requester key")
            elif path.startswith("/api/"):
                open_to_workers.add(path.removeprefix("/api/v1/"))
    assert open_to_workers == {
        *("widget/sessions", "widget/submissions", "session", "session/prompts"),
        *("drafts", "stream", "submissions"),
    }


def test_an_unknown_prompt(server, session):
    one = {"prompt_id": "nope", "texts": ["Hello"]}
    for path, body in (("drafts", {"seq": 1, **one}), ("submissions", {"sets": [one]})):
        answer = server.request("POST", f"/api/v1/{path}", body, token=session["token"])
        assert_problem(answer, 422, "Unknown prompt 'nope'")


def test_another_projects_prompt_is_unknown(server, session):
    other = server.create_project(prompts=[{"text": "Feed the goldfish"}])
    draft = {"seq": 1, "prompt_id": other["prompts"][0]["id"], "texts": [""]}
    answer = server.request("POST", "/api/v1/drafts", draft, token=session["token"])
    assert_problem(answer, 422, "Unknown prompt")


def test_an_oversized_body(server, session):
    body = b" " * (limits.WORKER_BODY_BYTES + 1)
    for data, headers in ((body, {}), (gzip.compress(body), {"Content-Encoding": "gzip"})):
        answer = server.request(
            "POST", "/api/v1/submissions", data, token=session["token"], headers=headers
        )
        assert_problem(answer, 413, "4,194,304 bytes")


def test_texts_are_taken_up_to_the_limits_and_refused_past_them(server, session):
    def draft(texts):
        body = {"seq": 1, "prompt_id": session["prompts"][0]["id"], "texts": texts}
        return server.request("POST", "/api/v1/drafts", body, token=session["token"])

    fullest = ["🌿" * limits.TEXT_CHARACTERS] * limits.TEXTS_PER_SET
    assert len(draft(fullest).json()["hints"]) == limits.TEXTS_PER_SET
    assert_problem(draft([*fullest, ""]), 422, "at most 50 items")
    assert_problem(draft([fullest[0] + "!"]), 422, "at most 5000 characters")


def test_a_misspelt_option_is_refused(server):
    body = {"name": "Typo", "setle_seconds": 0}
    assert_problem(server.request("POST", "/api/v1/projects", body, token=server.key), 422, "setle")


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/api/v1/workers/nobody", 404, "'nobody'"),
        ("/api/v1/workers/a%00b", 422, "NUL"),
        ("/api/v1/projects/nope/submissions/s1/gate", 404, "no project"),
        ("/api/v1/submissions?limit=many", 422, "limit"),
        ("/api/v1/nothing", 404, "openapi.json"),
        ("/api/v1/drafts", 405, "Method Not Allowed"),
        ("/api/v1/stream", 400, "WebSocket"),
    ],
)
def test_a_bad_address(server, path, status, cause):
    assert_problem(server.request("GET", path, token=server.key), status, cause)


def test_a_page_from_an_unlisted_origin_is_refused(server):
    project = server.create_project(origins=["https://Tasks.example/some/page"])
    claim = {"project": project["public_key"]}

    def open_from(origin):
        return server.request("POST", "/api/v1/widget/sessions", claim, headers={"Origin": origin})

    assert open_from("https://tasks.example").status == open_from(server.url).status == 200
    assert_problem(open_from("https://elsewhere.example"), 403, "origins")


def test_a_session_that_floods_is_refused_and_can_still_submit(server, project):
    session = server.open_session(project, "flooder", "s2")
    one = {"prompt_id": session["prompts"][0]["id"], "texts": ["a" * 5000] * 50}
    answers = (
        server.request("POST", "/api/v1/drafts", {"seq": n, **one}, token=session["token"])
        for n in range(200)
    )
    refusal = next(answer for answer in answers if answer.status != 200)
    assert_problem(refusal, 429, "this session")
    assert int(refusal.headers["Retry-After"]) >= 1
    sets = [one | {"texts": ["Give the balcony ferns a drink"]}]
    assert server.api("POST", "/api/v1/submissions", {"sets": sets}, token=session["token"])


def test_an_address_may_open_a_lecture_hall_of_sessions_but_not_a_flood(server):
    def open_from(address):
        headers = {"X-Forwarded-For": address}
        return server.request("POST", "/api/v1/widget/sessions", {"project": "x"}, headers=headers)

    taken = next(n for n in range(5000) if open_from("hall").status == 429)
    assert taken >= 999
    assert open_from("elsewhere").status == 404
