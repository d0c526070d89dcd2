"""A throwaway PostgreSQL cluster on loopback."""

import asyncio
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import asyncpg

_USER = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it refuses root


def find_binaries():
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    return next((Path(one).parent for one in found if one), None)


class Cluster:
    def __init__(self, binaries, within=None):
        self._binaries = binaries
        self._folder = tempfile.mkdtemp(dir=within)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self.url = f"postgresql://paragate@127.0.0.1:{self._port}"

    def __enter__(self):
        if _USER:
            shutil.chown(self._folder, _USER)
        self._run("initdb", "--auth=trust", "--username=paragate", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k {self._folder} -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "-l", f"{self._folder}/log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)

    def new_database(self):
        name = f"test_{secrets.token_hex(6)}"

        async def create():
            connection = await asyncpg.connect(f"{self.url}/postgres")
            await connection.execute(f"CREATE DATABASE {name}")
            await connection.close()

        with ThreadPoolExecutor(1) as apart:  # this thread may be running a loop already
            apart.submit(asyncio.run, create()).result()
        return f"{self.url}/{name}"

    def _run(self, program, *arguments, check=True):
        command = [self._binaries / program, "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=_USER, cwd=self._folder, check=check, capture_output=True)
