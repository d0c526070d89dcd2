"""Who each strictness would hold, by running the real policy on today's evidence."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import get_args

from pydantic import Field
from sqlalchemy import select

from paragate.services.core.backend import Transaction
from paragate.services.insight.submission_views import SubmissionSummary, summarise
from paragate.services.payments.facts import facts_about
from paragate.services.projects.rates import worth_of
from paragate.store.paging import PageQuery, newest_first
from paragate.store.tables import Project, Submission
from paragate_workers.policy import Policy, Strictness, decide

_LEVELS: tuple[Strictness, ...] = get_args(Strictness)


class WhatIfQuery(PageQuery):
    limit: int = Field(default=200, ge=1, le=1000, description="Submissions to judge again.")
    pending: bool = Field(default=False, description="Only work that a change would still affect.")


@dataclass(frozen=True, kw_only=True)
class WouldHold:
    submission: SubmissionSummary
    under: list[Strictness]
    reasons: list[str]


@dataclass(frozen=True, kw_only=True)
class Held:
    submissions: int
    workers: int
    money: Decimal | None


@dataclass(frozen=True, kw_only=True)
class WhatIf:
    judged: Held  # all that this page looked at
    held: dict[Strictness, Held]
    items: list[WouldHold]  # those that some strictness holds, newest first
    next: int | str | None


async def what_if(tx: Transaction, project: Project, query: WhatIfQuery) -> WhatIf:
    assessed = select(Submission).where(
        Submission.project_id == project.id,
        Submission.submitted_at.is_not(None),
        Submission.assess_at.is_(None),
    )
    if query.pending:
        assessed = assessed.where(Submission.decision == "pending")
    page = await newest_first(tx.db, assessed, Submission.id, query)
    submissions = [row[0] for row in page.items]
    summaries, facts = await summarise(tx, submissions), await facts_about(tx, submissions)
    judged = {}
    for submission, summary, known in zip(submissions, summaries, facts, strict=True):
        if known.facts.own:
            verdicts = {one: decide(Policy(strictness=one), known.facts) for one in _LEVELS}
            under = [one for one in _LEVELS if verdicts[one].decision == "hold"]
            reasons = list(verdicts[under[0]].reasons) if under else []
            judged[submission] = WouldHold(submission=summary, under=under, reasons=reasons)
    return WhatIf(
        judged=_count(project, list(judged)),
        held={
            level: _count(project, [one for one in judged if level in judged[one].under])
            for level in _LEVELS
        },
        items=[one for one in judged.values() if one.under],
        next=page.next,
    )


def _count(project: Project, submissions: list[Submission]) -> Held:
    return Held(
        submissions=len(submissions),
        workers=len({one.claimed_worker or one.id for one in submissions}),
        money=worth_of(project, Counter(one.rate for one in submissions)).money,
    )
