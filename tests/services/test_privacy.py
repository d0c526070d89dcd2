import json

import pytest
from sqlalchemy import select

from paragate.errors import ConflictError, NotFoundError, WorkerBlockedError
from paragate.platforms.attempt import Attempt
from paragate.services.payments.outbox import record_attempt
from paragate.services.privacy import erase_worker, export_worker
from paragate.services.review.appeals import file_appeal
from paragate.store.tables import Delivery
from tests.support.office import dropping, honest

WORKER = "worker-to-forget"
TEXT = "A sentence nobody else wrote"


async def everything_stored(office):
    async with office.backend.read() as tx:
        tables = Delivery.metadata.sorted_tables
        return str([(await tx.db.execute(select(table))).all() for table in tables])


async def erase(office, *, even_unpaid=False):
    await erase_worker(office.backend, WORKER, even_unpaid=even_unpaid, actor="admin")


async def test_an_export_holds_this_workers_data_and_nobody_elses(office):
    await office.work(WORKER, "s1", lambda _: [TEXT])
    await office.work("somebody-else", "s2", honest)
    await office.run_jobs()
    export = json.dumps(await export_worker(office.backend, WORKER), default=str)
    assert TEXT in export
    assert "submission.decided" in export
    assert "somebody-else" not in export


async def test_erasure_waits_until_the_worker_has_their_pay(office):
    await office.work(WORKER, "s1", honest)
    for _ in ("undecided", "undelivered"):
        with pytest.raises(ConflictError, match="even_unpaid"):
            await erase(office)
        await office.run_jobs()
    (delivery,) = await office.rows(Delivery)
    await record_attempt(office.backend, delivery, Attempt(result="delivered", detail=""))
    await erase(office)
    with pytest.raises(NotFoundError):
        await office.worker(WORKER)


async def test_erasure_leaves_no_trace_but_still_pays_once_and_keeps_a_block(office, tmp_path):
    await office.work(WORKER, "paid-one", lambda _: [TEXT])
    await office.run_jobs()
    await office.work(WORKER, "held-one", dropping, sets=8)
    await office.run_jobs()
    await file_appeal(office.backend, await office.status_token("held-one"), TEXT)
    await office.mark(WORKER, "block")
    assert TEXT in await everything_stored(office)

    await erase(office, even_unpaid=True)
    files = b"".join(path.read_bytes() for path in tmp_path.iterdir()).decode("latin-1")
    for trace in (WORKER, TEXT, "paid-one", "held-one"):
        assert trace not in await everything_stored(office) + files
    with pytest.raises(ConflictError, match="already paid"):
        await office.admit("ann", "paid-one")
    with pytest.raises(WorkerBlockedError):
        await office.admit(WORKER, "new-one")


@pytest.mark.parametrize("decision", ["pay", "reject"])
async def test_an_erased_decision_stays_final_and_is_told_only_of_its_worker(office, decision):
    await office.work(WORKER, "s1", dropping, sets=3)
    await office.run_jobs()
    await office.review("s1", decision)
    await erase(office, even_unpaid=True)
    assert (await office.name("s1", WORKER, None)).decision == decision
    assert (await office.name("s1", "somebody-else", None)).decision == "pending"
    with pytest.raises(ConflictError, match="already"):
        await office.admit("ann", "s1")
