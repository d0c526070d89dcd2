"""The English sets that reviewers have labelled, for `train` to learn from."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select

from paragate.checks.languages import DEFAULT
from paragate.checks.results import EarlierSet
from paragate.services.assessment.earlier_sets import WRITTEN, earlier_than, written_set
from paragate.services.core.backend import Backend
from paragate.store.labels import STANDS, Labels, opinions_on
from paragate.store.tables import ProjectPrompt, StoredSet, Submission, TextLabel
from paragate_workers.work import WrittenSet

MOST_SETS = 5_000

_SUSPECT: ColumnElement[bool] = (StoredSet.cheating > 0.5) | (
    func.coalesce(Submission.first_decision, "") == "hold"
)


@dataclass(frozen=True, kw_only=True)
class ReviewedSet:
    stored: StoredSet
    written: WrittenSet
    labels: dict[int, Labels]  # by the text's place: the latest reviewer's
    suspect: bool


@dataclass(frozen=True, kw_only=True)
class Reviews:
    sets: list[ReviewedSet]  # the latest
    suspect_share: float  # among all the work, reviewed or not


async def read_reviews(backend: Backend) -> Reviews:
    async with backend.read() as tx:
        # Labels given by intent would teach the detector that a change of meaning is right.
        english = (Submission.language == DEFAULT.code) & (Submission.accept == "meaning")
        assessed = (english, ~Submission.withdrawn, StoredSet.cheating.is_not(None))
        labelled = select(TextLabel.set_id).where(STANDS)
        latest = (
            select(StoredSet, _SUSPECT.label("suspect"), *WRITTEN)
            .join_from(StoredSet, ProjectPrompt)
            .join(Submission, Submission.id == StoredSet.submission_id)
            .where(*assessed, StoredSet.id.in_(labelled))
            .order_by(StoredSet.id.desc())
            .limit(MOST_SETS)
        )
        rows = (await tx.db.execute(latest)).all()
        opinions = await opinions_on(tx.db, [row.StoredSet.id for row in rows])
        counts = select(func.count(), func.count().filter(_SUSPECT)).select_from(StoredSet)
        total, suspects = (await tx.db.execute(counts.join(Submission).where(*assessed))).one()
    sets = [
        ReviewedSet(
            stored=stored,
            written=written_set(row, stored.worker_id),
            labels={
                place: [*said.values()][-1]
                for place in range(len(stored.texts))
                if (said := opinions.get((stored.id, place)))
            },
            suspect=bool(row.suspect),
        )
        for row in rows
        for stored in [row.StoredSet]
    ]
    return Reviews(sets=sets, suspect_share=suspects / max(1, total))


async def context_of(backend: Backend, one: ReviewedSet) -> list[EarlierSet]:
    """As the assess job gives it to the models."""
    async with backend.read() as tx:
        return await earlier_than(tx, [(one.stored, one.stored.worker_id)])
