"""How long one project's workers wait while another project does something long.

    python benchmarks/neighbours.py [--checkout FOLDER] [--postgresql URL]

A neighbour does one small task after another. Its longest waits are given: for a session and a
submission together, and from there until its receiver has the decision.
"""

import argparse
import asyncio
import secrets
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer
from hints import Client, Typists, server
from payments import fresh_database
from server import Project, tracks

LongWork = Callable[[], Awaitable[object]]
AFTERWARDS_SECONDS = 5  # for what the call left to the jobs


class Receiver:
    def __init__(self) -> None:
        self.heard: dict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self.stop_hanging = asyncio.Event()
        app = web.Application()
        app.add_routes([web.post("/healthy", self._hear), web.post("/hanging", self._hang)])
        self.server = TestServer(app)

    async def _hear(self, request: web.Request) -> web.Response:
        self.heard[(await request.json())["data"].get("submission")].set()
        return web.Response()

    async def _hang(self, _request: web.Request) -> web.Response:
        await self.stop_hanging.wait()
        return web.Response()


async def cheater(client: Client, worker: str, submissions: int) -> tuple[Project, Any]:
    project = await Project.create(client, tracks(1), settle_seconds=0, grace_seconds=0)
    sessions = [await project.open(1, worker) for _ in range(submissions)]
    sets = [{"prompt_id": project.prompts[0]["id"], "texts": ["asdfghjkl sdfghjk"]}]
    for session in sessions:
        await client.call("POST", "/submissions", {"sets": sets}, session["token"])
    await project.decided(sessions[-1])
    return project, sessions[0]


async def erasure(client: Client, _receiver: Receiver) -> LongWork:
    await cheater(client, "erased", 6_000)
    return lambda: client.call("DELETE", "/workers/erased?even_unpaid=true")


async def review(client: Client, _receiver: Receiver) -> LongWork:
    project, first = await cheater(client, "reviewed", 600)
    path = f"{project.path}/submissions/{first['submission']}/review"
    return lambda: client.call("POST", path, {"decision": "pay"})


async def long_submission(client: Client, _receiver: Receiver) -> LongWork:
    typists = Typists()
    prompts = [one.text for one in typists.prompts[:2]]
    project = await Project.create(client, prompts)
    drafts = typists.drafts(50 * len(typists.prompts))
    sets = [
        {"prompt": {"text": prompt}, "texts": [texts[-1] for of, texts in drafts if of == index]}
        for index, prompt in enumerate(prompts)
    ]
    body = {"project": project.public_key, "sets": sets}
    return lambda: client.call("POST", "/widget/submissions", body)


async def hanging_receivers(client: Client, receiver: Receiver) -> LongWork:
    options = {"settle_seconds": 0, "webhook_url": str(receiver.server.make_url("/hanging"))}
    projects = [await Project.create(client, tracks(1), **options) for _ in range(8)]

    async def fill() -> None:
        for project in projects * 4:
            await project.submit(await project.open())

    return fill


async def nothing(_client: Client, _receiver: Receiver) -> LongWork:
    return lambda: asyncio.sleep(0)


CASES = {
    "nothing": nothing,
    "a pay review of a worker with 600 holds": review,
    "an anonymous submission of 100 new texts": long_submission,
    "erasing a worker with 6,000 submissions": erasure,
    "eight receivers that hang": hanging_receivers,
}


async def one_task(project: Project, receiver: Receiver) -> tuple[float, float]:
    start = time.perf_counter()
    await project.submit(session := await project.open())
    submitted = time.perf_counter()
    await asyncio.wait_for(receiver.heard[session["submission"]].wait(), 120)
    return submitted - start, time.perf_counter() - submitted


async def measure(client: Client, receiver: Receiver) -> None:
    url = str(receiver.server.make_url("/healthy"))
    options = {"settle_seconds": 0, "shadow": True, "webhook_url": url}
    neighbour = await Project.create(client, tracks(1), **options)
    await one_task(neighbour, receiver)

    async def timed(work: LongWork) -> float:
        start = time.perf_counter()
        await work()
        seconds = time.perf_counter() - start
        await asyncio.sleep(AFTERWARDS_SECONDS)
        return seconds

    print(f"{'Seconds, during':45} {'its call':>9} {'to submit':>9} {'to hear':>9}")
    for name, prepare in CASES.items():
        running, tasks = asyncio.create_task(timed(await prepare(client, receiver))), []
        while not running.done():
            tasks.append(asyncio.create_task(one_task(neighbour, receiver)))
            await asyncio.sleep(0.25)
        submit, hear = map(max, zip(*await asyncio.gather(*tasks), strict=True))
        print(f"{name:45} {running.result():9.2f} {submit:9.2f} {hear:9.2f}", flush=True)
    receiver.stop_hanging.set()


async def run(checkout: Path | None, postgresql: str | None) -> None:
    key, receiver = secrets.token_urlsafe(24), Receiver()
    async with fresh_database(postgresql) as database, receiver.server:
        with server(key, database, checkout=checkout) as url:
            async with aiohttp.ClientSession(url) as http:
                await measure(Client(http, key), receiver)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checkout", type=Path, help="by default, the installed code")
    parser.add_argument("--postgresql", metavar="URL", help="a server to create databases on")
    options = parser.parse_args()
    asyncio.run(run(options.checkout, options.postgresql))
