"""A real `paragate serve` on loopback."""

import json
import os
import subprocess
import sys
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from email.message import Message

from tests.support.loopback import wait_until

ADMIN_KEY = "test-admin-key-0123456789"


@dataclass
class Answer:
    status: int
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)


class Server:
    def __init__(self, folder, *arguments, command="serve", wait=True, **settings):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("PARAGATE_") or name == "PARAGATE_MODELS_FOLDER"
        }
        settings = {"api_key": ADMIN_KEY, "port": 0} | settings
        self.key = settings["api_key"]
        self.database = settings.get("database", f"sqlite:///{folder / 'paragate.db'}")
        self._ready_line = "Paragate is ready" if command == "serve" else "Task:"
        self.log = folder / f"server-{time.monotonic_ns()}.log"
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "paragate", command, *arguments],
                cwd=folder,
                env=inherited | {f"PARAGATE_{k.upper()}": str(v) for k, v in settings.items()},
                stdout=log,
                stderr=log,
            )
        if wait:
            self.wait_until_ready()

    def is_ready(self):
        if said := self.printed(self._ready_line):
            self.url = "/".join(said.split()[-1].split("/")[:3])
        return bool(said)

    def wait_until_ready(self):
        try:
            wait_until(self.is_ready, seconds=900)  # it may download models
        except BaseException:
            self.stop()
            raise

    def printed(self, start):
        text = self.log.read_text(encoding="utf-8", errors="replace")
        for line in text.splitlines():
            if line.startswith(start):
                return line.removeprefix(start).strip()
        assert self.process.poll() is None, text
        return None

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def request(self, method, path, body=None, *, token=None, headers=None):
        """`body` is bytes, or anything else to send as JSON. `path` may be a whole address."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        sent = {"Content-Type": "application/json"} | (headers or {})
        if token:
            sent["Authorization"] = f"Bearer {token}"
        url = path if path.startswith(self.url) else self.url + path
        try:
            response = urllib.request.urlopen(
                urllib.request.Request(url, data, sent, method=method), timeout=120
            )
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return Answer(response.status, response.headers, response.read())

    def api(self, method, path, json=None, *, token=None):
        """The answer's JSON, with the admin key unless a token is given. Fails on an error."""
        answer = self.request(method, path, json, token=token or self.key)
        assert answer.status == 200, (answer.status, answer.body)
        return answer.json()

    def create_project(self, **body):
        return self.api("POST", "/api/v1/projects", {"name": "Test"} | body)

    def open_session(self, project, worker, submission, **more):
        body = {"worker": worker, "submission": submission} | more
        return self.api("POST", f"/api/v1/projects/{project['id']}/sessions", body)

    def decision(self, project, submission):
        """Waits for the gate to say something other than pending."""

        def decided():
            gate = self.api(
                "GET", f"/api/v1/projects/{project['id']}/submissions/{submission}/gate"
            )
            return gate if gate["decision"] != "pending" else None

        return wait_until(decided, seconds=120)
