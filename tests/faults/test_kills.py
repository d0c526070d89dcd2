"""SIGKILL at random moments, a database that restarts, and a receiver that hangs and fails."""

import json
import os
import random
import signal
import socket
import threading
import time
from collections import defaultdict
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path

from tests.support.loopback import wait_until
from tests.support.receiver import Receiver
from tests.support.server import Server

KILLS = 100
TEXTS = ["Turn the kitchen heating down a little", "Make it slightly cooler in the kitchen"]


class Crowd(threading.Thread):
    """Submits without pause and repeats what got no answer, as the widget does."""

    def __init__(self, web, project):
        super().__init__(daemon=True)
        self.web, self.project = web, project
        self.acknowledged, self.statuses, self.done = [], set(), threading.Event()

    def run(self):
        for n in range(3000):
            named = {"worker": f"w{n}", "submission": f"s{n}"}
            path = f"/api/v1/projects/{self.project['id']}/sessions"
            if not (session := self._post(path, named, self.web.key)):
                return
            sets = [{"prompt_id": session["prompts"][0]["id"], "texts": TEXTS}]
            if self._post("/api/v1/submissions", {"sets": sets}, session["token"]):
                self.acknowledged.append(f"s{n}")
            time.sleep(0.05)

    def _post(self, path, body, token):
        while not self.done.is_set():
            with suppress(OSError, HTTPException):
                answer = self.web.request("POST", path, body, token=token)
                self.statuses.add(answer.status)
                if answer.status == 200:
                    return answer.json()
            time.sleep(0.1)
        return None


def children(node):
    pid = node.process.pid
    pids = map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())
    return [one for one in pids if b"spawn_main" in Path(f"/proc/{one}/cmdline").read_bytes()]


def test_every_acknowledged_submission_is_paid_once(database_url, tmp_path, request):
    chance = random.Random(0)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def node(role):
        return Server(tmp_path, wait=False, role=role, database=database_url, port=port)

    nodes = {"web": node("web"), "jobs": node("jobs")}
    request.addfinalizer(lambda: [one.stop() for one in nodes.values()])
    for one in nodes.values():
        one.wait_until_ready()
    web = nodes["web"]
    with Receiver() as receiver:
        project = web.create_project(
            prompts=[{"text": "Lower the temperature in the kitchen a bit"}],
            settle_seconds=0,
            shadow=True,  # every decision is a payment, though all the texts are copies
            webhook_url=receiver.url,
        )
        crowd = Crowd(web, project)
        crowd.start()
        killed = defaultdict(int)
        while sum(killed.values()) < KILLS:
            time.sleep(chance.uniform(0.2, 2.5))
            receiver.hangs = chance.random() < 0.1
            receiver.answers = [(500, {})] * chance.choice([0, 0, 3])
            role = chance.choice(["web", "web", "jobs"])
            if not nodes[role].is_ready():
                continue
            if role == "web" and chance.random() < 0.9:
                if len(alive := children(nodes["web"])) < 2:
                    continue
                os.kill(max(alive), signal.SIGKILL)  # the web process starts after the models
                killed["web process"] += 1
            else:
                nodes[role].process.kill()
                nodes[role].process.wait()
                time.sleep(0.5)
                nodes[role] = node(role)
                killed[f"{role} node"] += 1
            if database_url.startswith("postgresql") and sum(killed.values()) % 20 == 0:
                for one in nodes.values():
                    one.wait_until_ready()
                request.getfixturevalue("cluster").crash()
                time.sleep(1)
                request.getfixturevalue("cluster").start()
        crowd.done.set()
        crowd.join()
        receiver.hangs, receiver.answers = False, []

        def payments():
            ids = defaultdict(set)
            for headers, body in list(receiver.requests):
                if (data := json.loads(body)["data"]).get("decision") == "pay":
                    ids[data["submission"]].add(headers["webhook-id"])
            return ids

        wait_until(lambda: set(crowd.acknowledged) <= set(payments()), "every payment", 600)
        assert {len(ids) for ids in payments().values()} == {1}
        print(dict(killed), len(crowd.acknowledged), "acknowledged", len(receiver.ids()), "sent")
    assert len(crowd.acknowledged) > KILLS
    assert crowd.statuses <= {200, 503}
