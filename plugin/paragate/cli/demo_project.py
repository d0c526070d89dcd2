"""The demo's sample project."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from decimal import Decimal

import click
from aiohttp import web

from paragate.cli.demo_activity import play
from paragate.cli.demo_script import PROMPTS
from paragate.services.core.backend import Backend
from paragate.services.projects.keys import requester_with_key
from paragate.services.projects.options import ProjectOptions
from paragate.services.projects.projects import create_project
from paragate.web.dashboard.access import sign_in_path

OPTIONS = ProjectOptions(
    name="Demo: a travel assistant",
    made_up=True,
    prompts_per_task=2,
    settle_seconds=5,
    grace_seconds=20,
    trust_url_ids=True,
    sample_size=12,
    pay_per_submission=Decimal("0.60"),
    deadline_days=1,
    at_deadline="pay",
)
_HEAD_START_SECONDS = 3  # the rest of the activity arrives while the visitor watches


async def show_demo(backend: Backend) -> None:
    """Runs until it is cancelled."""
    async with _webhook_receiver() as webhook_url, asyncio.TaskGroup() as tasks:
        options = ProjectOptions.model_validate(vars(OPTIONS) | {"webhook_url": webhook_url})
        project, _ = await create_project(backend, options, PROMPTS, "demo")
        await asyncio.wait([tasks.create_task(play(backend, project))], timeout=_HEAD_START_SECONDS)
        await _print_addresses(backend, project.public_key)
        await asyncio.Event().wait()


async def _print_addresses(backend: Backend, public_key: str) -> None:
    assert backend.settings.api_key
    key = backend.settings.api_key.get_secret_value()
    base = backend.settings.base_url
    dashboard = sign_in_path(backend, await requester_with_key(backend, key))
    click.echo(
        f"Task:      {base}/task/{public_key}?workerId=visitor\n"
        f"Dashboard: {base}{dashboard}\n"
        f"Admin key: {key}\n"
        "Change workerId to be another worker. Ctrl-C stops the demo and deletes its data."
    )


@asynccontextmanager
async def _webhook_receiver() -> AsyncIterator[str]:
    """Stands in for a payment system, so that the delivery log has something to show."""

    async def accept(_request: web.BaseRequest) -> web.Response:
        return web.Response(status=204)

    runner = web.ServerRunner(web.Server(accept, access_log=None), shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/made-up-payments"
    finally:
        await runner.cleanup()
