"""The web and model processes of a node. None outlives its parent."""

import asyncio
import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Coroutine
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

import click

from paragate.errors import ParagateError
from paragate.services.assessment.model_client import ModelAddress
from paragate.settings import Settings

Main = Callable[[Settings, socket.socket, ModelAddress, Callable[[], None]], None]

_SPAWN = multiprocessing.get_context("spawn")  # forking would copy the event loop and its threads
_SECONDS_TO_STOP = 25


class Child:
    def __init__(
        self,
        name: str,
        main: Main,
        settings: Settings,
        listener: socket.socket,
        address: ModelAddress,
    ) -> None:
        self.name = name
        self._ready, report_ready = _SPAWN.Pipe(duplex=False)
        self._arguments = (main, settings, listener, address, report_ready)
        self._process: BaseProcess | None = None

    def start(self) -> None:
        self._process = _SPAWN.Process(target=_enter, args=self._arguments, name=self.name)
        self._process.start()

    def is_ready(self) -> bool:
        return self._ready.poll()

    def has_died(self) -> bool:
        return self._process is not None and not self._process.is_alive()

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def wait(self) -> None:
        if self._process:
            self._process.join(_SECONDS_TO_STOP)
            self._process.kill()


def run_web(
    settings: Settings, listener: socket.socket, address: ModelAddress, ready: Callable[[], None]
) -> None:
    from paragate.web.server import serve_web

    if sys.platform == "linux":  # each stream is an open file, and the usual limit is 1,024
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

    async def serve() -> None:
        await serve_web(settings, listener, address, ready, stop_on_signals())

    run_loop(serve())


def run_models(
    settings: Settings, listener: socket.socket, address: ModelAddress, ready: Callable[[], None]
) -> None:
    if sys.platform != "win32":
        os.nice(5)  # where cores are few, people typing come first
    from paragate.jobs.model_host import host_models

    def loaded() -> None:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # lets libraries free their locks
        ready()

    run_loop(host_models(settings, listener, address.secret, loaded))


def run_loop(main: Coroutine[Any, Any, None]) -> None:
    if sys.platform == "win32":
        asyncio.run(main)
    else:
        import uvloop

        uvloop.run(main)


def stop_on_signals() -> asyncio.Event:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop


def _enter(
    main: Main,
    settings: Settings,
    listener: socket.socket,
    address: ModelAddress,
    report_ready: Connection,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent, which stops us
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        main(settings, listener, address, lambda: report_ready.send(True))
    except ParagateError as error:
        click.ClickException(str(error)).show()
        sys.exit(1)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
