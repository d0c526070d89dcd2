import aiohttp
import pytest

from paragate.services.core.backend import open_backend
from paragate.settings import Settings
from tests.support.office import Office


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
