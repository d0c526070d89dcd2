import json
import socket
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection

from tests.support.loopback import wait_until
from tests.support.server import Server


def paragate(*arguments, cwd):
    command = [sys.executable, "-m", "paragate", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=120)


def refuses_connections(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(url.rpartition(":")[2]))) != 0


def test_work_keys_and_tokens_outlive_a_killed_server(tmp_path):
    with Server(tmp_path, api_key="", session_seconds=1) as first:
        first.key = first.printed("Admin key:")
        project = first.create_project(prompts=[{"text": "Dim the hall lights"}], settle_seconds=0)
        early, late = (first.open_session(project, f"w{n}", f"s{n}") for n in (1, 2))
        one = {"prompt_id": early["prompts"][0]["id"], "texts": ["Make the hallway less bright"]}
        first.api("POST", "/api/v1/submissions", {"sets": [one]}, token=early["token"])
        first.process.kill()
        wait_until(lambda: refuses_connections(first.url), "the children to end with their parent")
    time.sleep(1)

    with Server(tmp_path, api_key="") as second:
        assert second.printed("Admin key:") is None
        second.key = first.key
        expired = second.request("POST", "/api/v1/drafts", {"seq": 1, **one}, token=late["token"])
        assert (expired.status, "expired" in expired.json()["detail"]) == (401, True)
        second.api("POST", "/api/v1/submissions", {"sets": [one]}, token=late["token"])
        assert [second.decision(project, id_)["decision"] for id_ in ("s1", "s2")] == ["pay"] * 2
    assert second.process.returncode == 0
    assert first.key.encode() not in b"".join(p.read_bytes() for p in tmp_path.glob("*.db*"))


def test_a_stopping_server_refuses_newcomers_and_takes_the_submission_under_way(tmp_path):
    with Server(tmp_path) as server:
        project = server.create_project(prompts=[{"text": "Dim the hall lights"}])
        session = server.open_session(project, "w1", "s1")
        one = {"prompt_id": session["prompts"][0]["id"], "texts": ["Make the hallway less bright"]}
        body = json.dumps({"sets": [one]}).encode()
        headers = {"Authorization": f"Bearer {session['token']}", "Content-Length": len(body)}
        with closing(HTTPConnection(server.url.removeprefix("http://"), timeout=60)) as slow:
            slow.request("POST", "/api/v1/submissions", body[:20], headers)
            server.api("GET", "/api/v1/projects")  # by now it has the first part
            server.process.terminate()
            wait_until(lambda: refuses_connections(server.url), "the port to close")
            slow.send(body[20:])
            assert slow.getresponse().status == 200
        assert server.process.wait(60) == 0
    assert (tmp_path / "paragate.db").stat().st_mode & 0o077 == 0


def test_a_public_address_with_a_path_is_explained(tmp_path):
    result = paragate("serve", "--public-url", "https://example.org/tasks", cwd=tmp_path)
    assert (result.returncode, "without a path" in result.stderr) == (1, True)


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = paragate("serve", "--port", str(taken.getsockname()[1]), cwd=tmp_path)
    assert (result.returncode, "--port" in result.stderr) == (1, True)
    assert "Traceback" not in result.stderr


def test_help_loads_no_model():
    script = (
        "import sys; from paragate.cli.main import main; main(['--help'], standalone_mode=False);"
        "print({'torch', 'onnxruntime', 'sklearn', 'sqlalchemy'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "serve" in printed
    assert printed.endswith("set()\n")
