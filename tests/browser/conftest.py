from contextlib import suppress

import pytest
from playwright.sync_api import Error

from tests.support.host_site import HostSite
from tests.support.relay import Relay
from tests.support.widget_stage import NOTE_ANSWERS, Stage


@pytest.fixture
def stage(browser, server):
    """A fresh browser profile and project. An uncaught error in the page fails the test."""
    errors = []
    with Relay(server.url) as relay, HostSite() as host, browser.new_context() as context:
        context.add_init_script(NOTE_ANSWERS)
        context.on("weberror", lambda event: errors.append(event.error))
        yield Stage(page=context.new_page(), server=server, relay=relay, host=host)
        # Closing a page in mid-navigation can hang the browser's driver.
        for page in context.pages:
            with suppress(Error):
                page.goto("about:blank")
    assert errors == []
