"""Time each dashboard page at ten thousand paraphrases and at a million.

    python benchmarks/dashboard.py [--small N] [--large N] [--only TEXT]
                                   [--databases SMALL_URL LARGE_URL]

Both projects are served over loopback HTTP by one process, which asks them in turn. The databases
are temporary SQLite files unless two are given; one that is already filled is used as it is.
"""

import argparse
import asyncio
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import aiohttp
from aiohttp.test_utils import TestServer
from dashboard_rows import fill
from pydantic import SecretStr
from sqlalchemy import text

from paragate.services.core.backend import Backend, open_backend
from paragate.services.projects.counting import recount_changed
from paragate.services.projects.projects import all_projects
from paragate.services.projects.prompts import prompt_id_for
from paragate.settings import Settings
from paragate.web.app import create_app
from paragate.web.state import State

SMALL, ROUNDS, TARGET = 10_000, 9, 3.0
KEY = "benchmark"
KEEP = "/rescue/choose"  # not a page: keeping 50 texts at once
QUEUES = ("holds", "appeals", "alerts", "sample", "second_opinions", "upcoming")
PAGES = [
    "",
    "?scale=minutes",
    *(f"/review?queue={queue}" for queue in QUEUES),
    "/rescue",
    "/rescue?show=wrong",
    "/rescue?show=kept",
    "/rescue?before=900~1~0",
    "/rescue?intent=intent_7",
    "/rescue?prompt={prompt}",
    KEEP,
    "/submissions",
    "/submissions?decision=hold&before=500",
    "/submissions?verified=false",
    "/submissions?worker=w8",
    "/submissions?submission=s8",
    "/submissions/one?id=8",
    "/workers",
    "/workers?sort=most_errors",
    "/workers?standing=watched&sort=most_sets",
    "/workers?search=w12",
    "/workers?search=nobody",
    "/workers/one?id=w8",
    "/prompts",
    "/prompts?sort=most_errors",
    "/prompts?sort=least_covered",
    "/prompts?show=ambiguous",
    "/prompts?search=nothing",
    "/prompts/one?id={prompt}",
    "/agreement",
    "/corpus",
    "/candidates",
    "/alerts",
    "/what-if",
    "/deliveries",
    "/deliveries?state=failed",
    "/deliveries?worker=w8",
    "/audit",
    "/audit?worker=w8",
    "/launch",
    "/settings",
    "/files",
    "/keys",
    "/new",
]


async def prepare(backend: Backend, paraphrases: int) -> str:
    async with backend.read() as tx:
        if projects := await all_projects(tx):
            return projects[0].id
    project_id = await fill(backend, paraphrases)
    began = time.perf_counter()
    while await recount_changed(backend, batch=2_000):
        pass
    print(f"Counted {paraphrases:,} paraphrases in {time.perf_counter() - began:.0f} s")
    if backend.database.engine.name == "postgresql":  # as autovacuum soon would
        async with backend.database.engine.execution_options(
            isolation_level="AUTOCOMMIT"
        ).connect() as connection:
            await connection.execute(text("VACUUM ANALYZE"))
    return project_id


@asynccontextmanager
async def site(
    database: str, paraphrases: int, http: aiohttp.ClientSession
) -> AsyncIterator[list[str]]:
    """Yields the address of each of PAGES."""
    async with open_backend(Settings(database=database, api_key=SecretStr(KEY))) as backend:
        project_id = await prepare(backend, paraphrases)
        unused: Any = None  # no page needs a model
        state = State(backend=backend, advisor=unused, models=unused, http=http)
        async with TestServer(create_app(state)) as server:
            base = server.make_url(f"/dashboard/projects/{project_id}")
            prompt = prompt_id_for(project_id, "Order 7 boxes of green tea")
            yield [f"{base}{page.format(prompt=prompt)}" for page in PAGES]


async def milliseconds(http: aiohttp.ClientSession, address: str) -> float:
    if address.endswith(KEEP):
        return await keeping_milliseconds(http, address)
    began = time.perf_counter()
    async with http.get(address, raise_for_status=True) as response:
        await response.read()
    return 1000 * (time.perf_counter() - began)


async def keeping_milliseconds(http: aiohttp.ClientSession, address: str) -> float:
    rescue = address.replace("/dashboard/", "/api/v1/").removesuffix("/choose")

    async def choose(texts: list[dict[str, Any]]) -> Any:
        answer = await http.post(f"{rescue}/choices", json={"texts": texts}, raise_for_status=True)
        return await answer.json()

    listed = await (await http.get(f"{rescue}/texts?limit=50")).json()
    texts = [
        {"set": one["set"], "index": one["index"], "choice": "keep"} for one in listed["items"]
    ]
    began = time.perf_counter()
    chosen = await choose(texts)
    taken = 1000 * (time.perf_counter() - began)
    await choose(chosen["undo"])
    return taken


async def measure(databases: Sequence[str], small: int, large: int, only: str) -> float:
    async with AsyncExitStack() as stack:
        http = aiohttp.ClientSession(headers={"Authorization": f"Bearer {KEY}"})
        await stack.enter_async_context(http)
        sites = [
            await stack.enter_async_context(site(database, size, http))
            for database, size in zip(databases, (small, large), strict=True)
        ]
        print(f"{f'Median of {ROUNDS}, in ms':44}{small:>10,}{large:>11,}  ratio")
        worst = 0.0
        for page, *addresses in zip(PAGES, *sites, strict=True):
            if only not in page:
                continue
            rounds = [
                [await milliseconds(http, one) for one in addresses] for _ in range(ROUNDS + 1)
            ]
            before, after = (statistics.median(times) for times in zip(*rounds[1:], strict=True))
            print(
                f"{page or '(overview)':44}{before:10.1f}{after:11.1f}{after / before:7.1f}",
                flush=True,
            )
            worst = max(worst, after / before)
        return worst


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=SMALL)
    parser.add_argument("--only", default="", help="Time the pages whose address holds this.")
    parser.add_argument("--large", type=int, default=1_000_000)
    parser.add_argument("--databases", nargs=2, metavar=("SMALL_URL", "LARGE_URL"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        temporary = [f"sqlite:///{folder}/{name}.db" for name in ("small", "large")]
        databases = arguments.databases or temporary
        worst = asyncio.run(measure(databases, arguments.small, arguments.large, arguments.only))
    print(f"Worst ratio {worst:.1f}; the target is {TARGET:.0f} or less.")
    sys.exit(worst > TARGET)


if __name__ == "__main__":
    main()
