"""A project's latest rated paraphrases. The ratings were stored when the sets were assessed."""

from dataclasses import dataclass

from sqlalchemy import select

from paragate.checks.ratings import RatedPair, Ratings
from paragate.services.core.backend import Backend
from paragate.services.projects.options import options_of
from paragate.store.outcomes import JUDGED, outcomes_of, said_about
from paragate.store.tables import ProjectPrompt, StoredSet, Submission

MOST_PAIRS = 10_000
_MOST_CHARACTERS = 5_000_000
_PAGE = 200  # sets

_SETS = (
    select(*JUDGED, StoredSet.ratings, ProjectPrompt.text.label("source"))
    .join(ProjectPrompt)
    .join(Submission, Submission.id == StoredSet.submission_id)
    # Anybody can send unverified work, on any prompt, so it does not colour the picture.
    .where(StoredSet.worker_id.is_not(None), ProjectPrompt.confirmed, ~Submission.withdrawn)
    .order_by(StoredSet.id.desc())
    .limit(_PAGE)
)


@dataclass(frozen=True, kw_only=True)
class CorpusSample:
    pairs: list[RatedPair]
    is_whole: bool


async def corpus_sample(backend: Backend, project_id: str, most: int = MOST_PAIRS) -> CorpusSample:
    pairs: list[RatedPair] = []
    characters = 0
    rest = wanted = _SETS.where(Submission.project_id == project_id)
    while True:
        async with backend.read() as tx:
            sets = (await tx.db.execute(rest)).all()
            said = await said_about(tx.db, [one.id for one in sets])
            text_filter = options_of(await tx.project(project_id)).text_filter
        for one in sets:
            outcomes = outcomes_of(one, said, text_filter)
            for index, ratings in enumerate(one.ratings):
                if len(pairs) == most or characters > _MOST_CHARACTERS:
                    return CorpusSample(pairs=pairs, is_whole=False)
                text = one.texts[index]
                characters += len(text)
                pairs.append(
                    RatedPair(
                        source=one.source,
                        text=text,
                        is_correct=outcomes[index].kept,
                        ratings=Ratings(**ratings),
                    )
                )
        if len(sets) < _PAGE:
            return CorpusSample(pairs=pairs, is_whole=True)
        rest = wanted.where(StoredSet.id < sets[-1].id)
