"""What a project's intents are learnt from: its own prompts, and verified work in good standing."""

from collections.abc import Sequence

from sqlalchemy import func, select, tuple_
from sqlalchemy.ext.asyncio import AsyncSession

from paragate.checks.intents.lessons import TEACHING, Lessons
from paragate.services.assessment.earlier_sets import WRITTEN, written_set
from paragate.store.database import Database
from paragate.store.evidence import LATEST_REVIEW
from paragate.store.outcomes import outcomes_of, said_about
from paragate.store.tables import ProjectPrompt, StoredSet, Submission
from paragate_workers.work import Prompt

_PROMPTS_A_PAGE = 2_000
_SUBMISSIONS_A_PAGE = 100

_PLACE = (ProjectPrompt.position, ProjectPrompt.id)
_TEACHING = (
    select(StoredSet.id, StoredSet.worker_id, StoredSet.cheating, StoredSet.findings, *WRITTEN)
    .add_columns(func.coalesce(StoredSet.before_fit, StoredSet.text_results).label("text_results"))
    .add_columns(LATEST_REVIEW.label("verdict"))
    .join_from(StoredSet, ProjectPrompt)
    .join(Submission, Submission.id == StoredSet.submission_id)
    .where(ProjectPrompt.confirmed, ~StoredSet.is_repeat, ~Submission.withdrawn)
    .where(Submission.decision.in_(("pending", "pay")))
)


async def read_lessons(database: Database, project_id: str) -> Lessons:
    """A page at a time, so that no transaction stays open."""
    lessons = Lessons()
    await _add_prompts(database, project_id, lessons)
    last = 0
    while True:
        async with database.read() as db:
            if not (ids := await submissions_after(db, project_id, last, _SUBMISSIONS_A_PAGE)):
                return lessons
            await _add_work(db, ids, lessons)
        last = ids[-1]


async def submissions_after(
    db: AsyncSession, project_id: str, last: int, count: int
) -> Sequence[int]:
    later = select(Submission.id).filter_by(project_id=project_id).where(Submission.id > last)
    return (await db.scalars(later.order_by(Submission.id).limit(count))).all()


async def _add_prompts(database: Database, project_id: str, lessons: Lessons) -> None:
    prompts = select(*_PLACE, ProjectPrompt.text, ProjectPrompt.intent).order_by(*_PLACE)
    rest = first = prompts.filter_by(project_id=project_id, confirmed=True).limit(_PROMPTS_A_PAGE)
    while True:
        async with database.read() as db:
            if not (rows := (await db.execute(rest)).all()):
                return
        for row in rows:
            lessons.add_prompt(Prompt(text=row.text, intent=row.intent))
        rest = first.where(tuple_(*_PLACE) > (rows[-1].position, rows[-1].id))


async def _add_work(db: AsyncSession, submissions: Sequence[int], lessons: Lessons) -> None:
    of_these = StoredSet.submission_id.in_(submissions)
    said = await said_about(db, select(StoredSet.id).where(of_these))
    for row in await db.execute(_TEACHING.where(of_these)):
        if row.worker_id:  # it is verified, and assessed
            kept = (one.kept for one in outcomes_of(row, said, TEACHING))
            lessons.add_work(written_set(row, row.worker_id), row.cheating, kept)
