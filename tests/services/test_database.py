import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text, update

from paragate.errors import ConflictError, InvalidInputError, NotFoundError, UnauthorizedError
from paragate.services.core.backend import open_backend
from paragate.services.intake.sessions import read_session, ticket_for
from paragate.services.review.appeals import read_case
from paragate.settings import Settings
from paragate.store.database import Database
from paragate.store.tables import Project, Secret, Submission
from tests.support.office import honest


async def test_migrations_give_the_declared_schema(office):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), Project.metadata)

    async with office.backend.database.engine.connect() as connection:
        assert await connection.run_sync(differences) == []


async def test_no_update_is_lost_between_connections(office, database_url):
    async with office.backend.write() as tx:
        tx.db.add(Secret(name="count", value="0"))
    databases = [Database(database_url) for _ in range(4)]

    async def add_one(database):
        async with database.write("count") as db:
            row = await db.get_one(Secret, "count")
            await asyncio.sleep(0)
            row.value = str(int(row.value) + 1)

    await asyncio.gather(*(add_one(database) for database in databases * 10))
    await asyncio.gather(*(database.close() for database in databases))
    assert (await office.rows(Secret, name="count"))[0].value == "40"


async def test_servers_that_start_together_migrate_once_and_share_a_secret(settings):
    async def start():
        async with open_backend(settings) as backend:
            return backend.signer.digest("same")

    assert len(set(await asyncio.gather(start(), start(), start()))) == 1


async def test_a_failed_transaction_leaves_nothing(office):
    async def fail_halfway():
        async with office.backend.write() as tx:
            tx.db.add(Secret(name="half", value="done"))
            await tx.db.flush()
            raise KeyError

    with pytest.raises(KeyError):
        await fail_halfway()
    assert await office.rows(Secret, name="half") == []


async def test_tokens_survive_a_restart(office, settings):
    admission = await office.admit("ann", "s1")
    async with open_backend(settings) as restarted:
        later = replace(restarted, clock=office.backend.clock)
        session = await read_session(later, ticket_for(later, admission.token))
    assert session.submission.receipt == admission.session.submission.receipt


async def test_a_row_id_handed_out_again_after_a_restore_is_not_opened_by_old_tokens(office):
    admission = await office.admit("ann", "s1")
    status = await office.status_token("s1")
    async with office.backend.write() as tx:
        now_bobs = {"claimed_worker": "bob", "opened_at": tx.now + timedelta(minutes=1)}
        await tx.db.execute(update(Submission).values(now_bobs))
    with pytest.raises(UnauthorizedError):
        await office.send(admission, honest)
    with pytest.raises(NotFoundError):
        await read_case(office.backend, status)


async def test_a_database_from_a_newer_version_is_refused(office, settings):
    async with office.backend.write() as tx:
        await tx.db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(ConflictError, match="newer Paragate"):
        async with open_backend(settings):
            pass


@pytest.mark.parametrize("url", ["paragate.db", "mysql://host/name", "sqlite://"])
def test_an_unusable_address_is_explained(url):
    with pytest.raises(InvalidInputError, match="sqlite:///file"):
        Database(url)


async def test_a_missing_folder_is_explained(tmp_path):
    with pytest.raises(InvalidInputError, match="missing does not exist"):
        async with open_backend(Settings(database=f"sqlite:///{tmp_path}/missing/a.db")):
            pass
