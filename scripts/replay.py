"""Replay a results file through a running server's HTTP calls. See docs/check.md."""

import asyncio
import secrets
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import aiohttp
import click

from paragate import limits
from paragate.cli.accept_option import accept_option
from paragate.cli.file_options import file_options
from paragate.cli.progress import progress_bar
from paragate.corpus.entries import Entry, accepting, submissions
from paragate.corpus.options import ReadOptions
from paragate.corpus.reading import read_corpus
from paragate.corpus.summary import Outcome, holds, plain, print_parts
from paragate.errors import ParagateError, UnavailableError, WorkerBlockedError
from paragate_workers.work import Accept, Prompt, WrittenSet

_PATIENCE_SECONDS = 600


@dataclass(frozen=True, kw_only=True)
class Api:
    http: aiohttp.ClientSession
    url: str
    key: str

    async def call(self, path: str, body: object = None, token: str | None = None) -> Any:
        try:
            async with self.http.request(
                "GET" if body is None else "POST",
                f"{self.url.rstrip('/')}/api/v1/{path}",
                json=body,
                headers={"Authorization": f"Bearer {token or self.key}"},
            ) as response:
                answer = await response.json()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise UnavailableError(f"No Paragate server answers at {self.url}: {error}") from error
        if response.ok:
            return answer
        kind = (
            WorkerBlockedError if answer.get("code") == WorkerBlockedError.code else ParagateError
        )
        raise kind(f"The server answered {response.status}: {answer.get('detail')}")


@dataclass(frozen=True, kw_only=True)
class Project:
    api: Api
    id: str
    prompt_ids: dict[str, str]

    @classmethod
    async def create(cls, api: Api, name: str, prompts: Sequence[Prompt], settle: int) -> "Project":
        distinct = list({prompt.text: prompt for prompt in prompts}.values())
        body = {
            "name": name[: limits.ID_CHARACTERS],
            "prompts": [
                {"text": prompt.text, "slots": prompt.slots, "intent": prompt.intent}
                for prompt in distinct
            ],
            "accept": distinct[0].accept,
            "settle_seconds": settle,
            "breaker": False,  # it would pause the holds that a replay is there to show
        }
        created = await api.call("projects", body)
        pairs = zip(distinct, created["prompts"], strict=True)
        return cls(api=api, id=created["id"], prompt_ids={a.text: b["id"] for a, b in pairs})

    def split(self, sets: Sequence[WrittenSet]) -> Iterator[dict[str, WrittenSet]]:
        """By prompt id. A submission takes one set for a prompt, and only so many in all."""
        part: dict[str, WrittenSet] = {}
        for written in sets:
            prompt_id = self.prompt_ids[written.prompt.text]
            if prompt_id in part or len(part) == limits.SETS_PER_SUBMISSION:
                yield part
                part = {}
            part[prompt_id] = written
        yield part

    async def submit(self, worker: str, submission: str, sets: dict[str, WrittenSet]) -> None:
        named = {"worker": worker, "submission": submission, "prompt_ids": list(sets)}
        session = await self.api.call(f"projects/{self.id}/sessions", named)
        finished = [
            {"prompt_id": prompt_id, "texts": one.texts, "typing": {"seconds": one.seconds}}
            for prompt_id, one in sets.items()
        ]
        await self.api.call("submissions", {"sets": finished}, session["token"])

    async def gate(self, submission: str, patience: float) -> Any:
        give_up_at = time.monotonic() + patience
        while time.monotonic() < give_up_at:
            gate = await self.api.call(f"projects/{self.id}/submissions/{submission}/gate")
            if gate["decision"] != "pending":
                return gate
            await asyncio.sleep(0.25)
        raise UnavailableError(
            f"Submission {submission} is still pending. Do the server's jobs run?"
        )


async def replay_entries(
    api: Api, name: str, entries: Sequence[Entry], settle: int, prefix: str
) -> None:
    project = await Project.create(api, name, [entry.written.prompt for entry in entries], settle)
    click.echo(f"Project {project.id}")
    work = [
        (entries[group[0]].written.worker, part)
        for group in submissions(entries)
        for part in project.split([entries[index].written for index in group])
    ]
    sent: dict[str, str | None] = {}
    refused: Counter[str | None] = Counter()
    with progress_bar("Submitting", len(work)) as advance:
        for number, (worker, sets) in enumerate(work, 1):
            try:
                await project.submit(f"{prefix}{worker or f'unnamed-{number}'}", str(number), sets)
                sent[str(number)] = worker
            except WorkerBlockedError:
                refused[worker] += 1
            advance(1)
    outcomes = []
    with progress_bar("Deciding", len(sent)) as advance:
        for submission, worker in sent.items():
            gate = await project.gate(submission, settle + _PATIENCE_SECONDS)
            outcomes.append(
                Outcome(worker=worker, decision=gate["decision"], reasons=gate["reasons"])
            )
            advance(1)

    decisions = Counter(outcome.decision for outcome in outcomes)
    counts = ", ".join(f"{name} {decisions[name]:,}" for name in ("pay", "hold", "reject"))
    blocked = [plain(f"{worker}: blocked, {count:,} refused") for worker, count in refused.items()]
    totals = plain(f"Decisions: {counts}. Refused at the start: {refused.total():,}.")
    print_parts([totals, *blocked, *holds(outcomes, "Held")])


@click.command()
@file_options
@accept_option
@click.option("--url", default="http://127.0.0.1:8080", show_default=True, help="The server.")
@click.option(
    "--key", envvar="PARAGATE_API_KEY", show_envvar=True, required=True, help="An admin key."
)
@click.option("--settle-seconds", type=click.IntRange(min=0), default=0, show_default=True)
@click.option(
    "--worker-prefix",
    default=lambda: f"replay-{secrets.token_hex(3)}-",
    help="Put before each worker's id. By default a new one, so no real reputation changes.",
)
def replay(
    file: Path,
    options: ReadOptions,
    accept: Accept,
    url: str,
    key: str,
    settle_seconds: int,
    worker_prefix: str,
) -> None:
    """Send FILE's work to a new project in time order, and print the server's decisions."""

    async def run() -> None:
        entries = accepting(read_corpus(file, options).entries, accept)
        async with aiohttp.ClientSession() as http:
            api = Api(http=http, url=url, key=key)
            await replay_entries(
                api, f"Replay of {file.name}", entries, settle_seconds, worker_prefix
            )

    try:
        asyncio.run(run())
    except ParagateError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    replay()
