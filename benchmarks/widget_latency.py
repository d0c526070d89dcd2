"""Time from the end of the widget's batching pause to the hint on screen, on loopback.

    python benchmarks/widget_latency.py [--rounds N]

A real Chromium types into the hosted task page of a real server. Each round ends a new text with a
typo. The clock starts as the page sends the draft, which it does as soon as the pause ends, and
stops once the frame with the suggestion has been rendered.
"""

import argparse
import itertools
import json
import os
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

TARGET_MS = 50
WARM_UP_ROUNDS = 5
READY = "Paragate is ready at "
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
PROMPT = {"text": "Book a table for two in Lisbon", "slots": ["Lisbon"]}
TYPOS = ["resturant", "tomorow", "evenning", "reservaton", "peopel", "balconey", "dinnner"]

STOPWATCH = """
let sentAt;
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
  sentAt = performance.now();
  window.streaming = true;
  send.call(this, data);
};
window.timeNextSuggestion = () => new Promise((resolve) => {
  document.addEventListener("paragate:hints", function shown({ detail }) {
    if (!detail.hints.some((hint) => hint.kind === "misspelling")) return;
    document.removeEventListener("paragate:hints", shown);
    // A task queued from an animation frame runs after that frame's layout and paint.
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - sentAt)));
  });
  setTimeout(() => resolve(null), 10000);
});
"""


@contextmanager
def task_link() -> Iterator[str]:
    key = secrets.token_urlsafe(24)
    command = [sys.executable, "-m", "paragate", "serve", "--port", "0"]
    env = os.environ | {"PARAGATE_API_KEY": key, "PARAGATE_DATABASE": "sqlite:///benchmark.db"}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            assert server.stdout
            ready = next(line for line in server.stdout if line.startswith(READY))
            url = ready.removeprefix(READY).strip().rstrip("/")
            request = urllib.request.Request(
                f"{url}/api/v1/projects",
                json.dumps({"name": "Latency", "prompts": [PROMPT]}).encode(),
                {"Authorization": f"Bearer {key}", "Content-Type": "application/json"},
            )
            with urllib.request.urlopen(request) as answer:
                yield f"{url}/task/{json.load(answer)['public_key']}?workerId=w&assignmentId=a"
        finally:
            server.terminate()


def time_one_hint(page: Page, number: int, typo: str) -> float:
    field = page.locator("textarea").first
    field.fill(f"Reserve table {number} in Lisbon for the ")
    page.evaluate("() => { window.timing = timeNextSuggestion() }")
    page.keyboard.type(f"{typo} ")
    milliseconds: float | None = page.evaluate("timing")
    if milliseconds is None:
        raise SystemExit(f"No hint appeared for {typo!r}.")
    return milliseconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    rounds = parser.parse_args().rounds
    with task_link() as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[ONLY_LOOPBACK]
        )
        page = browser.new_page()
        page.add_init_script(STOPWATCH)
        page.goto(link)
        page.locator("textarea").first.wait_for()
        while not page.evaluate("window.streaming"):
            page.wait_for_timeout(50)
        plan = zip(range(WARM_UP_ROUNDS + rounds), itertools.cycle(TYPOS))
        times = [time_one_hint(page, number, typo) for number, typo in plan][WARM_UP_ROUNDS:]
    percentiles = statistics.quantiles(times, n=100, method="inclusive")
    print(
        f"{rounds} hints: median {percentiles[49]:.1f} ms, p95 {percentiles[94]:.1f} ms,"
        f" p99 {percentiles[98]:.1f} ms, slowest {max(times):.1f} ms (target: under {TARGET_MS} ms)"
    )


if __name__ == "__main__":
    main()
