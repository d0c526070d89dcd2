import re

import pytest
from aiohttp.test_utils import TestClient

from paragate.services.core.backend import open_backend
from paragate.settings import Settings
from tests.support.office import Office
from tests.support.site import KEY, serving


@pytest.fixture
async def office(database_url):
    async with open_backend(Settings(database=database_url, api_key=KEY)) as backend:
        office = Office(backend)
        await office.new_project()
        yield office


class Browser:
    """Signed in by cookie, as a person is."""

    def __init__(self, client):
        self.client = client

    async def sign_in(self, key):
        answer = await self.client.post("/dashboard/sign-in", data={"key": key})
        assert answer.status == 200
        self.csrf = re.search(r'data-csrf="(\w+)"', await answer.text())[1]

    async def read(self, path):
        answer = await self.client.get(path)
        assert answer.status == 200, (path, await answer.text())
        return await answer.text()

    async def post(self, path, **fields):
        headers = {"Accept": "application/json"}
        return await self.client.post(path, data={"csrf": self.csrf} | fields, headers=headers)

    async def api(self, method, path, body=None, *, key=KEY, status=200):
        headers = {"Authorization": f"Bearer {key}"}
        answer = await self.client.request(method, f"/api/v1/{path}", json=body, headers=headers)
        assert answer.status == status, await answer.text()
        return await answer.json()


@pytest.fixture
async def admin(office):
    async with serving(office) as server, TestClient(server) as client:
        browser = Browser(client)
        await browser.sign_in(KEY)
        yield browser
