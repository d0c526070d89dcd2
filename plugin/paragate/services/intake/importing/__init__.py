"""A platform's results into a project.

The whole file is checked first. A small one is then written in one transaction. A large one takes
turns with live work, and its submissions are marked so that none is decided before all are in.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial

from sqlalchemy import select, update

from paragate.platforms.result_rows import ResultRow
from paragate.services.core.alerts import clear_alert, raise_alert
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import NewPrompt
from paragate.services.core.lookup import project_named
from paragate.services.intake.importing.adding import add_submissions
from paragate.services.intake.importing.matching import Match, match_rows
from paragate.services.intake.importing.naming import NamedRow
from paragate.services.intake.importing.plan import Plan, in_steps, plan_import
from paragate.services.intake.importing.report import ImportReport
from paragate.services.intake.importing.updating import update_submission
from paragate.services.projects.prompts import add_prompts
from paragate.store.tables import Project, Submission

__all__ = ["ImportReport", "import_results"]

SECONDS_PER_TURN = 0.5
# SQLite has no queue for its lock: those who wait try again ten times a second.
SECONDS_BETWEEN_TURNS = 0.2
_MARKS_PER_STEP = 2_000
_UNFINISHED = (
    "An import is under way, or was cut short. Its submissions stay pending until it ends."
    " If it has stopped, import the same file again."
)

Step = Callable[[Transaction], Awaitable[None]]


async def import_results(
    backend: Backend, project_id: str, rows: Sequence[ResultRow], actor: str
) -> ImportReport:
    async with backend.read() as tx:
        project = await project_named(tx, project_id)
    plan = await plan_import(backend, project_id, rows)
    if plan.rows or plan.prompts or plan.resumes:
        await _take_turns(backend, project_id, _Import(project, plan, actor).steps())
    return plan.report


async def _take_turns(backend: Backend, project_id: str, steps: Iterator[Step]) -> None:
    step = next(steps, None)
    while step is not None:
        async with backend.write() as tx:
            ends_at = time.monotonic() + SECONDS_PER_TURN
            while step is not None:
                await step(tx)
                step = next(steps, None)
                if step and time.monotonic() >= ends_at:
                    await raise_alert(tx, project_id, "import_unfinished", _UNFINISHED)
                    break
        await asyncio.sleep(SECONDS_BETWEEN_TURNS if step else 0)


class _Import:
    def __init__(self, project: Project, plan: Plan, actor: str) -> None:
        self._project, self._plan, self._actor = project, plan, actor
        self._marked = list(plan.undecided)

    def steps(self) -> Iterator[Step]:
        yield from self._marking(importing=True)
        for prompts in self._plan.prompts:
            yield partial(self._confirm, prompts)
        for rows in in_steps(self._plan.rows):
            yield partial(self._store, rows)
        yield from self._marking(importing=False)
        yield self._finish

    def _marking(self, *, importing: bool) -> Iterator[Step]:
        async def mark(ids: list[int], tx: Transaction) -> None:
            marked = update(Submission).where(Submission.id.in_(ids))
            await tx.db.execute(marked.values(importing=importing))

        for start in range(0, len(self._marked), _MARKS_PER_STEP):
            yield partial(mark, self._marked[start : start + _MARKS_PER_STEP])

    async def _confirm(self, prompts: list[NewPrompt], tx: Transaction) -> None:
        await add_prompts(tx, self._project.id, prompts)
        self._plan.report.prompts += len(prompts)

    async def _store(self, rows: list[NamedRow], tx: Transaction) -> None:
        report = self._plan.report
        new: list[Match] = []
        # Matched again under the lock: the widget or another import may have been here since.
        for match in await match_rows(tx, self._project.id, rows):
            report.foreign_receipts += match.foreign_receipt
            if not match.changes:
                report.count(match.left_out or "unchanged")
            elif match.given and not (match.submission or match.id_is_held):
                new.append(match)
            else:
                one = await update_submission(tx, self._project, match, self._actor, report)
                self._marked.append(one.id)
        self._marked += await add_submissions(tx, self._project, new)
        report.added += len(new)
        report.settled += sum(bool(match.named.row.settled) for match in new)

    async def _finish(self, tx: Transaction) -> None:
        project_id = self._project.id
        note = " ".join(self._plan.report.sentences())
        audit(tx, self._actor, "import", note=note, project_id=project_id)
        waiting = select(Submission.id).filter_by(
            project_id=project_id, decision="pending", importing=True
        )
        if not await tx.db.scalar(waiting.limit(1)):
            await clear_alert(tx, project_id, "import_unfinished")
