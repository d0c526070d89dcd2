"""A running server's calls, people typing, and its memory. Linux only.

    python benchmarks/server.py [URL of an empty database]

Every call is timed at a usual size and at ten times that, by default on a temporary SQLite file.
"""

import asyncio
import itertools
import os
import random
import re
import secrets
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import aiohttp
from hints import Client, Typists, server

SECONDS_A_WORD = 1.5  # 40 words a minute; the widget sends about one draft a word
TYPING_SECONDS = 15

_numbers = itertools.count()


class Project:
    def __init__(self, client: Client, created: Any) -> None:
        self.call, self.path = client.call, f"/projects/{created['id']}"
        self.public_key, self.prompts = created["public_key"], created["prompts"]

    @classmethod
    async def create(cls, client: Client, texts: list[str], **options: Any) -> "Project":
        body = {"name": "Benchmark", "prompts": [{"text": text} for text in texts], **options}
        return cls(client, await client.call("POST", "/projects", body))

    async def open(self, prompts: int | None = None, worker: str = "") -> Any:
        number = next(_numbers)
        body: dict[str, Any] = {"worker": worker or f"w{number}", "submission": f"s{number}"}
        if prompts:
            body["prompt_ids"] = [prompt["id"] for prompt in self.prompts[:prompts]]
        return body | await self.call("POST", f"{self.path}/sessions", body)

    async def submit(self, session: Any) -> None:
        # One text throughout, so that the models' cache leaves the server's own cost in view.
        sets = [{"prompt_id": one["id"], "texts": ["Put it on"]} for one in session["prompts"]]
        await self.call("POST", "/submissions", {"sets": sets}, session["token"])

    async def submit_unverified(self) -> dict[str, str]:
        """Gives its row in a results file."""
        number = next(_numbers)
        row = {"worker": f"w{number}", "submission": f"s{number}"}
        sets = [{"prompt": {"text": self.prompts[0]["text"]}, "texts": ["Put it on"]}]
        body = row | {"project": self.public_key, "sets": sets}
        return row | {"receipt": (await self.call("POST", "/widget/submissions", body))["receipt"]}

    async def decided(self, session: Any) -> None:
        gate = f"{self.path}/submissions/{session['submission']}/gate"
        for _ in range(20_000):
            if (await self.call("GET", gate))["decision"] != "pending":
                return
            await asyncio.sleep(0.03)
        raise SystemExit("A submission was never decided.")


async def milliseconds(call: Callable[[], Awaitable[object]], rounds: int = 5) -> float:
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        await call()
        seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds)


def tracks(count: int) -> list[str]:
    return [f"Play track number {number}" for number in range(count)]


async def time_calls(client: Client, scale: int) -> dict[str, float]:
    times = {}
    times["create a project, 10,000 prompts"] = await milliseconds(
        lambda: Project.create(client, tracks(10_000 * scale)), rounds=1
    )
    project = await Project.create(client, tracks(10_000 * scale), settle_seconds=3600)
    times["open a session and deal, 10,000 prompts"] = await milliseconds(project.open)
    sessions = [await project.open(5 * scale) for _ in range(5)]
    waiting = iter(sessions)
    times["submit, 5 sets"] = await milliseconds(lambda: project.submit(next(waiting)))
    one = f"{project.path}/submissions/{sessions[0]['submission']}"
    times["read a submission, 5 sets"] = await milliseconds(lambda: client.call("GET", one))
    times["gate, 5 sets"] = await milliseconds(lambda: client.call("GET", f"{one}/gate"))
    rows = [await project.submit_unverified() for _ in range(100 * scale)]
    await asyncio.sleep(scale)  # the jobs finish assessing them
    for name in ("gate in bulk, 100 receipts to verify", "gate in bulk, 100 already verified"):
        times[name] = await milliseconds(
            lambda: client.call("POST", f"{project.path}/gate", {"submissions": rows}), rounds=1
        )
    return times


async def time_history(client: Client, sets: int) -> dict[str, float]:
    project = await Project.create(client, tracks(200), settle_seconds=0, shadow=True)
    worker = f"veteran-{sets}"

    async def work(prompts: int) -> None:
        await project.submit(session := await project.open(prompts, worker))
        await project.decided(session)

    for done in range(0, sets, 200):
        await work(min(200, sets - done))
    return {
        "open a session": await milliseconds(lambda: project.open(1, worker)),
        "read the reputation": await milliseconds(lambda: client.call("GET", f"/workers/{worker}")),
        "from session to decision": await milliseconds(lambda: work(1)),
    }


async def time_typing(client: Client, http: aiohttp.ClientSession, people: int) -> None:
    typists, chance = Typists(), random.Random(people)
    project = await Project.create(client, [prompt.text for prompt in typists.prompts])
    tokens = [(await project.open())["token"] for _ in range(people)]
    waits: list[float] = []
    deep = 0

    async def type_on(token: str, sentences: list[tuple[int, list[str]]]) -> None:
        sent: dict[int, float] = {}

        async def listen() -> None:
            nonlocal deep
            async for message in socket:
                if (answer := message.json()).get("deep"):
                    deep += 1
                else:
                    late = time.perf_counter() - sent[answer["seq"]]
                    waits.append(late if "hints" in answer else float("inf"))

        async with http.ws_connect("/api/v1/stream") as socket:
            await socket.send_json({"token": token})
            listening = asyncio.create_task(listen())
            await asyncio.sleep(chance.uniform(0, 3))
            for index, (*siblings, text) in sentences:
                for end in re.finditer(r"\S+", text):
                    await asyncio.sleep(SECONDS_A_WORD * chance.uniform(0.5, 1.5))
                    if time.perf_counter() < stop_at:
                        sent[seq := len(sent)] = time.perf_counter()
                        texts = [*siblings, text[: end.end()]]
                        draft = {"seq": seq, "prompt_id": project.prompts[index]["id"]}
                        await socket.send_json(draft | {"texts": texts})
                    else:
                        listening.cancel()
                        return

    drafts = typists.drafts(people)
    stop_at = time.perf_counter() + TYPING_SECONDS
    await asyncio.gather(*(type_on(t, [d] * 5) for t, d in zip(tokens, drafts, strict=True)))
    median, p99 = statistics.median(waits), sorted(waits)[int(0.99 * len(waits))]
    print(
        f"{people:5} typing: median {1000 * median:6.1f} ms, p99 {1000 * p99:7.1f} ms,"
        f" deep hints for {deep / len(waits):.0%} of drafts; {memory()}"
    )


def memory() -> str:
    def family(pid: int) -> list[int]:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return [pid, *(one for child in children for one in family(int(child)))]

    pages = [int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in family(os.getpid())]
    jobs, _, models, web = (round(count * 4096 / 2**20) for count in pages[-4:])
    return f"MB: web {web}, models {models}, jobs {jobs}"


def show(heading: str, small: dict[str, float], large: dict[str, float]) -> None:
    print(f"\n{heading}")
    for name, usual in small.items():
        print(f"{name:44} {usual:8.1f} ms {large[name]:8.1f} ms {large[name] / usual:5.1f}x")


async def run() -> None:
    key = secrets.token_urlsafe(24)
    with server(key, *sys.argv[1:]) as url:
        async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as http:
            client = Client(http, key)
            for people in (10, 100, 500, 1500):
                await time_typing(client, http, people)
            show("Usual, ten times", await time_calls(client, 1), await time_calls(client, 10))
            few, many = await time_history(client, 10), await time_history(client, 10_000)
            show("A worker with 10 sets, with 10,000", few, many)
            print(f"\n{memory()}")


if __name__ == "__main__":
    asyncio.run(run())
