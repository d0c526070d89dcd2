"""Real host tools, each in a virtual environment of its own. See docs/hosts.md."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.host_site import HostSite
from tests.support.loopback import wait_until
from tests.support.relay import Relay
from tests.support.widget_stage import Stage

FOLDER = os.environ.get("PARAGATE_TEST_HOSTS")
collect_ignore_glob = [] if FOLDER else ["test_*.py"]


@pytest.fixture
def stage(page, server):
    with Relay(server.url) as relay, HostSite() as host:
        yield Stage(page=page, server=server, relay=relay, host=host)


@pytest.fixture
def install():
    """Returns the folder of the environment's commands."""

    def install(name, version):
        venv = Path(FOLDER).expanduser().resolve() / name
        if not venv.exists():
            subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "-q", f"{name}=={version}"], check=True)
        return venv / "bin"

    return install


@pytest.fixture
def start(tmp_path):
    """Runs a server's command, with `{port}` filled in, until the test ends. Returns its URL."""
    processes = []

    def start(*command, env=None):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        arguments = [str(part).replace("{port}", str(port)) for part in command]
        processes.append(process := subprocess.Popen(arguments, cwd=tmp_path, env=env))

        def listens():
            assert process.poll() is None, "the host tool stopped"
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        wait_until(listens)
        return f"http://127.0.0.1:{port}"

    yield start
    for process in processes:
        process.kill()
        process.wait()
