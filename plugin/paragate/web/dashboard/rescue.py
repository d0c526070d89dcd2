"""The unsure and the left-out texts, to keep or drop."""

from aiohttp import web

from paragate.errors import ConflictError, InvalidInputError
from paragate.services.insight.doubts import DoubtQuery, list_doubts
from paragate.services.insight.keeping import MOST_INTENTS, keeping_of
from paragate.services.projects.projects import change_project
from paragate.services.review.choosing import Choosing, choose_texts
from paragate.web.dashboard.formats import counted
from paragate.web.dashboard.section import Done, Section, Undo
from paragate.web.dashboard.visit import Visit, api_link

section = Section("rescue", "Rescue", group="Watch")

_DONE = {"keep": "Kept {}.", "drop": "Dropped {}.", None: "Left {} to the filter again."}


@section.page()
async def rescue(visit: Visit) -> web.Response:
    query = visit.query(DoubtQuery, limit=50)
    async with visit.backend.read() as tx:
        keeping = await keeping_of(tx, visit.project)
        page = await list_doubts(tx, visit.project, query)
    return await visit.render(
        "rescue.html",
        refresh=None,  # new texts would push the others about under a reviewer's hands
        json=api_link(f"projects/{visit.project.id}/rescue/texts", query),
        query=query,
        keeping=keeping,
        page=page,
        most_intents=MOST_INTENTS,
    )


@section.action("choose", "review")
async def choose(visit: Visit) -> Done:
    choosing = _choosing(visit.form)
    chosen = await choose_texts(visit.backend, visit.project.id, choosing, visit.call.actor)
    why = " ".join(dict.fromkeys(one.detail for one in chosen.refused))
    if not chosen.undo:
        raise ConflictError(why)
    rest = f" {counted(len(chosen.refused), 'text')} skipped: {why}" if why else ""
    if "undoing" in visit.form:
        return Done(notice=f"Undone.{rest}", partly=bool(why))
    back = {"choosing": Choosing(texts=chosen.undo).model_dump_json(), "undoing": "on"}
    return Done(
        notice=_DONE[choosing.texts[0].choice].format(counted(len(chosen.undo), "text")) + rest,
        undo=Undo(action=f"{visit.base}/rescue/choose", fields=back),
        partly=bool(why),
    )


@section.action("filter", "admin")
async def use_filter(visit: Visit) -> Done:
    changes = {"filter": visit.form.get("filter")}
    await change_project(visit.backend, visit.project.id, changes, visit.call.actor)
    return Done(notice="The export now uses this filter.")


def _choosing(form: dict[str, str]) -> Choosing:
    """One row's button says it all. Otherwise each tick is `pick-SET-INDEX`, set to its state."""
    if "choosing" in form:
        return Choosing.model_validate_json(form["choosing"])
    texts = [
        {"set": set_id, "index": index, "state": state, "choice": form.get("choice") or None}
        for name, state in form.items()
        if name.startswith("pick-")
        for set_id, _, index in [name.removeprefix("pick-").partition("-")]
    ]
    if not texts:
        raise InvalidInputError("Select some texts first.")
    return Choosing.model_validate({"texts": texts})
