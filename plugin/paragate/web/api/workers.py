"""Calls on workers: reputation, marks, export and erasure."""

from dataclasses import dataclass
from typing import Any

from paragate.services import privacy
from paragate.services.core.fields import Id, RequesterInput
from paragate.services.core.lookup import worker_named
from paragate.services.insight import set_lists, worker_views
from paragate.services.insight.linked_accounts import LinkedAccount, linked_accounts
from paragate.services.insight.set_lists import SetInContext, SetQuery
from paragate.services.insight.worker_views import (
    PastReputation,
    WorkerDetail,
    WorkerQuery,
    WorkerSummary,
)
from paragate.services.review import rulings
from paragate.services.review.rulings import Marking
from paragate.store.paging import Page
from paragate.store.tables import StoredSet
from paragate.web.call import Call
from paragate.web.routing import Routes

routes = Routes()


class ErasureQuery(RequesterInput):
    even_unpaid: bool = False


@dataclass(frozen=True, kw_only=True)
class Erased:
    erased: bool = True


@dataclass(frozen=True, kw_only=True)
class History:
    items: list[PastReputation]


@dataclass(frozen=True, kw_only=True)
class Linked:
    items: list[LinkedAccount]


@routes.get("/api/v1/workers", "read")
async def list_workers(call: Call, query: WorkerQuery) -> Page[WorkerSummary]:
    """Verified workers, searched, filtered and sorted."""
    async with call.backend.read() as tx:
        return await worker_views.list_workers(tx, query)


@routes.get("/api/v1/workers/{worker}", "read")
async def get_worker(call: Call, worker: Id) -> WorkerDetail:
    """A worker's reputation across all projects, with its uncertainty and its reasons."""
    async with call.backend.read() as tx:
        return await worker_views.worker_detail(tx, await worker_named(tx, worker))


@routes.get("/api/v1/workers/{worker}/linked", "read")
async def get_linked_accounts(call: Call, worker: Id) -> Linked:
    """Accounts whose texts are nearly the same as this worker's on two or more prompts."""
    async with call.backend.read() as tx:
        return Linked(items=await linked_accounts(tx, await worker_named(tx, worker)))


@routes.get("/api/v1/workers/{worker}/history", "read")
async def get_worker_history(call: Call, worker: Id) -> History:
    """The reputation along the worker's latest 100 sets, oldest first."""
    async with call.backend.read() as tx:
        found = await worker_named(tx, worker)
        return History(items=await worker_views.reputation_history(tx, found))


@routes.get("/api/v1/workers/{worker}/sets", "read")
async def list_worker_sets(call: Call, worker: Id, query: SetQuery) -> Page[SetInContext]:
    """A worker's assessed sets in all projects, newest first."""
    async with call.backend.read() as tx:
        found = await worker_named(tx, worker)
        return await set_lists.list_sets(tx, StoredSet.worker_id == found.id, query)


@routes.post("/api/v1/workers/{worker}/mark", "review")
async def mark_worker(call: Call, worker: Id, body: Marking) -> WorkerDetail:
    """Block or trust a worker, remove that mark, or clear them of all evidence so far."""
    await rulings.mark_worker(call.backend, worker, body, call.actor)
    return await get_worker(call, worker)


@routes.get("/api/v1/workers/{worker}/export", "admin")
async def export_worker(call: Call, worker: Id) -> dict[str, list[dict[str, Any]]]:
    """Everything stored about a worker."""
    return await privacy.export_worker(call.backend, worker)


@routes.add("DELETE", "/api/v1/workers/{worker}", "admin")
async def erase_worker(call: Call, worker: Id, query: ErasureQuery) -> Erased:
    """Erase a worker's data. 409 while they may still be owed pay."""
    await privacy.erase_worker(
        call.backend, worker, even_unpaid=query.even_unpaid, actor=call.actor
    )
    return Erased()
