"""The review queue of machine-made paraphrases."""

from aiohttp import web

from paragate.errors import InvalidInputError
from paragate.services.review.candidates import (
    CandidateQuery,
    CandidateReview,
    list_candidates,
    review_candidates,
)
from paragate.web.dashboard.formats import counted
from paragate.web.dashboard.section import Done, Section, Undo
from paragate.web.dashboard.visit import Visit, api_link

section = Section("candidates", "Machine-made candidates", group=None)


@section.page()
async def candidates(visit: Visit) -> web.Response:
    query = visit.query(CandidateQuery, limit=25)
    async with visit.backend.read() as tx:
        page = await list_candidates(tx, visit.project.id, query)
    json = api_link(f"projects/{visit.project.id}/candidates", query)
    return await visit.render("candidates.html", refresh=None, json=json, query=query, page=page)


@section.action("review", "review")
async def review(visit: Visit) -> Done:
    picked = {name: "on" for name in visit.form if name.startswith("pick-")}
    if not picked:
        raise InvalidInputError("Select some candidates first.")
    ids = [name.removeprefix("pick-") for name in picked]
    asked = CandidateReview.model_validate({"candidates": ids, "state": visit.form.get("state")})
    await review_candidates(visit.backend, visit.project.id, asked, visit.call.actor)
    if asked.state == "waiting":
        return Done(notice="Back in the queue.")
    return Done(
        notice=f"{asked.state.capitalize()} {counted(len(ids), 'candidate')}.",
        undo=Undo(action=f"{visit.base}/candidates/review", fields={"state": "waiting"} | picked),
    )
