"""A reviewer's labels on paraphrases. They change reputations and exports, never a payment made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from sqlalchemy import select

from paragate import limits
from paragate.errors import ConflictError, InvalidInputError
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import RequesterInput, RowId
from paragate.services.core.lookup import lock_submission
from paragate.services.insight.submission_views import SetView, set_views
from paragate.services.payments.lifecycle import upcoming_of
from paragate.services.payments.settle import settle_now
from paragate.services.projects.counting import recount
from paragate.services.reputation.standing import downgrade, repair
from paragate.store.labels import STANDS, Labels, is_cheated
from paragate.store.tables import SetReview, StoredSet, Submission, TextLabel, Worker
from paragate.store.tables.parts import new_step
from paragate_workers.evidence import Review
from paragate_workers.filters import Label
from paragate_workers.wording import counted


class LabelledText(RequesterInput):
    set: RowId
    index: Annotated[int, Field(ge=0, lt=limits.TEXTS_PER_SET)]
    labels: list[Label] = Field(max_length=20, description="None at all means correct.")


class Labelling(RequesterInput):
    texts: list[LabelledText] = Field(max_length=limits.SETS_PER_SUBMISSION * limits.TEXTS_PER_SET)


@dataclass(frozen=True, kw_only=True)
class Effect:
    clears_sets: bool
    releases_it: bool


async def label_texts(
    backend: Backend, submission_id: int, labelling: Labelling, actor: str
) -> Effect:
    async with backend.write() as tx:
        submission = await lock_submission(tx, submission_id)
        sets = await set_views(tx, StoredSet.submission_id == submission.id)
        given = _by_set(labelling, sets)
        step = new_step()
        signed = {"actor": actor, "at": tx.now, "step": step}
        verdicts = []
        for one in sets:
            for index, labels in given[one.id].items():
                tx.db.add(TextLabel(set_id=one.id, text_index=index, labels=list(labels), **signed))
            if given[one.id] and (verdict := _new_verdict(one, given[one.id])):
                tx.db.add(SetReview(set_id=one.id, verdict=verdict, **signed))
                verdicts.append(verdict)
        note = counted(sum(map(len, given.values())), "paraphrase")
        audit(tx, actor, "label", note=note, submission=submission)
        was_held = _is_held(submission)
        await _follow_up(tx, submission, verdicts, actor)
    return Effect(
        clears_sets="honest" in verdicts, releases_it=was_held and not _is_held(submission)
    )


async def undo_labelling(backend: Backend, submission_id: int, actor: str) -> None:
    """Takes back this reviewer's latest labels on the submission, and what followed from them."""
    async with backend.write() as tx:
        submission = await lock_submission(tx, submission_id)
        sets = select(StoredSet.id).filter_by(submission_id=submission.id)
        mine = select(TextLabel).where(TextLabel.set_id.in_(sets), TextLabel.actor == actor, STANDS)
        if not (last := await tx.db.scalar(mine.order_by(TextLabel.id.desc()).limit(1))):
            raise ConflictError("You have no labels on this submission to undo.")
        signed = {"actor": actor, "at": tx.now, "step": last.step}
        for row in (await tx.db.scalars(mine.where(TextLabel.step == last.step))).all():
            place = {"set_id": row.set_id, "text_index": row.text_index}
            tx.db.add(TextLabel(labels=row.labels, undoes=True, **place, **signed))
        restored = await _verdicts_to_restore(tx, submission)
        for set_id, verdict in restored.items():
            tx.db.add(SetReview(set_id=set_id, verdict=verdict, **signed))
        audit(tx, actor, "undo_label", submission=submission)
        await _follow_up(tx, submission, list(restored.values()), actor)


def _is_held(submission: Submission) -> bool:
    upcoming = upcoming_of(submission)
    return submission.decision == "hold" and not (upcoming and upcoming.decision == "pay")


def _by_set(labelling: Labelling, sets: Sequence[SetView]) -> dict[int, dict[int, Labels]]:
    sizes = {one.id: len(one.labels) for one in sets}
    given: dict[int, dict[int, Labels]] = {set_id: {} for set_id in sizes}
    for text in labelling.texts:
        if text.index >= sizes.get(text.set, 0):
            raise InvalidInputError(
                f"This submission has no assessed text {text.index} in a set {text.set}."
            )
        given[text.set][text.index] = tuple(sorted(set(text.labels)))
    return given


def _new_verdict(one: SetView, given: Mapping[int, Labels]) -> Review | None:
    """One label on one text says nothing of the set, unless it tips the majority."""
    before = [text.standing for text in one.labels]
    after = [given.get(index, labels) for index, labels in enumerate(before)]
    verdict: Review = "cheated" if is_cheated(after) else "honest"
    if verdict == one.verdict:
        return None
    by_people = [
        labels if index in given or text.reviewers else ()
        for index, (text, labels) in enumerate(zip(one.labels, after, strict=True))
    ]
    if is_cheated(by_people):  # also where they only confirm the model
        return "cheated"
    tipped = is_cheated(after) != is_cheated(before)
    all_read = all(index in given or text.reviewers for index, text in enumerate(one.labels))
    assert one.assessment
    counted_as = one.verdict or ("cheated" if one.assessment.cheating >= 0.5 else "honest")
    # Agreeing with each text's labels does not answer a pattern across them.
    has_pattern = any(finding.text_index is None for finding in one.assessment.findings)
    settles_it = all_read and verdict != counted_as and not (verdict == "honest" and has_pattern)
    return verdict if tipped or settles_it else None


async def _verdicts_to_restore(tx: Transaction, submission: Submission) -> dict[int, Review | None]:
    """For each set whose latest verdict rests on undone labels: the last one that does not."""
    sets = select(StoredSet.id).filter_by(submission_id=submission.id)
    undone = select(TextLabel.step).where(TextLabel.set_id.in_(sets), TextLabel.undoes)
    void = set(await tx.db.scalars(undone))
    latest: dict[int, Review | None] = {}
    standing: dict[int, Review | None] = {}
    reviews = select(SetReview).where(SetReview.set_id.in_(sets)).order_by(SetReview.id)
    for review in await tx.db.scalars(reviews):
        latest[review.set_id] = review.verdict
        if review.step not in void:
            standing[review.set_id] = review.verdict
    return {
        key: standing.get(key) for key, verdict in latest.items() if verdict != standing.get(key)
    }


async def _follow_up(
    tx: Transaction, submission: Submission, verdicts: Sequence[Review | None], actor: str
) -> None:
    submission.labelled_at = tx.now
    if verdicts and submission.worker_id:
        worker = await tx.db.get_one(Worker, submission.worker_id)
        if all(verdict == "cheated" for verdict in verdicts):
            await downgrade(tx, worker, actor)
        else:
            await repair(tx, worker, reviewer=actor)
        await settle_now(tx, submission)
    await recount(tx, [submission])
