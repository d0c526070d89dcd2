"""The review queues, and what a reviewer does to a submission."""

from aiohttp import web

from paragate.errors import ConflictError, InvalidInputError
from paragate.services.core.fields import RequesterInput, RowId
from paragate.services.insight.paid_sample import slip_estimate
from paragate.services.insight.review_queue import (
    QueueItem,
    QueueQuery,
    count_other_holds,
    list_queue,
    queue_sizes,
)
from paragate.services.review.appeals import Resolution, resolve_appeal
from paragate.services.review.bulk_review import BulkReview, review_many
from paragate.services.review.candidates import count_waiting
from paragate.services.review.labelling import Labelling, label_texts, undo_labelling
from paragate.web.dashboard.access import own_address
from paragate.web.dashboard.cases import load_case
from paragate.web.dashboard.formats import counted, duration
from paragate.web.dashboard.section import Done, Section, Undo
from paragate.web.dashboard.visit import Visit, api_link

section = Section("review", "Review", group="Watch")

_DONE = {
    "pay": "will be paid",
    "pay_only": "will be paid",
    "hold": "will be held",
    "reject": "will be rejected",
}


class OpenQuery(QueueQuery):
    open: RowId | None = None
    appeal: RowId | None = None


class OneSubmission(RequesterInput):
    submission: RowId


class AppealAnswer(RequesterInput):
    appeal: RowId


@section.page()
async def review(visit: Visit) -> web.Response:
    query, project, reviewer = visit.query(OpenQuery), visit.project, visit.call.actor
    async with visit.backend.read() as tx:
        page = await list_queue(tx, project, query, reviewer)
        places = [_place(item) for item in page.items]
        place = {"open": query.open, "appeal": query.appeal}
        if query.open is None and query.appeal is None and places:
            place = places[0]
        case = await load_case(tx, project, submission_id=place["open"], appeal_id=place["appeal"])
        sizes = await queue_sizes(tx, project, reviewer)
        candidates = await count_waiting(tx, project.id)
        estimate = await slip_estimate(tx, project) if query.queue == "sample" else None
    links = [visit.link(before=query.before, **one) for one in places]
    at = places.index(place) if place in places else -1
    later, earlier = links[at + 1 :], links[: max(at, 0)]
    from_the_top = visit.link(open=None, appeal=None)
    next_page = page.next and visit.link(before=page.next, open=None, appeal=None)
    return await visit.render(
        "review.html",
        json=api_link(f"projects/{project.id}/queue", query, without=["open", "appeal"]),
        # Pinned, so that an update never swaps the work under a reviewer's hands.
        address=visit.link(before=query.before, **place) if case else from_the_top,
        query=query,
        rows=list(zip(page.items, links, strict=True)),
        at=at,
        case=case,
        sizes=sizes,
        candidates=candidates,
        estimate=estimate,
        next_page=next_page,
        previous=earlier[-1] if earlier else None,
        following=later[0] if later else next_page,
        afterwards=later[0] if later else next_page or from_the_top,
    )


@section.action("decide", "review")
async def decide(visit: Visit) -> Done:
    # Each field's value is the revision that was on the screen.
    fields = visit.form.items()
    picked = {name.removeprefix("pick-"): seen for name, seen in fields if name.startswith("pick-")}
    if not picked:
        raise InvalidInputError("Select some submissions first.")
    given = {name: visit.form.get(name, "") for name in ("action", "note")}
    bulk = BulkReview.model_validate({"submissions": [*picked], "revisions": picked, **given})
    outcome = await review_many(visit.backend, bulk, visit.call.actor)
    refusals = " ".join(dict.fromkeys(refusal.detail for refusal in outcome.refused))
    if not outcome.done:
        raise ConflictError(refusals)
    work = counted(len(outcome.done), "submission")
    notice = "Undone." if bulk.action == "undo" else f"Asked for the return of {work}."
    if bulk.action in _DONE:
        notice = f"{work} {_DONE[bulk.action]} {_when(visit)}."
    if bulk.action == "pay":
        notice += await _what_follows(visit, outcome.done)
    if refusals:
        notice += f" {len(outcome.refused)} could not be: {refusals}"
    return Done(
        notice=notice,
        location=_afterwards(visit),
        undo=_undo_decisions(visit, outcome.revisions) if bulk.action in _DONE else None,
        partly=bool(refusals),
    )


@section.action("label", "review")
async def label(visit: Visit) -> Done:
    submission = visit.fields(OneSubmission).submission
    labelling = Labelling.model_validate_json(visit.form.get("labelling", ""))
    effect = await label_texts(visit.backend, submission, labelling, visit.call.actor)
    notice = f"Labelled {counted(len(labelling.texts), 'paraphrase')}."
    if effect.releases_it:
        notice += f" That clears this submission: it will be paid {_when(visit)}."
    if effect.clears_sets:
        notice += await _what_follows(visit, [submission])
    return Done(
        notice=notice,
        location=_afterwards(visit),
        undo=Undo(action=f"{visit.base}/review/unlabel", fields={"submission": str(submission)}),
    )


@section.action("unlabel", "review")
async def unlabel(visit: Visit) -> Done:
    await undo_labelling(visit.backend, visit.fields(OneSubmission).submission, visit.call.actor)
    return Done(notice="Undone.")


@section.action("appeal", "review")
async def answer_appeal(visit: Visit) -> Done:
    about, resolution = visit.fields(AppealAnswer), visit.fields(Resolution)
    submission = await resolve_appeal(visit.backend, about.appeal, resolution, visit.call.actor)
    notice, undo = f"The appeal is {resolution.outcome}.", None
    if submission and resolution.outcome == "upheld":
        notice += f" The work will be paid {_when(visit)}." if submission.upcoming else ""
        notice += await _what_follows(visit, [submission.id])
        undo = submission.upcoming and _undo_decisions(visit, {submission.id: submission.revision})
    return Done(notice=notice, location=_afterwards(visit), undo=undo or None)


def _when(visit: Visit) -> str:
    grace = visit.options.grace_seconds
    return f"in {duration(grace)}" if grace else "now"


async def _what_follows(visit: Visit, cleared: list[int]) -> str:
    async with visit.backend.read() as tx:
        holds = await count_other_holds(tx, cleared)
    where = " Any that passes waits under “Can be undone”, and is then paid."
    return (
        f" The worker's other automatic holds ({holds:,}) get another look."
        + (where if visit.options.grace_seconds else " Any that passes is paid.")
    ) * bool(holds)


def _place(item: QueueItem) -> dict[str, int | None]:
    if item.submission:
        return {"open": item.submission.id, "appeal": None}
    return {"open": None, "appeal": item.appeal.id if item.appeal else None}


def _afterwards(visit: Visit) -> str | None:
    return own_address(visit.form.get("afterwards", ""))


def _undo_decisions(visit: Visit, revisions: dict[int, int]) -> Undo | None:
    fields = {"action": "undo"} | {f"pick-{one}": str(seen) for one, seen in revisions.items()}
    undo = Undo(action=f"{visit.base}/review/decide", fields=fields)
    return undo if visit.options.grace_seconds else None
