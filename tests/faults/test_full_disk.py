import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.support.postgres import Cluster
from tests.support.server import Server


@pytest.fixture
def small_disk():
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=100m", "tmpfs", folder]
        if subprocess.run(mount, check=False).returncode:
            pytest.skip("mounting a small disk needs root")
        yield Path(folder)
        subprocess.run(["umount", folder], check=True)


@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
def test_a_full_disk_gives_an_error_and_no_acknowledgement(engine, small_disk, tmp_path, request):
    with ExitStack() as stack:
        database = f"sqlite:///{small_disk}/test.db"
        if engine == "postgresql":
            binaries = request.getfixturevalue("postgres_binaries")
            database = stack.enter_context(Cluster(binaries, small_disk)).new_database()
        server = stack.enter_context(Server(tmp_path, database=database, role="web"))
        project = server.create_project(prompts=[{"text": "Lock the back door"}])
        sessions = [server.open_session(project, f"w{n}", f"s{n}") for n in range(60)]
        texts = [bytes(range(n, n + 50)).hex() * 40 for n in range(20)]

        def submit(session):
            sets = [{"prompt_id": session["prompts"][0]["id"], "texts": texts}]
            body = {"sets": sets}
            return server.request("POST", "/api/v1/submissions", body, token=session["token"])

        with suppress(OSError):
            (small_disk / "filler").write_bytes(bytes(100 * 2**20))
        statuses = [submit(session).status for session in sessions]
        (small_disk / "filler").unlink()

        assert 503 in statuses
        for n, status in enumerate(statuses):
            stored = server.api("GET", f"/api/v1/projects/{project['id']}/submissions/s{n}")["sets"]
            assert (status, [one["texts"] for one in stored]) in [(200, [texts]), (503, [])]
        assert {submit(session).status for session in sessions} == {200}
