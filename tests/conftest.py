import os
import shutil
from pathlib import Path

import pytest

from tests.support import postgres
from tests.support.server import Server

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


def pytest_addoption(parser):
    meaning = "run only the tests that share a server, with that server on PostgreSQL"
    parser.addoption("--postgresql", action="store_true", help=meaning)


def pytest_collection_modifyitems(config, items):
    if config.getoption("postgresql"):
        items[:] = [item for item in items if "server" in item.fixturenames]
    # Playwright's event loop stays running once started, which would break every later async test.
    items.sort(key=lambda item: "browser" in item.fixturenames)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may skip in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def no_real_platform(monkeypatch):
    """A test that needs Prolific points these at the fake, and they are put back afterwards."""
    monkeypatch.setenv("PARAGATE_PROLIFIC_TOKEN", "")
    monkeypatch.setenv("PARAGATE_PROLIFIC_URL", "http://127.0.0.1:9/unused/")


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public corpora are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def postgres_binaries():
    return postgres.find_binaries() or pytest.skip("PostgreSQL is not installed")


@pytest.fixture(scope="session")
def cluster(postgres_binaries):
    with postgres.Cluster(postgres_binaries) as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'test.db'}"
    return request.getfixturevalue("cluster").new_database()


@pytest.fixture(scope="session")
def server(request, tmp_path_factory):
    settings = {}
    if request.config.getoption("postgresql"):
        settings["database"] = request.getfixturevalue("cluster").new_database()
    with Server(tmp_path_factory.mktemp("server"), **settings) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield (opened := context.new_page())
        opened.goto("about:blank")  # closing in mid-navigation can hang
