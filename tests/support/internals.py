"""What tests that otherwise keep to the HTTP API need of the server's insides."""

import os
from contextlib import contextmanager
from types import SimpleNamespace

from sqlalchemy import event

from paragate.jobs.deliver import WebhookCourier, send_to_platform
from paragate.platforms.prolific import Prolific
from paragate.services.projects.counting import recount_changed
from paragate.settings import Settings
from paragate.store.columns import Base
from tests.support.fake_prolific import TOKEN


class CrashError(Exception):
    pass


def settings_with_prolific(fake, **more):
    os.environ.update(PARAGATE_PROLIFIC_URL=f"{fake.url}/api/v1/", PARAGATE_PROLIFIC_TOKEN=TOKEN)
    return Settings(**more)


async def send_due_webhooks(backend, http):
    courier = WebhookCourier(backend, http)
    while await courier.send_due():
        await courier.finish()


async def send_due_to_prolific(backend, http):
    while await send_to_platform(backend, http, Prolific):
        pass


@contextmanager
def crash_before_commit(backend, nth):
    """The block's nth commit, if it has that many, raises CrashError in its place."""
    crash = SimpleNamespace(commits=0, happened=False)

    def before_commit(_connection):
        crash.commits += 1
        if crash.commits == nth:
            crash.happened = True
            raise CrashError

    engine = backend.database.writer.sync_engine
    event.listen(engine, "commit", before_commit)
    try:
        yield crash
    finally:
        event.remove(engine, "commit", before_commit)


async def empty_database(backend):
    """Far quicker than making another."""
    async with backend.database.engine.begin() as connection:
        for table in reversed(Base.metadata.sorted_tables):
            if table.name != "secrets":
                await connection.execute(table.delete())


async def bring_counts_up_to_date(backend):
    while await recount_changed(backend):
        pass
