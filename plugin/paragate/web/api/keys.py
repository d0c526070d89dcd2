"""Calls on requester keys."""

from paragate.services.core.fields import RowId
from paragate.services.projects import keys
from paragate.services.projects.keys import IssuedKey, KeyQuery, KeyView, NewKey
from paragate.store.paging import Page
from paragate.web.call import Call
from paragate.web.routing import Routes

routes = Routes()


@routes.get("/api/v1/keys", "admin")
async def list_keys(call: Call, query: KeyQuery) -> Page[KeyView]:
    """Keys, newest first. PARAGATE_API_KEY is not among them."""
    async with call.backend.read() as tx:
        return await keys.list_keys(tx, query)


@routes.post("/api/v1/keys", "admin")
async def make_key(call: Call, body: NewKey) -> IssuedKey:
    """Make a key. It is stored hashed, so this answer is the only place that shows it."""
    return await keys.issue_key(call.backend, body, call.actor)


@routes.add("DELETE", "/api/v1/keys/{key_id}", "admin")
async def revoke_key(call: Call, key_id: RowId) -> KeyView:
    """Revoke a key, and end its sign-ins. 409 for the last admin key."""
    return await keys.revoke_key(call.backend, key_id, call.actor)
