"""Check a whole file against the project before anything is written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import func, select

from paragate import limits
from paragate.errors import InvalidInputError, bad_rows
from paragate.platforms.result_rows import ResultRow
from paragate.services.core.backend import Backend
from paragate.services.core.fields import NewPrompt
from paragate.services.intake.importing.content import sets_of
from paragate.services.intake.importing.matching import Match, match_rows
from paragate.services.intake.importing.naming import NamedRow, name_rows
from paragate.services.intake.importing.report import ImportReport
from paragate.services.payments.events import FINAL
from paragate.store.tables import ProjectPrompt

_PER_QUERY = 500
_SETS_PER_STEP = 100


@dataclass(kw_only=True)
class Plan:
    report: ImportReport
    prompts: list[list[NewPrompt]] = field(default_factory=list)  # to add or confirm, in steps
    rows: list[NamedRow] = field(default_factory=list)  # that change something, earliest first
    undecided: list[int] = field(default_factory=list)  # verified submissions that the file names
    resumes: bool = False  # an earlier import of these rows was cut short


async def plan_import(backend: Backend, project_id: str, rows: Sequence[ResultRow]) -> Plan:
    plan = Plan(report=ImportReport(submissions=len(rows)))
    named = _in_time_order(await _named(backend, project_id, rows), backend.clock())
    problems = list(_ids_of_two_workers(named))
    prompts: dict[str, NewPrompt] = {}
    for some in in_steps(named, _PER_QUERY):
        async with backend.read() as tx:
            matches = await match_rows(tx, project_id, some)
        for match in matches:
            _note(plan, match, problems)
            for key, one in sets_of(project_id, match.named.row).items():
                if not match.left_out and key not in prompts:
                    prompts[key] = NewPrompt(text=one.prompt.text, slots=list(one.prompt.slots))
    if problems:
        raise bad_rows(problems)
    plan.prompts = await _unconfirmed(backend, project_id, prompts)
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
        size += len(named.row.sets) or 1
    if step:
        yield list(step.values())


def _note(plan: Plan, match: Match, problems: list[tuple[int, str]]) -> None:
    if match.left_out == "conflicts":
        taken = f"the submission {match.named.external_id!r} belongs to another worker here"
        problems.append((match.named.row.line, taken))
    if match.changes:
        plan.rows.append(match.named)
    else:
        plan.report.count(match.left_out or "unchanged")
    if match.own and (match.own.decision not in FINAL or match.own.importing):
        plan.undecided.append(match.own.id)
        plan.resumes |= match.own.importing


async def _named(backend: Backend, project_id: str, rows: Sequence[ResultRow]) -> list[NamedRow]:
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


async def _unconfirmed(
    backend: Backend, project_id: str, prompts: dict[str, NewPrompt]
) -> list[list[NewPrompt]]:
    ids, known = list(prompts), dict[str, bool]()
    async with backend.read() as tx:
        for start in range(0, len(ids), _PER_QUERY):
            named = ProjectPrompt.id.in_(ids[start : start + _PER_QUERY])
            found = await tx.db.execute(
                select(ProjectPrompt.id, ProjectPrompt.confirmed).where(named)
            )
            known |= dict(found.all())
        count = await tx.db.scalar(
            select(func.count()).where(ProjectPrompt.project_id == project_id)
        )
    if (count or 0) + len(ids) - len(known) > limits.PROMPTS_PER_PROJECT:
        raise InvalidInputError(f"A project takes at most {limits.PROMPTS_PER_PROJECT:,} prompts.")
    new = [prompt for prompt_id, prompt in prompts.items() if prompt_id not in known]
    # Confirming a prompt rates again everyone who answered it, so each is a step of its own.
    steps = [[prompts[prompt_id]] for prompt_id, confirmed in known.items() if not confirmed]
    return steps + [new[start : start + _PER_QUERY] for start in range(0, len(new), _PER_QUERY)]
