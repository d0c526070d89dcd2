"""Who each strictness would hold, by running the real policy on today's evidence."""

from dataclasses import dataclass
from typing import get_args

from pydantic import Field
from sqlalchemy import select

from paragate.services.core.backend import Transaction
from paragate.services.insight.submission_views import WITH_PROPOSAL, SubmissionSummary, summarise
from paragate.services.reputation.standing import current_reputation, mark_of
from paragate.store.evidence import evidence_of_submission
from paragate.store.paging import PageQuery, newest_first
from paragate.store.tables import Project, Submission, Worker
from paragate_workers.policy import Policy, Strictness, decide
from paragate_workers.reputation import Mark, Reputation, reputation_of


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


@dataclass(frozen=True, kw_only=True)
class WhatIf:
    judged: Held  # all that this page looked at
    held: dict[Strictness, Held]
    items: list[WouldHold]  # those that some strictness holds, newest first
    next: int | str | None


async def what_if(tx: Transaction, project: Project, query: WhatIfQuery) -> WhatIf:
    assessed = WITH_PROPOSAL.where(
        Submission.project_id == project.id,
        Submission.submitted_at.is_not(None),
        Submission.assess_at.is_(None),
    )
    if query.pending:
        assessed = assessed.where(Submission.decision == "pending")
    page = await newest_first(tx.db, assessed, Submission.id, query)
    writers = select(Worker).where(Worker.id.in_({row[0].worker_id for row in page.items}))
    records: dict[int | None, tuple[Reputation, Mark | None]] = {
        worker.id: (await current_reputation(tx, worker), mark_of(tx, worker))
        for worker in (await tx.db.scalars(writers)).all()
    }
    judged = []
    for submission, proposal, _ in page.items:
        if not (own := await evidence_of_submission(tx.db, submission.id)):
            continue
        reputation, mark = records.get(submission.worker_id) or (
            reputation_of(own, now=tx.now),
            None,
        )
        facts = {"own": own, "reputation": reputation, "missing_sets": submission.missing_sets}
        verdicts = {
            one: decide(Policy(strictness=one), mark=mark, **facts) for one in get_args(Strictness)
        }
        under = [one for one, verdict in verdicts.items() if verdict.decision == "hold"]
        judged.append(
            WouldHold(
                submission=summarise(tx, submission, proposal),
                under=under,
                reasons=list(verdicts[under[0]].reasons) if under else [],
            )
        )
    return WhatIf(
        judged=_count(judged),
        held={
            level: _count([one for one in judged if level in one.under])
            for level in get_args(Strictness)
        },
        items=[one for one in judged if one.under],
        next=page.next,
    )


def _count(judged: list[WouldHold]) -> Held:
    workers = {one.submission.worker or one.submission.id for one in judged}
    return Held(submissions=len(judged), workers=len(workers))
