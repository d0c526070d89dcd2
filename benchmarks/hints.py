"""Quick hints against the plain stack, as ratios in one run.

    python benchmarks/hints.py [--drafts N] [--seconds S]

The plain stack is sentence-transformers' `encode`, langdetect and pyspellchecker's `unknown` on the
changed text, in-process, on one thread. Paragate is measured in-process and through a real
`paragate serve` on loopback. Each draft is a set of three in which one text has never been seen.
"""

import argparse
import asyncio
import itertools
import os
import random
import secrets
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import aiohttp
import langdetect
import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from spellchecker import SpellChecker

from paragate.checks.quick.english import EnglishCoach
from paragate.checks.quick.hints import QuickHints
from paragate.checks.quick.meaning import Encoder
from paragate.checks.quick.proofreader import shared_proofreader
from paragate_workers.text import words
from paragate_workers.work import Prompt

READY = "Paragate is ready at "
WARM_UP = 100
BACKLOG = 150  # submissions, each of a set for every prompt
TYPO_SHARE = 0.1

PLACES = ["Lisbon", "Osaka", "Denver", "Nairobi", "Glasgow"]
OPENINGS = "|please|can you|could you|help me|I need to|I'd like to|hey,|now|quickly|try to|let's"
CLOSINGS = "|please|for me|thanks|right away|if possible|when you can|today|soon|first|again|now"
# A text takes one choice from each part. The first choices make the prompt.
REQUESTS = [
    (
        "book|reserve|get|arrange",
        "a table|a seat|a spot|some space",
        "for dinner|for supper|to eat",
    ),
    (
        "rent|hire|line up|get",
        "a small car|a compact car|a little vehicle",
        "for a week|for 7 days",
    ),
    ("check|look up|see|learn", "the train times|the rail timetable|when trains go", "|this week"),
    ("order|buy|send|get", "fresh flowers|a bouquet|some roses", "for my mother|for mom|for mum"),
    ("cancel|drop|call off|scrap", "my meeting|my appointment|our talk", "on Monday|this Monday"),
    ("list|show|find|name", "free museums|galleries with no fee|free exhibits", "|to visit|to see"),
]

Draft = tuple[int, list[str]]  # the prompt's index, and its set with the new text last
Send = Callable[[Draft], Awaitable[None]]


class Typists:
    """Drafts for every prompt in turn. No text comes twice."""

    def __init__(self) -> None:
        self._random = random.Random(0)
        self._seen: set[str] = set()
        self._tasks = list(itertools.product(REQUESTS, PLACES))
        self.prompts = [
            Prompt(text=_sentence([p.split("|")[0] for p in parts] + ["in", place]), slots=(place,))
            for parts, place in self._tasks
        ]
        self._siblings = [
            [self._text(index), self._text(index)] for index in range(len(self._tasks))
        ]

    def drafts(self, count: int) -> list[Draft]:
        turns = itertools.islice(itertools.cycle(range(len(self._tasks))), count)
        return [(index, [*self._siblings[index], self._text(index)]) for index in turns]

    def _text(self, index: int) -> str:
        parts, place = self._tasks[index]
        while True:
            choices = [OPENINGS, *parts, "in|near|around", place, CLOSINGS]
            text = _sentence([self._random.choice(part.split("|")) for part in choices])
            if self._random.random() < TYPO_SHARE:
                at = self._random.randrange(len(text))
                text = text[:at] + self._random.choice(string.ascii_lowercase) + text[at + 1 :]
            if text not in self._seen:
                self._seen.add(text)
                return text


def _sentence(parts: list[str]) -> str:
    text = " ".join(filter(None, parts))
    return text[0].upper() + text[1:]


class CountingEncoder(Encoder):
    passes = 0

    def encode(self, folded: Sequence[str]) -> np.ndarray:
        self.passes += 1
        return super().encode(folded)


def time_each(call: Callable[[Draft], object], drafts: list[Draft]) -> list[float]:
    seconds = []
    for draft in drafts:
        start = time.perf_counter()
        call(draft)
        seconds.append(time.perf_counter() - start)
    return seconds[WARM_UP:]


def time_plain_stack(drafts: list[Draft]) -> list[float]:
    torch.set_num_threads(1)
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    speller = SpellChecker()

    def check(draft: Draft) -> None:
        text = draft[1][-1]
        model.encode(text)
        langdetect.detect(text)
        speller.unknown(text.split())

    return time_each(check, drafts)


@contextmanager
def server(
    key: str, database: str = "sqlite:///benchmark.db", *, checkout: Path | None = None
) -> Iterator[str]:
    """Runs the installed code, or that of a `checkout`."""
    command = [sys.executable, "-m", "paragate", "serve", "--port", "0", "--processes", "1"]
    env = os.environ | {"PARAGATE_API_KEY": key, "PARAGATE_DATABASE": database}
    if checkout:
        packages = (checkout.resolve() / name for name in ("plugin", "workers", "migrations"))
        env["PYTHONPATH"] = os.pathsep.join(map(str, packages))
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True
        ) as process,
    ):
        try:
            assert process.stdout
            ready = next((line for line in process.stdout if line.startswith(READY)), None)
            if ready is None:
                raise SystemExit("The server did not start.")
            yield ready.removeprefix(READY).strip()
        finally:
            process.terminate()


class Client:
    """One worker, on one connection, for each prompt."""

    def __init__(self, http: aiohttp.ClientSession, key: str) -> None:
        self._http, self._key = http, key

    async def call(self, method: str, path: str, body: object = None, token: str = "") -> Any:
        headers = {"Authorization": f"Bearer {token or self._key}"}
        async with self._http.request(
            method, f"/api/v1{path}", json=body, headers=headers
        ) as reply:
            reply.raise_for_status()
            return await reply.json()

    async def set_up(self, prompts: list[Prompt]) -> None:
        listed = [{"text": prompt.text, "slots": prompt.slots} for prompt in prompts]
        body = {"name": "Benchmark", "prompts": listed, "settle_seconds": 0}
        project = await self.call("POST", "/projects", body)
        self._project = f"/projects/{project['id']}"
        self._ids = [prompt["id"] for prompt in project["prompts"]]
        self._tokens = [await self._open(f"typist-{one}", [one]) for one in self._ids]

    async def _open(self, name: str, prompt_ids: list[str]) -> str:
        body = {"worker": name, "submission": name, "prompt_ids": prompt_ids}
        return str((await self.call("POST", f"{self._project}/sessions", body))["token"])

    def _body(self, draft: Draft) -> dict[str, object]:
        return {"seq": 1, "prompt_id": self._ids[draft[0]], "texts": draft[1]}

    @asynccontextmanager
    async def by_post(self) -> AsyncIterator[Send]:
        async def send(draft: Draft) -> None:
            await self.call("POST", "/drafts", self._body(draft), self._tokens[draft[0]])

        yield send

    @asynccontextmanager
    async def by_stream(self) -> AsyncIterator[Send]:
        async def send(draft: Draft) -> None:
            socket, turn = sockets[draft[0]]
            async with turn:
                await socket.send_json(self._body(draft))
                while (answer := await socket.receive_json()).get("deep"):
                    pass
            assert "hints" in answer, answer

        async with AsyncExitStack() as stack:
            sockets = []
            for token in self._tokens:
                socket = await stack.enter_async_context(self._http.ws_connect("/api/v1/stream"))
                await socket.send_json({"token": token})
                sockets.append((socket, asyncio.Lock()))
            yield send

    async def submit_backlog(self, typists: Typists) -> None:
        for number in range(BACKLOG):
            token = await self._open(f"backlog-{number}", self._ids)
            rounds = zip(*(typists.drafts(len(self._ids)) for _ in range(3)), strict=True)
            sets = [
                {"prompt_id": self._ids[drafts[0][0]], "texts": [texts[-1] for _, texts in drafts]}
                for drafts in rounds
            ]
            await self.call("POST", "/submissions", {"sets": sets}, token)

    async def backlog_remains(self) -> bool:
        gate = await self.call("GET", f"{self._project}/submissions/backlog-{BACKLOG - 1}/gate")
        return bool(gate["decision"] == "pending")


async def capacity(send: Send, drafts: list[Draft]) -> float:
    """Drafts a second with eight in flight."""
    waiting = iter(drafts)

    async def keep_sending() -> None:
        for draft in waiting:
            await send(draft)

    start = time.perf_counter()
    await asyncio.gather(*(keep_sending() for _ in range(8)))
    return len(drafts) / (time.perf_counter() - start)


async def p99_at(rate: float, send: Send, drafts: list[Draft]) -> float:
    """Random arrivals, each timed from when it was due, so that a stall hides no slow answer."""

    async def timed(draft: Draft, due: float) -> float:
        await send(draft)
        return time.perf_counter() - due

    gaps, due, sent = random.Random(0), time.perf_counter(), []
    for draft in drafts:
        due += gaps.expovariate(rate)
        await asyncio.sleep(due - time.perf_counter())
        sent.append(asyncio.create_task(timed(draft, due)))
    return statistics.quantiles(await asyncio.gather(*sent), n=100)[98]


async def run(count: int, seconds: float) -> None:
    typists = Typists()
    plain = time_plain_stack(typists.drafts(WARM_UP + count // 8))
    plain_rate, plain_median = 1 / statistics.mean(plain), statistics.median(plain)

    encoder = CountingEncoder(None)
    floor = statistics.mean(
        time_each(lambda draft: encoder.encode(words(draft[1][-1])), typists.drafts(count // 2))
    )
    quick = QuickHints(partial(EnglishCoach, shared_proofreader(), encoder))
    encoded: list[Draft] = []

    def check(draft: Draft) -> None:
        passes = encoder.passes
        quick.hints(typists.prompts[draft[0]], draft[1])
        if encoder.passes > passes:
            encoded.append(draft)

    ours = time_each(check, typists.drafts(WARM_UP + 2 * count))

    def show_rate(name: str, rate: float) -> None:
        ratios = f"{rate / plain_rate:5.1f}x plain {1 / rate / floor:6.2f} floors"
        print(f"{name:42} {rate:6.0f} a second {1000 / rate:6.2f} ms {ratios}")

    def show_p99(name: str, p99: float) -> None:
        print(f"{name:42} {1000 * p99:6.2f} ms {p99 / plain_median:5.2f}x the plain median")

    print(f"{len(encoded) / (WARM_UP + 2 * count):.0%} of drafts need the encoder. Target: 5x.")
    show_rate("plain stack, in-process", plain_rate)
    show_rate("floor: one int8 encoder pass", 1 / floor)
    show_rate("quick hints, in-process", 1 / statistics.mean(ours))

    key = secrets.token_urlsafe(24)
    with server(key) as url:
        async with aiohttp.ClientSession(url) as http:
            client = Client(http, key)
            await client.set_up(typists.prompts)
            ways = {"HTTP": client.by_post, "stream": client.by_stream}
            for half, (name, way) in enumerate(ways.items()):
                async with way() as send:
                    await capacity(send, typists.drafts(WARM_UP))
                    show_rate(f"{name}", await capacity(send, typists.drafts(count)))
                    hardest = await capacity(send, encoded[half::2])
                    show_rate(f"{name}, every draft needing the encoder", hardest)

            rate = 3 * plain_rate
            print(f"\np99 at {rate:.0f} drafts a second, 3x the plain stack. Target: within 3x.")
            for load in ("", ", assessing a backlog"):
                if load:
                    await client.submit_backlog(typists)
                for name, way in ways.items():
                    async with way() as send:
                        drafts = typists.drafts(int(rate * seconds))
                        show_p99(name + load, await p99_at(rate, send, drafts))
            if not await client.backlog_remains():
                print("The backlog ran out early, so the last rows flatter: lower --seconds.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drafts", type=int, default=4000, choices=range(1000, 10_001, 1000))
    parser.add_argument("--seconds", type=int, default=6, choices=range(1, 21))
    options = parser.parse_args()
    asyncio.run(run(options.drafts, options.seconds))
