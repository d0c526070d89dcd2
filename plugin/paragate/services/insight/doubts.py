"""A project's unsure and left-out texts, the most likely to be right first."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field
from sqlalchemy import Select, select, tuple_

from paragate.services.core.backend import Transaction
from paragate.services.core.fields import Id, RequesterInput
from paragate.services.projects.options import options_of
from paragate.store.labels import Labels
from paragate.store.outcomes import JUDGED, UNDECIDED, Outcome, SetRow, outcomes_of, said_about
from paragate.store.paging import Page
from paragate.store.tables import Doubt, Project, ProjectPrompt, StoredSet
from paragate.store.tables.rescue import DoubtState

_ORDER = (Doubt.per_mille, Doubt.set_id, Doubt.text_index)
_SETS = select(*JUDGED, StoredSet.submission_id, StoredSet.prompt_id, StoredSet.slots)
_WITH_PROMPTS = _SETS.add_columns(ProjectPrompt.text, ProjectPrompt.intent).join(ProjectPrompt)


class DoubtQuery(RequesterInput):
    show: Literal["undecided", DoubtState] = Field(
        default="undecided", description="`undecided`: `unsure` and `wrong` together."
    )
    intent: Id | None = None
    prompt: Id | None = Field(default=None, description="A prompt's id.")
    limit: int = Field(default=100, ge=1, le=1000)
    before: str | None = Field(
        default=None,
        pattern=r"^[0-9]{1,4}~[0-9]{1,9}~[0-9]{1,2}$",
        description="The last page's `next`.",
    )


@dataclass(frozen=True, kw_only=True)
class DoubtView:
    set: int
    index: int
    submission_id: int
    text: str
    prompt_id: str
    prompt: str
    slots: list[str]
    intent: str | None
    state: DoubtState
    kept: bool  # it is in the export
    chance_wrong: float
    labels: Labels  # a reviewer's, or else the model's under the `strict` filter
    labelled_by: Literal["reviewer", "model"]
    reasons: list[str]


async def list_doubts(tx: Transaction, project: Project, query: DoubtQuery) -> Page[DoubtView]:
    found = (await tx.db.execute(_places(project.id, query).limit(query.limit + 1))).all()
    shown = found[: query.limit]
    ids = {one.set_id for one in shown}
    sets = {one.id: one for one in await tx.db.execute(_WITH_PROMPTS.where(StoredSet.id.in_(ids)))}
    said, text_filter = await said_about(tx.db, ids), options_of(project).text_filter
    outcomes = {key: outcomes_of(one, said, text_filter) for key, one in sets.items()}
    # The places follow the work by a moment, so each text is shown as it stands now.
    items = [
        _view(sets[set_id], index, outcome)
        for _, set_id, index in shown
        if outcomes.get(set_id) and (outcome := outcomes[set_id][index]).doubt
    ]
    return Page(items=items, next="~".join(map(str, shown[-1])) if found[len(shown) :] else None)


def _places(project_id: str, query: DoubtQuery) -> Select[int, int, int]:
    states = UNDECIDED if query.show == "undecided" else [query.show]
    places = select(*_ORDER).where(Doubt.state.in_(states)).order_by(*_ORDER)
    if query.before:
        places = places.where(tuple_(*_ORDER) > tuple(map(int, query.before.split("~"))))
    named = {"intent": query.intent, "id": query.prompt}
    if given := {column: value for column, value in named.items() if value}:
        prompts = select(ProjectPrompt.id).filter_by(project_id=project_id, **given)
        return places.where(Doubt.prompt_id.in_(prompts))
    return places.where(Doubt.project_id == project_id)


def _view(stored: SetRow, index: int, outcome: Outcome) -> DoubtView:
    assert outcome.doubt
    findings = [one for one in stored.findings if one["text_index"] in (None, index)]
    return DoubtView(
        set=stored.id,
        index=index,
        submission_id=stored.submission_id,
        text=stored.texts[index],
        prompt_id=stored.prompt_id,
        prompt=stored.text,
        slots=stored.slots,
        intent=stored.intent,
        state=outcome.doubt,
        kept=outcome.kept,
        chance_wrong=outcome.chance_wrong,
        labels=outcome.labels
        if outcome.is_reviewed
        else tuple(stored.text_results[index]["labels"]),
        labelled_by="reviewer" if outcome.is_reviewed else "model",
        reasons=list(dict.fromkeys(one["message"] for one in findings)),
    )
