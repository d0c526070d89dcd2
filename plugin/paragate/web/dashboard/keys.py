"""Making and revoking keys."""

from aiohttp import web

from paragate.services.core.fields import RequesterInput, RowId
from paragate.services.projects.keys import (
    IssuedKey,
    KeyQuery,
    NewKey,
    issue_key,
    list_keys,
    revoke_key,
)
from paragate.web.dashboard.section import Done, Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("keys", "Keys", group="Server", role="admin", needs_project=False)


class Which(RequesterInput):
    key: RowId


@section.page()
async def keys(visit: Visit) -> web.Response:
    return await _show(visit, None)


@section.action("make", "admin")
async def make(visit: Visit) -> web.Response:
    return await _show(
        visit, await issue_key(visit.backend, visit.fields(NewKey), visit.call.actor)
    )


@section.action("revoke", "admin")
async def revoke(visit: Visit) -> Done:
    key = await revoke_key(visit.backend, visit.fields(Which).key, visit.call.actor)
    return Done(notice=f"The key of {key.name} is revoked.")


async def _show(visit: Visit, issued: IssuedKey | None) -> web.Response:
    query = visit.query(KeyQuery)
    async with visit.backend.read() as tx:
        page = await list_keys(tx, query)
    return await visit.render(
        "keys.html",
        refresh=None,  # an update would take away the new key, which is shown only once
        json=api_link("keys", query),
        page=page,
        issued=issued,
    )
