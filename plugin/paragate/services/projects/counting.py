"""Keep the dashboard's counts equal to the stored work.

Every update marks its submission. A job then replaces what that submission added before by what
it adds now, so the way to a payment does none of this work and no count can drift.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import bindparam, delete, insert, select

from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.turns import take_turn
from paragate.services.insight.estimates import share_interval
from paragate.services.intents.versions import note_change
from paragate.services.projects.contribution import Cell, CountedSet, contribution_of, doubts_of
from paragate.services.projects.options import options_of
from paragate.services.reputation.standing import rerate_writers
from paragate.store.labels import standing_labels
from paragate.store.outcomes import JUDGED, Said, outcomes_of, said_about
from paragate.store.statements import changing, for_each_row, locked, upserting
from paragate.store.tables import (
    Counted,
    Doubt,
    Project,
    ProjectPrompt,
    StoredSet,
    Submission,
    Tally,
    Worker,
)
from paragate_workers.filters import share_incorrect

_BATCH = 50
_IDS_PER_QUERY = 5_000
_AMBIGUOUS_AFTER_SETS = 5
_AMBIGUOUS_ABOVE = 0.25

_Changes = dict[str, Counter[Cell]]  # by project


async def recount_changed(backend: Backend, batch: int = _BATCH) -> bool:
    """True while more is waiting."""
    marked = select(Submission).where(Submission.recount.is_(True)).order_by(Submission.id)
    is_full = await take_turn(backend, "count", marked, recount, size=batch) == batch
    return is_full or await _mark_some(backend)


async def _mark_some(backend: Backend) -> bool:
    """A project whose filter has changed is counted afresh, in turns with the live work."""
    changed = select(Project).where(Project.recount_after.is_not(None)).limit(1)
    async with backend.read() as tx:
        if not (project := await tx.db.scalar(changed)):
            return False
    rest = select(Submission.id).filter_by(project_id=project.id).order_by(Submission.id)
    turn = rest.where(Submission.id > project.recount_after).limit(_BATCH)
    async with backend.write() as tx:
        ids = (await tx.db.scalars(locked(turn, Submission))).all()
        await tx.db.execute(changing(Submission).where(Submission.id.in_(ids)).values(recount=True))
        # The project's row comes last, as when settling. Another change has it start again.
        unmoved = changing(Project).filter_by(id=project.id, recount_after=project.recount_after)
        await tx.db.execute(unmoved.values(recount_after=max(ids, default=None)))
    return True


async def recount(tx: Transaction, submissions: Sequence[Submission]) -> None:
    """The caller holds their rows and their workers' locks."""
    changes = await _take_back(tx, submissions)
    ids = [submission.id for submission in submissions]
    set_ids = select(StoredSet.id).where(StoredSet.submission_id.in_(ids))
    said = await said_about(tx.db, set_ids)
    sets = await _counted_sets(tx, submissions, said)
    await tx.db.execute(delete(Doubt).where(Doubt.set_id.in_(set_ids)))
    doubts = [row for one in submissions for row in doubts_of(one, sets[one.id])]
    await for_each_row(tx.db, insert(Doubt), doubts)
    await _follow_labels(tx, [one for own in sets.values() for one in own], said)
    counted = []
    for submission in submissions:
        if cells := contribution_of(submission, sets[submission.id], said.opinions):
            changes[submission.project_id].update(cells)
            counts = [[*cell, count] for cell, count in cells.items()]
            counted.append({"submission_id": submission.id, "counts": counts})
    if counted:
        await tx.db.execute(insert(Counted), counted)
    await _apply(tx, changes)
    await tx.db.execute(changing(Submission).where(Submission.id.in_(ids)).values(recount=False))


async def _counted_sets(
    tx: Transaction, submissions: Sequence[Submission], said: Said
) -> dict[int, list[CountedSet]]:
    filters = {
        one.id: options_of(await tx.project(one.project_id)).text_filter for one in submissions
    }
    sets = defaultdict(list)
    rows = select(StoredSet.submission_id, StoredSet.prompt_id, *JUDGED)
    rows = rows.add_columns(StoredSet.mostly_pasted, StoredSet.incorrect)
    for one in await tx.db.execute(rows.where(StoredSet.submission_id.in_(filters))):
        text_filter = filters[one.submission_id]
        by_model = text_filter.apply(one.text_results, one.findings)
        outcomes = outcomes_of(one, said, text_filter)
        sets[one.submission_id].append(
            CountedSet(
                one.id, one.prompt_id, by_model, outcomes, bool(one.mostly_pasted), one.incorrect
            )
        )
    return sets


async def _follow_labels(tx: Transaction, sets: Sequence[CountedSet], said: Said) -> None:
    """Trust rests on the same labels as the error rate beside it. No hold gets another look."""
    changed = []
    for one in sets:
        share = share_incorrect(standing_labels(one.id, one.by_model, said.opinions))
        if share != one.incorrect:
            changed.append({"set": one.id, "incorrect": share})
    if changed:
        await for_each_row(tx.db, changing(StoredSet).filter_by(id=bindparam("set")), changed)
        ids = [row["set"] for row in changed]
        await rerate_writers(tx, StoredSet.id.in_(ids), reopen_holds=False)


async def uncount(tx: Transaction, submissions: Sequence[Submission]) -> None:
    """Call this before deleting submissions."""
    await _apply(tx, await _take_back(tx, submissions))


async def tallies(tx: Transaction, project_id: str, *kinds: str) -> dict[str, Counter[str]]:
    """The project's counts over all time, by kind and key."""
    found: dict[str, Counter[str]] = {kind: Counter() for kind in kinds}
    rows = select(Tally.kind, Tally.key, Tally.count).filter_by(project_id=project_id)
    for kind, key, count in await tx.db.execute(rows.where(Tally.kind.in_(kinds))):
        found[kind][key] += count
    return found


async def _take_back(tx: Transaction, submissions: Sequence[Submission]) -> _Changes:
    project_of = {submission.id: submission.project_id for submission in submissions}
    ids = list(project_of)
    changes: _Changes = defaultdict(Counter)
    for start in range(0, len(ids), _IDS_PER_QUERY):
        gone = delete(Counted).where(Counted.submission_id.in_(ids[start : start + _IDS_PER_QUERY]))
        for one, counts in await tx.db.execute(
            gone.returning(Counted.submission_id, Counted.counts)
        ):
            changes[project_of[one]].subtract({Cell._make(row[:3]): row[3] for row in counts})
    return changes


async def _apply(tx: Transaction, changes: _Changes) -> None:
    on_rows: dict[str, dict[int | str, Counter[str]]] = {
        kind: defaultdict(Counter) for kind in ("prompt", "worker")
    }
    on_tallies = []
    await tx.db.flush()
    await tx.lock("counts")  # taken late, and held only for the statements below
    for project_id, cells in changes.items():
        note_change(tx, project_id)  # what changes the counts may change what intents learn from
        for (kind, subject, key), change in cells.items():
            if change and kind in on_rows:
                on_rows[kind][subject][key] += change
            elif change:
                place = {"project_id": project_id, "kind": kind, "period": subject, "key": key}
                on_tallies.append(place | {"count": change})
    await _add_to_tallies(tx, on_tallies)
    await _add_to_rows(tx, Worker, on_rows["worker"])
    await _add_to_rows(tx, ProjectPrompt, on_rows["prompt"])


async def _add_to_tallies(tx: Transaction, rows: list[dict[str, int | str]]) -> None:
    if not rows:
        return
    connection, new = await tx.db.connection(), upserting(tx.db, Tally)
    added = new.on_conflict_do_update(
        index_elements=list(Tally.__table__.primary_key),
        set_={"count": Tally.count + new.excluded["count"]},
    )
    await connection.execute(added, rows)
    # A period's empty row would still tell when an erased worker was active.
    if lowered := [row for row in rows if int(row["count"]) < 0]:
        same = [column == bindparam(column.name) for column in Tally.__table__.primary_key]
        await connection.execute(delete(Tally).where(*same, Tally.count == 0), lowered)


async def _add_to_rows(
    tx: Transaction,
    table: type[Worker] | type[ProjectPrompt],
    changes: Mapping[int | str, Counter[str]],
) -> None:
    ids = list(changes)
    for start in range(0, len(ids), _IDS_PER_QUERY):
        named = select(table).where(table.id.in_(ids[start : start + _IDS_PER_QUERY]))
        for row in await tx.db.scalars(named.execution_options(populate_existing=True)):
            assert isinstance(row, Worker | ProjectPrompt)
            for column, change in changes[row.id].items():
                setattr(row, column, getattr(row, column) + change)
            row.error_rate = row.incorrect / row.paraphrases if row.paraphrases else 0.0
            if isinstance(row, ProjectPrompt):
                row.looks_ambiguous = row.at_fault or _is_often_misread(row)


def _is_often_misread(prompt: ProjectPrompt) -> bool:
    if prompt.sincere_sets < _AMBIGUOUS_AFTER_SETS:
        return False
    return share_interval(prompt.misread_sets, prompt.sincere_sets)[0] > _AMBIGUOUS_ABOVE
