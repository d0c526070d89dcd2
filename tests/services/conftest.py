import secrets

import aiohttp
import asyncpg
import pytest

from paragate.services.backend import open_backend
from paragate.settings import Settings
from tests.support.office import Office


@pytest.fixture(params=["sqlite", "postgresql"])
async def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'test.db'}"
    cluster, name = request.getfixturevalue("postgres_url"), f"test_{secrets.token_hex(6)}"
    connection = await asyncpg.connect(f"{cluster}/postgres")
    await connection.execute(f"CREATE DATABASE {name}")
    await connection.close()
    return f"{cluster}/{name}"


@pytest.fixture
def settings(database_url):
    return Settings(database=database_url)


@pytest.fixture
async def office(settings):
    async with open_backend(settings) as backend:
        office = Office(backend)
        await office.new_project()
        yield office


@pytest.fixture
async def http():
    async with aiohttp.ClientSession() as session:
        yield session
