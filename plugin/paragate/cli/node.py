"""One node: this process runs the jobs, and keeps the web and model processes alive."""

import asyncio
import os
import secrets
import socket
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from tempfile import TemporaryDirectory

import click

from paragate.cli.children import Child, run_loop, run_models, run_web, stop_on_signals
from paragate.errors import UnavailableError
from paragate.jobs.runner import run_jobs
from paragate.logs import log
from paragate.services.assessment.model_client import ModelAddress, ModelClient
from paragate.services.core.backend import Backend, open_backend
from paragate.settings import Settings

Hook = Callable[[Backend], Awaitable[None]]


def run_node(settings: Settings, *, on_ready: Hook, prepare: Hook | None = None) -> None:
    """`prepare` runs once the database is migrated, `on_ready` once the models are loaded.

    `on_ready` may go on running; it is cancelled when the node stops.
    """
    with ExitStack() as stack:
        private = stack.enter_context(_listen("127.0.0.1", 0))
        address = ModelAddress(port=private.getsockname()[1], secret=secrets.token_urlsafe(32))
        children = [Child("models", run_models, settings, private, address)]
        listening = stack.enter_context(ExitStack())
        if settings.role != "jobs":
            public = listening.enter_context(_listen(settings.host, settings.port))
            settings = settings.model_copy(update={"port": public.getsockname()[1]})
            for _ in range(settings.processes):
                children.append(Child("web", run_web, settings, public, address))
            # Where the web processes add up their metrics.
            folder = stack.enter_context(TemporaryDirectory(prefix="paragate-metrics-"))
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        try:
            run_loop(_run(settings, address, children, prepare, on_ready))
        finally:
            listening.close()  # a refused connection can go to another node; a queued one hangs
            for child in children:
                child.ask_to_stop()
            for child in children:
                child.wait()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        message = f"Cannot listen on {host} port {port}: {error.strerror}. See --host and --port."
        raise UnavailableError(message) from error


async def _run(
    settings: Settings,
    address: ModelAddress,
    children: list[Child],
    prepare: Hook | None,
    on_ready: Hook,
) -> None:
    stop = stop_on_signals()
    async with open_backend(settings) as backend, ModelClient(address) as models:
        if prepare:
            await prepare(backend)
        click.echo("Loading the models…", err=True)
        for child in children:
            child.start()
        work = stop.wait() if settings.role == "web" else run_jobs(backend, models, stop)
        jobs = asyncio.ensure_future(work)
        beside: asyncio.Future[None] = asyncio.Future()
        try:
            while not all(child.is_ready() for child in children):
                if any(child.has_died() for child in children):
                    raise UnavailableError("Paragate could not start; the cause is printed above.")
                if await _stops_within(stop, 0.1):
                    return
            beside = asyncio.ensure_future(on_ready(backend))
            while not await _stops_within(stop, 1):
                if beside.done():
                    beside.result()  # raises what it raised
                for child in filter(Child.has_died, children):
                    log.error("process_died", process=child.name)
                    child.start()
        finally:
            stop.set()
            await jobs
            beside.cancel()
            await asyncio.wait([beside])


async def _stops_within(stop: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(stop.wait(), seconds)
    return stop.is_set()
