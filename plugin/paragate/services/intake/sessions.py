"""What a session token opens."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import select

from paragate.errors import UnauthorizedError
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import NewPrompt
from paragate.services.core.links import row_named
from paragate.services.intake import dealing
from paragate.services.projects.options import ProjectOptions, options_of
from paragate.store.tables import Deal, ProjectPrompt, Submission
from paragate_workers.work import Prompt

# Hints end with the token, but finished work is still taken for this long.
LATE_WORK = timedelta(days=30)


@dataclass(frozen=True, kw_only=True)
class Ticket:
    session: str
    expires_at: datetime

    def check(self, now: datetime, leeway: timedelta = timedelta(0)) -> None:
        if now > self.expires_at + leeway:
            raise UnauthorizedError("The session token has expired. Open the task again.")


@dataclass(frozen=True, kw_only=True)
class Session:
    submission: Submission
    options: ProjectOptions
    deals: list[Deal]


class ShownPrompt(NamedTuple):
    project_id: str
    language: str
    prompt: Prompt
    worker_id: int | None  # whom it is shown to, if they are verified


def ticket_for(backend: Backend, token: str) -> Ticket:
    signed = backend.signer.open("session", token)
    assert signed.expires_at
    return Ticket(session=signed.subject, expires_at=signed.expires_at)


async def submission_of(tx: Transaction, ticket: Ticket, *, lock: bool = False) -> Submission:
    ticket.check(tx.now, LATE_WORK)
    if submission := await row_named(tx, Submission, ticket.session, lock=lock):
        return submission
    raise UnauthorizedError("The session of this token no longer exists.")


async def session_of(tx: Transaction, submission: Submission, deals: dealing.Deals) -> Session:
    options = options_of(await tx.project(submission.project_id))
    return Session(submission=submission, options=options, deals=list(deals.values()))


async def read_session(backend: Backend, ticket: Ticket) -> Session:
    async with backend.read() as tx:
        submission = await submission_of(tx, ticket)
        return await session_of(tx, submission, await dealing.deals_of(tx, submission.id))


async def add_page_prompts(
    backend: Backend, ticket: Ticket, prompts: Sequence[NewPrompt]
) -> list[Deal]:
    async with backend.write() as tx:
        submission = await submission_of(tx, ticket, lock=True)
        deals = await dealing.deals_of(tx, submission.id)
        return await dealing.deal_from_page(tx, submission, deals, prompts)


async def prompt_of_session(backend: Backend, ticket: Ticket, prompt_id: str) -> ShownPrompt:
    async with backend.read() as tx:
        submission = await submission_of(tx, ticket)
        if not (deal := await tx.db.get(Deal, (submission.id, prompt_id))):
            (deal,) = await dealing.confirmed_prompts(tx, submission.project_id, [prompt_id])
        intent = await tx.db.scalar(select(ProjectPrompt.intent).filter_by(id=prompt_id))
        prompt = Prompt(
            text=deal.text, slots=tuple(deal.slots), intent=intent, accept=submission.accept
        )
        return ShownPrompt(submission.project_id, submission.language, prompt, submission.worker_id)
