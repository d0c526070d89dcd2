"""Calls to an Office's HTTP API, served in this process."""

import json
from contextlib import asynccontextmanager
from typing import NamedTuple

import aiohttp

from tests.support.site import KEY, serving


class Answer(NamedTuple):
    status: int
    text: str

    @property
    def ok(self):
        return self.status < 400

    @property
    def json(self):
        assert self.ok, self
        return json.loads(self.text)


class Api:
    def __init__(self, http, url):
        self.http, self._url = http, url

    async def call(self, method, path, body=None, *, key=KEY, data=None, **query):
        """A path that starts with a slash lies outside /api/v1/."""
        async with self.http.request(
            method,
            self._url + (path if path.startswith("/") else f"/api/v1/{path}"),
            json=body,
            data=data,
            params={name: str(value) for name, value in query.items()},
            headers={"Authorization": f"Bearer {key}"} if key else {},
            allow_redirects=False,
        ) as response:
            return Answer(response.status, await response.text())

    async def get(self, path, **more):
        return (await self.call("GET", path, **more)).json

    async def items(self, path, **query):
        return (await self.get(path, limit=1000, **query))["items"]


@asynccontextmanager
async def api_of(office, *mocks):
    """Neither the server nor `Api.http`, which the tests lend to the jobs, can call elsewhere."""
    allowed = [mock.url for mock in mocks]
    async with serving(office, may_call=allowed, hints=True) as server:
        url = str(server.make_url("").origin())

        async def only_ours(request, send):
            assert str(request.url.origin()) in (url, *allowed), request.url
            return await send(request)

        async with aiohttp.ClientSession(middlewares=[only_ours]) as http:
            yield Api(http, url)
