"""Submissions a second from session to decision, with the encoders' work cached.

    python benchmarks/payments.py [--checkout FOLDER]... [--postgresql URL] [--rounds N]

Each checkout's `paragate serve` runs in turn on a fresh database, and is driven only over HTTP.
All workers arrive at once and write on the same five prompts. Ratios are to the first checkout.
"""

import argparse
import asyncio
import secrets
import statistics
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import aiohttp
from hints import Client, Typists, server
from server import Project, tracks
from sqlalchemy import make_url
from sqlalchemy.ext.asyncio import create_async_engine

PROMPTS = 5
# For each prompt. With their mended forms, all must fit in the encoders' cache of 2,000 pairs.
VARIED_TEXTS = 151  # a prime, so that workers who share texts do not share a set

Work = list[list[str]]  # one worker's texts, for each prompt


@dataclass(frozen=True, kw_only=True)
class Load:
    name: str
    prompts: list[str]
    work: list[Work]


def one_text(workers: int) -> Load:
    work = [[["Put it on"]] * PROMPTS] * workers
    return Load(name="the same text in every set", prompts=tracks(PROMPTS), work=work)


def varied_sets(workers: int) -> Load:
    typists = Typists()
    written = defaultdict(list)
    for index, texts in typists.drafts(VARIED_TEXTS * len(typists.prompts)):
        written[index].append(texts[-1])
    chosen = range(0, len(typists.prompts), len(typists.prompts) // PROMPTS)
    work = [
        [[written[index][(3 * worker + at) % VARIED_TEXTS] for at in range(3)] for index in chosen]
        for worker in range(workers)
    ]
    prompts = [typists.prompts[index].text for index in chosen]
    return Load(name="varied sets of three", prompts=prompts, work=work)


async def rates(client: Client, prompts: list[str], work: list[Work]) -> dict[str, float]:
    project = await Project.create(client, prompts, settle_seconds=0, shadow=True)
    place = {prompt["id"]: index for index, prompt in enumerate(project.prompts)}

    async def submit(session: Any, texts: Work) -> None:
        ids = [prompt["id"] for prompt in session["prompts"]]
        sets = [{"prompt_id": one, "texts": texts[place[one]]} for one in ids]
        await client.call("POST", "/submissions", {"sets": sets}, session["token"])

    start = time.perf_counter()
    sessions = await asyncio.gather(*(project.open() for _ in work))
    opened = time.perf_counter()
    await asyncio.gather(*map(submit, sessions, work))
    submitted = time.perf_counter()
    # Asking after each in turn would add a call for every worker to the time measured.
    waiting = [{"submission": one["submission"], "worker": one["worker"]} for one in sessions]
    while waiting:
        await project.decided(waiting[-1])
        gates = await client.call("POST", f"{project.path}/gate", {"submissions": waiting})
        decisions = zip(waiting, gates["submissions"], strict=True)
        waiting = [row for row, gate in decisions if gate["decision"] == "pending"]
    return {
        "sessions": len(work) / (opened - start),
        "submissions": len(work) / (submitted - opened),
        "from session to decision": len(work) / (time.perf_counter() - start),
    }


@asynccontextmanager
async def fresh_database(postgresql: str | None) -> AsyncIterator[str]:
    if postgresql is None:
        yield "sqlite:///benchmark.db"  # in the server's temporary folder
        return
    name, url = f"benchmark_{secrets.token_hex(6)}", make_url(postgresql)
    own = url.set(drivername="postgresql+asyncpg", database=url.database or "postgres")
    engine = create_async_engine(own, isolation_level="AUTOCOMMIT")
    async with engine.connect() as connection:
        await connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            await connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    await engine.dispose()


async def measure(checkout: Path, loads: list[Load], postgresql: str | None) -> list[float]:
    key, decided = secrets.token_urlsafe(24), []
    async with fresh_database(postgresql) as database:
        with server(key, database, checkout=checkout) as url:
            async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as http:
                client = Client(http, key)
                for load in loads:
                    # These first workers write every text once, which fills the encoders' cache.
                    await rates(client, load.prompts, load.work[: VARIED_TEXTS // 3 + 1])
                    found = await rates(client, load.prompts, load.work)
                    shown = ", ".join(f"{rate:.1f} {name}" for name, rate in found.items())
                    print(f"{checkout}, {load.name}, a second: {shown}", flush=True)
                    decided.append(found["from session to decision"])
    return decided


async def run(checkouts: list[Path], postgresql: str | None, rounds: int, workers: int) -> None:
    loads = [one_text(workers), varied_sets(workers)]
    measured: list[list[list[float]]] = [[] for _ in checkouts]
    for _ in range(rounds):
        for checkout, its_rounds in zip(checkouts, measured, strict=True):
            its_rounds.append(await measure(checkout, loads, postgresql))
    for index, load in enumerate(loads):
        print(f"\n{workers} workers, {PROMPTS} sets each, {load.name}: median of {rounds}")
        medians = [statistics.median(one[index] for one in its_rounds) for its_rounds in measured]
        for checkout, rate in zip(checkouts, medians, strict=True):
            print(f"{checkout!s:40} {rate:6.1f} a second {rate / medians[0]:5.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checkout", type=Path, action="append", help="by default, this one")
    parser.add_argument("--postgresql", metavar="URL", help="a server to create databases on")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 11))
    parser.add_argument("--workers", type=int, default=200, choices=range(100, 2001, 100))
    options = parser.parse_args()
    folders = options.checkout or [Path(__file__).resolve().parents[1]]
    for folder in folders:
        # Otherwise the server would quietly run the installed code in its place.
        if not (folder / "plugin" / "paragate").is_dir():
            parser.error(f"{folder} is not a checkout of Paragate")
    asyncio.run(run(folders, options.postgresql, options.rounds, options.workers))
