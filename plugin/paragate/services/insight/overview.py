"""A project at a glance, from its running counts."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from sqlalchemy import func, select

from paragate.services.core.backend import Transaction
from paragate.services.core.fields import RequesterInput
from paragate.services.insight.review_queue import OPEN_HOLDS
from paragate.services.payments.deadlines import deadline_of, leads_of
from paragate.services.projects.contribution import EPOCH, PERIODS, PaymentState, Scale
from paragate.services.projects.counting import tallies
from paragate.services.projects.options import ProjectOptions, options_of
from paragate.services.projects.rates import Worth, worth_of
from paragate.store.outcomes import UNDECIDED
from paragate.store.paging import count_up_to
from paragate.store.tables import Delivery, Project, ProjectPrompt, Submission, Tally

PERIODS_SHOWN = 48
MOST_COUNTED = 1000
_DEADLINES_SHOWN = 5
_QUALITIES = ("correct", "mistaken", "cheating")


class OverviewQuery(RequesterInput):
    scale: Scale | None = None  # by default the finest that shows all the work


@dataclass(frozen=True, kw_only=True)
class Progress:
    prompts: int
    prompts_covered: int  # with their wanted number of paid sets, or with any if none is set
    wanted_sets: int | None
    paid_sets: int  # those that count towards `wanted_sets`
    paraphrases: int  # assessed
    incorrect: int
    cheating: int
    paid_and_correct: int
    doubtful: int  # paid, unsure or left out, and nobody has kept or dropped them


@dataclass(frozen=True, kw_only=True)
class Period:
    start: datetime
    correct: int
    mistaken: int
    cheating: int


@dataclass(frozen=True, kw_only=True)
class Combination:
    labels: list[str]
    paraphrases: int


@dataclass(frozen=True, kw_only=True)
class NearDeadline:
    id: int
    submission: str | None
    worker: str | None
    deadline: datetime


@dataclass(frozen=True, kw_only=True)
class Overview:
    progress: Progress
    currency: str
    payments: dict[PaymentState, Worth]
    unverified_would_be: dict[str, int]  # by decision, each judged on its own sets alone
    shadow_would_have: dict[str, int]
    scale: Scale
    periods: list[Period]  # oldest first, up to the latest work
    combinations: list[Combination]  # of labels on incorrect paraphrases, commonest first
    holds_near_deadline: list[NearDeadline]  # the most urgent few
    failed_deliveries: int  # counted up to 1,000


async def overview_of(tx: Transaction, project: Project, query: OverviewQuery) -> Overview:
    options = options_of(project)
    counts = await tallies(tx, project.id, "unverified", "shadow", "labels", "paid", "doubts")
    scale, periods = await _timeline(tx, project.id, query.scale)
    failed = select(Delivery).filter_by(project_id=project.id, state="failed")
    return Overview(
        progress=await _progress(tx, project.id, options, counts),
        currency=options.currency,
        payments=await _payments(tx, project),
        unverified_would_be=counts["unverified"],
        shadow_would_have=counts["shadow"],
        scale=scale,
        periods=periods,
        combinations=[
            Combination(labels=key.split("+"), paraphrases=count)
            for key, count in sorted(counts["labels"].items(), key=lambda one: (-one[1], one[0]))
            if key
        ],
        holds_near_deadline=await _near_deadline(tx, project.id, options),
        failed_deliveries=await tx.db.scalar(count_up_to(failed, MOST_COUNTED)) or 0,
    )


async def _payments(tx: Transaction, project: Project) -> dict[PaymentState, Worth]:
    counts = select(Tally.key, Tally.period, Tally.count)
    by_rate: dict[str, dict[int, int]] = defaultdict(dict)
    for state, rate, count in await tx.db.execute(
        counts.filter_by(project_id=project.id, kind="payments")
    ):
        by_rate[state][rate] = count
    return {state: worth_of(project, by_rate[state]) for state in get_args(PaymentState)}


async def _progress(
    tx: Transaction, project_id: str, options: ProjectOptions, counts: dict[str, Counter[str]]
) -> Progress:
    by_coverage = (
        select(ProjectPrompt.paid_sets, func.count())
        .filter_by(project_id=project_id, confirmed=True)
        .group_by(ProjectPrompt.paid_sets)
    )
    coverage = (await tx.db.execute(by_coverage)).all()
    prompts, wanted = sum(count for _, count in coverage), options.sets_per_prompt
    labels = counts["labels"]
    return Progress(
        prompts=prompts,
        prompts_covered=sum(count for sets, count in coverage if sets >= (wanted or 1)),
        wanted_sets=wanted and wanted * prompts,
        paid_sets=sum(min(sets, wanted or sets) * count for sets, count in coverage),
        paraphrases=labels.total(),
        incorrect=labels.total() - labels[""],
        cheating=sum(count for key, count in labels.items() if "cheating" in key.split("+")),
        paid_and_correct=counts["paid"]["correct"],
        doubtful=sum(counts["doubts"][state] for state in UNDECIDED),
    )


async def _timeline(
    tx: Transaction, project_id: str, scale: Scale | None
) -> tuple[Scale, list[Period]]:
    finest = select(Tally.period).filter_by(project_id=project_id, kind="minutes").limit(1)
    ends = [finest.order_by(Tally.period), finest.order_by(Tally.period.desc())]
    first, last = (await tx.db.execute(select(*(end.scalar_subquery() for end in ends)))).one()
    if first is None or last is None:
        return scale or "hours", []

    def numbers(scale: Scale) -> range:
        size = PERIODS[scale] // PERIODS["minutes"]
        return range(first // size, last // size + 1)

    scale = scale or next((one for one in PERIODS if len(numbers(one)) <= PERIODS_SHOWN), "days")
    shown = numbers(scale)[-PERIODS_SHOWN:]
    rows = select(Tally.period, Tally.key, Tally.count).filter_by(project_id=project_id, kind=scale)
    counts: dict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(_QUALITIES, 0))
    for period, key, count in await tx.db.execute(rows.where(Tally.period >= shown[0])):
        counts[period][key] = count
    return scale, [Period(start=EPOCH + n * PERIODS[scale], **counts[n]) for n in shown]


async def _near_deadline(
    tx: Transaction, project_id: str, options: ProjectOptions
) -> list[NearDeadline]:
    if not (deadline := options.deadline):
        return []
    oldest = select(Submission).where(Submission.project_id == project_id, *OPEN_HOLDS)
    holds = await tx.db.scalars(oldest.order_by(Submission.submitted_at).limit(_DEADLINES_SHOWN))
    return [
        NearDeadline(id=one.id, submission=one.external_id, worker=one.claimed_worker, deadline=due)
        for one in holds
        if (due := deadline_of(one, deadline)) <= tx.now + leads_of(options).warn
    ]
