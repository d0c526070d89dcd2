"""The unsure and the left-out texts, and people's choices about them."""

from paragate.services.core.fields import Id
from paragate.services.insight import doubts
from paragate.services.insight.doubts import DoubtQuery, DoubtView
from paragate.services.insight.keeping import Keeping, keeping_of
from paragate.services.review import choosing
from paragate.services.review.choosing import Choosing, Chosen
from paragate.store.paging import Page
from paragate.web.call import Call
from paragate.web.routing import Routes

routes = Routes()

_RESCUE = "/api/v1/projects/{project_id}/rescue"


@routes.get(_RESCUE, "read")
async def get_keeping(call: Call, project_id: Id) -> Keeping:
    """What each filter would keep of the paid texts, and the expected share of errors in that."""
    async with call.backend.read() as tx:
        return await keeping_of(tx, await tx.project(project_id))


@routes.get(f"{_RESCUE}/texts", "read")
async def list_doubts(call: Call, project_id: Id, query: DoubtQuery) -> Page[DoubtView]:
    """Paid texts that are unsure or left out, the most likely to be right first."""
    async with call.backend.read() as tx:
        return await doubts.list_doubts(tx, await tx.project(project_id), query)


@routes.post(f"{_RESCUE}/choices", "review")
async def choose_texts(call: Call, project_id: Id, body: Choosing) -> Chosen:
    """Keep or drop paid texts, whatever their labels. It changes no pay and no reputation.

    Each text stands or fails alone. Send the answer's `undo` as `texts` to take the step back.
    """
    return await choosing.choose_texts(call.backend, project_id, body, call.actor)
