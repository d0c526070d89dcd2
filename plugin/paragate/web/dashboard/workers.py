"""Workers, and one worker's record."""

from aiohttp import web

from paragate.services.core.fields import Id, RequesterInput
from paragate.services.core.lookup import worker_named
from paragate.services.insight.linked_accounts import linked_accounts
from paragate.services.insight.set_lists import SetQuery, list_sets
from paragate.services.insight.worker_views import (
    WorkerQuery,
    list_workers,
    reputation_history,
    worker_detail,
)
from paragate.services.privacy import erase_worker
from paragate.services.review.rulings import Marking, mark_worker
from paragate.store.tables import StoredSet
from paragate.web.dashboard.formats import in_path
from paragate.web.dashboard.section import Done, Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("workers", "Workers", group="Watch")

_MARKED = {
    "block": "Blocked. Their pending work will be held, and they get no new work.",
    "trust": "Trusted. Their holds get another look, and their work is paid.",
    "unmark": "The mark is removed.",
    "clear": "Cleared of all evidence so far. Their holds get another look.",
}


class ListQuery(WorkerQuery):
    everywhere: bool = False


class OneQuery(SetQuery):
    id: Id


class Whom(RequesterInput):
    worker: Id
    even_unpaid: bool = False


@section.page()
async def workers(visit: Visit) -> web.Response:
    query = visit.query(ListQuery, limit=25, sort="lowest_reputation")
    query = query.model_copy(update={"project": None if query.everywhere else visit.project.id})
    async with visit.backend.read() as tx:
        page = await list_workers(tx, query)
    json = api_link("workers", query, without=["everywhere"])
    return await visit.render("workers.html", json=json, query=query, page=page)


@section.page("one")
async def worker(visit: Visit) -> web.Response:
    query = visit.query(OneQuery)
    async with visit.backend.read() as tx:
        found = await worker_named(tx, query.id)
        detail, history = await worker_detail(tx, found), await reputation_history(tx, found)
        page = await list_sets(tx, StoredSet.worker_id == found.id, query)
        linked = await linked_accounts(tx, found)
    return await visit.render(
        "worker.html",
        json=api_link(f"workers/{in_path(query.id)}/sets", query, without=["id"]),
        refresh=10,
        query=query,
        worker=detail,
        history=history,
        linked=linked,
        page=page,
    )


@section.action("mark", "review")
async def mark(visit: Visit) -> Done:
    marking = visit.fields(Marking)
    await mark_worker(visit.backend, visit.fields(Whom).worker, marking, visit.call.actor)
    return Done(notice=_MARKED[marking.action])


@section.action("erase", "admin")
async def erase(visit: Visit) -> Done:
    whom = visit.fields(Whom)
    await erase_worker(
        visit.backend, whom.worker, even_unpaid=whom.even_unpaid, actor=visit.call.actor
    )
    return Done(notice="The worker's data is erased.", location=f"{visit.base}/workers")
