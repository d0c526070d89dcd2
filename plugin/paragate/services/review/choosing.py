"""Keep or drop texts. That decides the corpus alone, and says nothing about their writers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pydantic import Field
from sqlalchemy import insert, select

from paragate import limits
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction, worker_lock
from paragate.services.core.fields import RequesterInput, RowId
from paragate.services.core.turns import in_turns
from paragate.services.projects.contribution import is_bought
from paragate.services.projects.counting import recount
from paragate.services.projects.options import options_of
from paragate.store.labels import TextPlace
from paragate.store.outcomes import JUDGED, Outcome, outcomes_of, said_about
from paragate.store.statements import for_each_row, locked
from paragate.store.tables import StoredSet, Submission, TextChoice
from paragate.store.tables.rescue import Choice, DoubtState
from paragate_workers.wording import counted

_TEXTS_A_TURN = 100
_ACTIONS = {"keep": "keep_text", "drop": "drop_text", None: "undo_choice"}
_GONE = "It is not among this project's paid texts. It may have been replaced or erased."
_CHANGED = "It has changed since you saw it, so look at it again."


class ChosenText(RequesterInput):
    set: RowId
    index: Annotated[int, Field(ge=0, lt=limits.TEXTS_PER_SET)]
    choice: Choice | None = Field(description="null leaves it to the filter again.")
    state: DoubtState | None = Field(
        default=None, description="The `state` that you saw. A text in another is refused."
    )

    @property
    def place(self) -> TextPlace:
        return self.set, self.index


class Choosing(RequesterInput):
    texts: list[ChosenText] = Field(min_length=1, max_length=1000)


@dataclass(frozen=True, kw_only=True)
class RefusedText:
    set: int
    index: int
    detail: str


@dataclass(frozen=True, kw_only=True)
class Chosen:
    undo: list[ChosenText]  # one for each text that was done; send these to take it back
    refused: list[RefusedText]


class _PaidText(NamedTuple):
    submission: Submission
    outcome: Outcome


async def choose_texts(backend: Backend, project_id: str, choosing: Choosing, actor: str) -> Chosen:
    """Each text stands or fails alone."""
    undo, refused = [], []
    texts = list({text.place: text for text in choosing.texts}.values())
    for turn in in_turns(texts, _TEXTS_A_TURN):
        owners = select(StoredSet.submission_id).where(StoredSet.id.in_([one.set for one in turn]))
        theirs = select(Submission).where(Submission.id.in_(owners)).order_by(Submission.id)
        async with backend.read() as tx:
            names = await tx.db.scalars(theirs.with_only_columns(Submission.claimed_worker))
            locks = list(map(worker_lock, names))
        async with backend.write(*locks) as tx:
            found = await tx.db.scalars(locked(theirs, Submission))
            paid = [one for one in found if one.project_id == project_id and is_bought(one)]
            chosen = await _choose(tx, project_id, paid, turn, actor)
        undo += chosen.undo
        refused += chosen.refused
    return Chosen(undo=undo, refused=refused)


async def _choose(
    tx: Transaction,
    project_id: str,
    paid: Sequence[Submission],
    texts: Sequence[ChosenText],
    actor: str,
) -> Chosen:
    sets = [text.set for text in texts]
    before = await _as_they_stand(tx, project_id, paid, sets)
    done, refused = [], []
    for text in texts:
        found = before.get(text.place)
        if found and text.state in (None, found.outcome.doubt):
            done.append(text)
        else:
            detail = _CHANGED if found else _GONE
            refused.append(RefusedText(set=text.set, index=text.index, detail=detail))
    rows = [{"set_id": one.set, "text_index": one.index, "choice": one.choice} for one in done]
    await for_each_row(tx.db, insert(TextChoice).values(actor=actor, at=tx.now), rows)
    entries = Counter((before[text.place].submission, text.choice) for text in done)
    for (submission, choice), count in entries.items():
        audit(tx, actor, _ACTIONS[choice], note=counted(count, "paraphrase"), submission=submission)
    await recount(tx, paid)  # at once, so that the page which follows is right
    after = await _as_they_stand(tx, project_id, paid, sets)
    undo = [
        ChosenText(
            set=text.set,
            index=text.index,
            choice=before[text.place].outcome.choice,
            state=after[text.place].outcome.doubt,  # so that it undoes nobody's later choice
        )
        for text in done
    ]
    return Chosen(undo=undo, refused=refused)


async def _as_they_stand(
    tx: Transaction, project_id: str, paid: Sequence[Submission], set_ids: Sequence[int]
) -> dict[TextPlace, _PaidText]:
    text_filter = options_of(await tx.project(project_id)).text_filter
    owners, said = {one.id: one for one in paid}, await said_about(tx.db, set_ids)
    sets = select(StoredSet.submission_id, *JUDGED).where(StoredSet.id.in_(set_ids))
    return {
        (one.id, index): _PaidText(owners[one.submission_id], outcome)
        for one in await tx.db.execute(sets)
        if one.submission_id in owners
        for index, outcome in enumerate(outcomes_of(one, said, text_filter))
    }
