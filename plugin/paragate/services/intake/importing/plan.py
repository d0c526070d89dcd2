"""Check a whole file against the project before anything is written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import select

from paragate.platforms.protocol import Listing
from paragate.platforms.result_rows import ResultRow
from paragate.services.core.backend import Backend
from paragate.services.core.fields import NewPrompt
from paragate.services.core.turns import in_turns
from paragate.services.intake.batches import live_batches
from paragate.services.intake.identity import Identities
from paragate.services.intake.importing.content import sets_of
from paragate.services.intake.importing.matching import Match, match_rows
from paragate.services.intake.importing.naming import NamedRow, name_rows
from paragate.services.intake.importing.report import ImportReport
from paragate.services.payments.lifecycle import UNDECIDED
from paragate.services.projects.prompts import as_given, check_room
from paragate.store.tables import ProjectPrompt

_PER_QUERY = 2_000
_LEAST_SETS_A_ROW = 4  # a row costs about as much as this many sets
_SETS_PER_STEP = 200


@dataclass(kw_only=True)
class Plan:
    report: ImportReport
    prompts: list[NewPrompt] = field(default_factory=list)  # to add or confirm
    rows: list[NamedRow] = field(default_factory=list)  # that change something, earliest first
    undecided: list[int] = field(default_factory=list)  # verified submissions that the file names
    resumes: bool = False  # an earlier import of these rows was cut short
    problems: list[tuple[int, str]] = field(default_factory=list)  # each with its line


async def plan_import(backend: Backend, project_id: str, listing: Listing) -> Plan:
    named = _in_time_order(await _named(backend, project_id, listing.rows), backend.clock())
    plan = Plan(
        report=ImportReport(submissions=len(named)), problems=list(_ids_of_two_workers(named))
    )
    prompts: dict[str, NewPrompt] = {}
    for some in in_steps(named, _PER_QUERY):
        async with backend.read() as tx:
            identities = await Identities.load(tx, project_id, [one.name for one in some])
            matches = await match_rows(tx, project_id, identities, some, listing)
            batches = await live_batches(tx, project_id)
        for match in matches:
            _note(plan, match, batches)
            for key, one in sets_of(project_id, match.named.row).items():
                if not match.left_out and key not in prompts:
                    prompts[key] = as_given(one.prompt)
    plan.prompts = await _news(backend, project_id, prompts)
    return plan


def in_steps(rows: Iterable[NamedRow], sets: int = _SETS_PER_STEP) -> Iterator[list[NamedRow]]:
    """Runs of about this many sets, in which no id stands twice."""
    step: dict[str, NamedRow] = {}
    size = 0
    for named in rows:
        if size >= sets or named.external_id in step:
            yield list(step.values())
            step, size = {}, 0
        step[named.external_id] = named
        size += max(len(named.row.sets), _LEAST_SETS_A_ROW)
    if step:
        yield list(step.values())


def _note(plan: Plan, match: Match, live: set[int]) -> None:
    if match.left_out == "conflicts":
        taken = f"the submission {match.named.external_id!r} belongs to another worker here"
        plan.problems.append((match.named.row.line, taken))
    if match.changes:
        plan.rows.append(match.named)
    else:
        plan.report.count(match.left_out or "unchanged")
    if (own := match.identity.own) and own.state in UNDECIDED:
        plan.undecided.append(own.id)
        plan.resumes |= own.batch_id in live


async def _named(backend: Backend, project_id: str, rows: Sequence[ResultRow]) -> list[NamedRow]:
    if all(row.submission and not row.sets for row in rows):
        return [NamedRow(row=row, external_id=str(row.submission)) for row in rows]
    by_worker = defaultdict(list)
    for row in rows:
        by_worker[row.worker].append(row)
    taken = {row.submission for row in rows if row.submission}
    workers, named = list(by_worker), []
    for start in range(0, len(workers), 50):
        some = {worker: by_worker[worker] for worker in workers[start : start + 50]}
        async with backend.read() as tx:
            named += await name_rows(tx, project_id, some, taken)
    return named


def _in_time_order(rows: list[NamedRow], now: datetime) -> list[NamedRow]:
    """A set is assessed against those before it."""
    return sorted(rows, key=lambda named: (named.row.at or now, named.row.line))


def _ids_of_two_workers(rows: Sequence[NamedRow]) -> Iterator[tuple[int, str]]:
    first: dict[str, ResultRow] = {}
    for named in sorted(rows, key=lambda named: named.row.line):
        row = named.row
        other = first.setdefault(named.external_id, row) if row.is_finished else row
        if other.worker != row.worker:
            yield (
                row.line,
                f"line {other.line} gives the id {named.external_id!r} to another worker",
            )


async def _news(
    backend: Backend, project_id: str, prompts: dict[str, NewPrompt]
) -> list[NewPrompt]:
    """Of a prompt that the project has confirmed, a file can only fill in a missing intent."""
    async with backend.read() as tx:
        for some in in_turns(list(prompts), _PER_QUERY):
            confirmed = select(ProjectPrompt.id, ProjectPrompt.intent).filter_by(confirmed=True)
            for key, intent in await tx.db.execute(confirmed.where(ProjectPrompt.id.in_(some))):
                given = prompts.pop(key)
                if given.intent and not intent:
                    prompts[key] = NewPrompt(text=given.text, intent=given.intent)
        if prompts:
            await check_room(tx, project_id, list(prompts))
    return list(prompts.values())
