"""What a platform lists into a project, from a results file or from its API.

The whole listing is checked first. It is then written in short turns, as one batch.
"""

from collections.abc import Sequence

from sqlalchemy import select

from paragate.errors import bad_rows
from paragate.platforms.protocol import Listing, Source
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend
from paragate.services.core.turns import in_turns
from paragate.services.intake.batches import Batching
from paragate.services.intake.identity import Identities, locks_for
from paragate.services.intake.importing.matching import match_rows
from paragate.services.intake.importing.plan import Plan, in_steps, plan_import
from paragate.services.intake.importing.report import ImportReport
from paragate.services.intake.importing.storing import store_matches
from paragate.services.projects.prompts import add_prompts
from paragate.store.statements import locked
from paragate.store.tables import Submission

__all__ = ["ImportReport", "import_results", "take_listing"]

_MARKS_A_TURN = 300


async def import_results(
    backend: Backend, project_id: str, source: Source, actor: str
) -> ImportReport:
    return await take_listing(backend, project_id, await source.listing(), actor)


async def take_listing(
    backend: Backend, project_id: str, listing: Listing, actor: str
) -> ImportReport:
    """A file with a bad row is refused whole, since it can be mended. An API's row is left out."""
    async with backend.read() as tx:
        await tx.project(project_id)
    plan = await plan_import(backend, project_id, listing)
    is_file = not listing.is_current
    if plan.problems and is_file:
        raise bad_rows(plan.problems)
    if plan.rows or plan.prompts or (plan.resumes and is_file):
        batching = Batching(project_id, is_file=is_file)
        await _hold_back(backend, batching, plan.undecided if is_file else [])
        await _store(backend, project_id, listing, plan, batching, actor)
        async with backend.write() as tx:
            await batching.finish(tx)
            if is_file:
                note = " ".join(plan.report.sentences())
                audit(tx, actor, "import", note=note, project_id=project_id)
    return plan.report


async def _hold_back(backend: Backend, batching: Batching, ids: Sequence[int]) -> None:
    for turn in in_turns(sorted(ids), _MARKS_A_TURN):
        async with backend.write() as tx:
            named = select(Submission).where(Submission.id.in_(turn)).order_by(Submission.id)
            await batching.add(tx, (await tx.db.scalars(locked(named, Submission))).all())


async def _store(
    backend: Backend, project_id: str, listing: Listing, plan: Plan, batching: Batching, actor: str
) -> None:
    if plan.prompts:
        plan.report.prompts = len(await add_prompts(backend, project_id, plan.prompts))
    for rows in in_steps(plan.rows):
        names = [one.name for one in rows]
        async with backend.write(*locks_for(project_id, names)) as tx:
            # Matched again under the locks: the widget or another import may have been here since.
            identities = await Identities.load(tx, project_id, names, lock=True)
            matches = await match_rows(tx, project_id, identities, rows, listing)
            project = await tx.project(project_id)
            await store_matches(tx, project, identities, matches, batching, plan.report, actor)
