"""A host page with the widget in it, and the steps that a worker takes there."""

import re
import secrets
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.loopback import PATIENCE_SECONDS, wait_until

PROMPT = "Book a table for two in Lisbon"
GOOD = ["Reserve a table for two people in Lisbon", "I need a Lisbon table for two guests"]
FIELDS = f"""
  <textarea name="p1" data-paragate="{PROMPT}" data-paragate-slots="Lisbon"></textarea>
  <textarea name="p2" data-paragate="{PROMPT}"></textarea>"""
FORM = f'<form method="post" action="/results">{FIELDS}<button>Submit</button></form>'
DENY_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError") }})"""

# Lets a test wait until the page has had the answer on a text, in order to assert an absence.
NOTE_ANSWERS = """window.answered = [];
window.WebSocket = class extends WebSocket {
  #asked = {};
  constructor(url) {
    super(url);
    this.addEventListener("message", ({data}) => {
      answered.push(...(this.#asked[JSON.parse(data).seq] ?? []));
    });
  }
  send(data) {
    const {seq, texts} = JSON.parse(data);
    this.#asked[seq] = texts;
    super.send(data);
  }
}"""

ROOT = Path(__file__).parents[2]

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def new_id():
    return secrets.token_hex(6)


def node_module(path):
    file = ROOT / "js-widget" / "node_modules" / path
    if not file.exists():
        pytest.skip("needs `npm ci` in js-widget/")
    return file.read_text(encoding="utf-8")


def accessibility_faults(page):
    page.evaluate(node_module("axe-core/axe.min.js"))
    violations = page.evaluate("axe.run()")["violations"]
    return [(found["id"], [node["target"] for node in found["nodes"]]) for found in violations]


class Stage:
    def __init__(self, *, page, server, relay, host):
        self.page = self.frame = page
        self.server, self.relay, self.host = server, relay, host
        self.worker, self.submission = new_id(), new_id()
        self.use_project(prompts=[{"text": PROMPT}])

    def use_project(self, **options):
        defaults = {"name": "Travel requests", "settle_seconds": 0}
        self.project = self.server.create_project(**defaults | options)

    def api(self, method, path, body=None):
        return self.server.api(method, f"/api/v1/projects/{self.project['id']}{path}", body)

    def new_session(self):
        return self.server.open_session(self.project, self.worker, self.submission)

    def script(self, attributes=None):
        if attributes is None:
            attributes = f'data-project="{self.project["public_key"]}"'
        return f'<script src="{self.relay.url}/widget.js" {attributes} defer></script>'

    def recipe(self, host):
        """The first code block under this heading of docs/hosts.md, for this stage's project."""
        manual = (ROOT / "docs" / "hosts.md").read_text(encoding="utf-8")
        code = re.search(rf"## {host}\n.*?```\w+\n(.*?)```", manual, re.DOTALL)[1]
        code = code.replace("https://SERVER", self.relay.url)
        return code.replace("PUBLIC_KEY", self.project["public_key"])

    @property
    def ids(self):
        return f"?workerId={self.worker}&assignmentId={self.submission}"

    def open(self, markup=FORM, *, query=None, script=None, headers=None, state="ready"):
        body = markup + (self.script() if script is None else script)
        url = self.host.serve_page(body, headers=headers)
        self.page.goto(url + (self.ids if query is None else query))
        if state:
            self.wait_for_state(state)

    def wait_for_state(self, state):
        wait_until(lambda: self.frame.evaluate("window.Paragate?.widget?.state") == state)

    def wait_for_stream(self):
        wait_until(lambda: self.relay.streams_opened)

    def wait_for_answer(self, text):
        wait_until(lambda: text in self.frame.evaluate("answered"))

    def field(self, index=0):
        return self.frame.locator("[data-paragate]").nth(index)

    def panel(self, index=0):
        return self.frame.locator("paragate-hints").nth(index)

    def hints(self, index=0):
        return self.panel(index).locator(".hint")

    def suggestion(self, word):
        return self.frame.get_by_role("button", name=word, exact=True)

    @property
    def notice(self):
        return self.frame.locator("paragate-notice")

    def write(self, texts=GOOD):
        for index, text in enumerate(texts):
            self.field(index).fill(text)

    def submit(self):
        self.frame.get_by_role("button", name="Submit").click()

    def delivered(self, receipt):
        """The texts that the server took under this receipt, a list for each set."""
        return wait_until(lambda: self.relay.texts_under(receipt))

    def expect_both_got(self, texts=GOOD):
        post = self.host.only_post()
        assert [post["p1"], post["p2"]] == texts
        assert self.delivered(post["paragate_receipt"]) == [texts]
        return post

    def expect_paid(self, receipt):
        named = {"submission": self.submission, "worker": self.worker, "receipt": receipt}
        self.api("POST", "/gate", {"submissions": [named]})
        gate = self.server.decision(self.project, quote(self.submission, safe=""))
        assert gate["decision"] == "pay"

    def block_worker(self):
        self.server.api("POST", f"/api/v1/workers/{self.worker}/mark", {"action": "block"})
