"""Calls that open a session, and that a worker's page makes with its token."""

from collections.abc import Awaitable
from dataclasses import dataclass

from pydantic import Field

from paragate import limits
from paragate.errors import WorkerBlockedError
from paragate.services.core.fields import Id, NewPrompt, WorkerInput
from paragate.services.core.links import submission_status_path
from paragate.services.intake import admit, sessions
from paragate.services.intake.admit import Admission, Claim, NamedWorker
from paragate.services.intake.sessions import Session, Ticket
from paragate.services.intake.submit import FinishedWork, submit
from paragate.services.projects.guide import Guide, guide_for
from paragate.store.tables import Deal
from paragate.web.call import Call
from paragate.web.routing import Routes
from paragate_workers.pasting import Pasting
from paragate_workers.work import Accept

routes = Routes()

_COST_OF_A_WRITE = 10  # in drafts


@dataclass(frozen=True, kw_only=True)
class DealtPrompt:
    id: str
    text: str
    slots: list[str]


@dataclass(frozen=True, kw_only=True)
class DealtPrompts:
    prompts: list[DealtPrompt]


@dataclass(frozen=True, kw_only=True)
class Receipt:
    receipt: str
    status_url: str | None
    completion_code: str | None
    completion_url: str | None


@dataclass(frozen=True, kw_only=True)
class SessionView(Receipt):
    prompts: list[DealtPrompt]
    preview: bool
    verified: bool
    submitted: bool
    paraphrases_per_prompt: int
    project_name: str
    accept: Accept
    pasting: Pasting
    instructions: str | None
    guide: Guide


@dataclass(frozen=True, kw_only=True)
class OpenedSession(SessionView):
    token: str
    task_url: str


class PagePrompts(WorkerInput):
    prompts: list[NewPrompt] = Field(max_length=limits.SETS_PER_SUBMISSION)


class ClaimWithWork(Claim, FinishedWork):
    pass


@routes.post("/api/v1/projects/{project_id}/sessions", "admin")
async def open_session(call: Call, project_id: Id, body: NamedWorker) -> OpenedSession:
    """Open a verified session. 403 for a blocked worker; the same ids again resume it."""
    return await _opened(call, admit.admit_named(call.backend, project_id, body))


@routes.post("/api/v1/widget/sessions", "public")
async def open_widget_session(call: Call, body: Claim) -> OpenedSession:
    """Open or resume a session with a project's public key."""
    return await _opened(call, _admit_claim(call, body))


@routes.get("/api/v1/session", "session")
async def get_session(call: Call, ticket: Ticket) -> SessionView:
    """The session's prompts and state."""
    return _view(call, await sessions.read_session(call.backend, ticket))


@routes.post("/api/v1/session/prompts", "session")
async def add_session_prompts(call: Call, ticket: Ticket, body: PagePrompts) -> DealtPrompts:
    """Name the prompts on the worker's page, and get their ids in the same order."""
    call.state.advisor.throttle.take(ticket.session, _COST_OF_A_WRITE)
    deals = await sessions.add_page_prompts(call.backend, ticket, body.prompts)
    call.state.advisor.forget_prompts(ticket, [deal.prompt_id for deal in deals])
    return DealtPrompts(prompts=_prompts(deals))


@routes.post("/api/v1/submissions", "session")
async def submit_work(call: Call, ticket: Ticket, body: FinishedWork) -> Receipt:
    """Submit the session's work. The same again gives the same receipt; other text gives 409."""
    return _receipt(call, await submit(call.backend, ticket, body))


@routes.post("/api/v1/widget/submissions", "public")
async def submit_widget_work(call: Call, body: ClaimWithWork) -> Receipt:
    """Open or resume a session and submit, for a page that leaves before it has a token."""
    claim = body.model_copy(update={"prompts": body.prompts or []})
    opened = await _opened(call, _admit_claim(call, claim, finished=True))
    return await submit_work(call, call.state.advisor.ticket(opened.token), body)


async def _admit_claim(call: Call, claim: Claim, *, finished: bool = False) -> Admission:
    # Finished work has its own allowance, which opening sessions cannot use up.
    call.state.arrivals.take((call.address, finished))
    origin = call.request.headers.get("Origin")
    if origin == call.url(""):
        origin = None  # our own hosted page
    project = await admit.project_with_public_key(call.backend, claim.project, origin)
    confirmed = await admit.platform_confirms(call.state.http, project, claim)
    return await admit.admit_claim(
        call.backend, project, claim, confirmed=confirmed, finished=finished
    )


async def _opened(call: Call, admitting: Awaitable[Admission]) -> OpenedSession:
    try:
        admission = await admitting
    except WorkerBlockedError as refusal:
        status_url = call.url(refusal.details["status_path"])
        raise WorkerBlockedError(str(refusal), status_url=status_url) from None
    return OpenedSession(
        token=admission.token,
        task_url=call.url(f"/task#token={admission.token}"),  # a fragment stays out of logs
        **vars(_view(call, admission.session)),
    )


def _view(call: Call, session: Session) -> SessionView:
    return SessionView(
        prompts=_prompts(session.deals),
        preview=session.submission.preview,
        verified=session.submission.worker_id is not None,
        submitted=session.submission.submitted_at is not None,
        paraphrases_per_prompt=session.submission.fields,
        project_name=session.options.name,
        accept=session.submission.accept,
        pasting=session.submission.pasting,
        instructions=session.options.instructions,
        guide=guide_for(session.submission.accept, session.options.rules, session.options.example),
        **vars(_receipt(call, session)),
    )


def _receipt(call: Call, session: Session) -> Receipt:
    submission, options = session.submission, session.options
    status_path = submission_status_path(call.backend.signer, submission)
    code = options.completion_code if submission.submitted_at else None
    return Receipt(
        receipt=submission.receipt,
        status_url=None if submission.preview else call.url(status_path),
        completion_code=code,
        completion_url=options.platform.completion_url(code) if code and options.platform else None,
    )


def _prompts(deals: list[Deal]) -> list[DealtPrompt]:
    return [DealtPrompt(id=deal.prompt_id, text=deal.text, slots=deal.slots) for deal in deals]
