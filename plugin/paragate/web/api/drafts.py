"""Hints on drafts, by POST and over the stream."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from aiohttp import WSCloseCode, WSMsgType, web
from pydantic import BaseModel, TypeAdapter, ValidationError

from paragate import limits
from paragate.errors import MalformedInputError, UnauthorizedError, UnavailableError
from paragate.services.intake.sessions import Ticket
from paragate.services.live.advice import Advisor, Draft, Hints
from paragate.web.call import Call
from paragate.web.problems import problem_for
from paragate.web.routing import Routes

routes = Routes()

STREAMS = web.AppKey("streams", set[web.WebSocketResponse])

_PAUSES = (0.4, 1, 2, 4, 8)  # seconds of quiet before the large models are asked, and asked again
_TOKEN_SECONDS = 10


@dataclass(frozen=True, kw_only=True)
class Advice:
    seq: int
    hints: Hints
    deep: bool | None = None


class _Greeting(BaseModel):
    token: str


class _Numbered(BaseModel):
    seq: int


_ADVICE = TypeAdapter(Advice)


@routes.add("POST", "/api/v1/drafts", "session", omit_none=True)
async def advise(call: Call, ticket: Ticket, body: Draft) -> Advice:
    """The quick hints for each text of a set. Offsets count Unicode code points."""
    return Advice(seq=body.seq, hints=await call.state.advisor.quick(ticket, body))


@routes.get("/api/v1/stream", "public")
async def stream(call: Call) -> web.StreamResponse:
    """A WebSocket: send the session token, then drafts.

    Each draft is answered as by POST /api/v1/drafts. After a pause, a second answer with
    `deep: true` may replace the first.
    """
    socket = web.WebSocketResponse(
        heartbeat=30, max_msg_size=limits.STREAM_MESSAGE_BYTES, compress=False
    )
    if not socket.can_prepare(call.request):
        raise MalformedInputError("This call is a WebSocket. Without one, POST /api/v1/drafts.")
    if len(call.request.app[STREAMS]) >= limits.STREAMS_PER_PROCESS:
        raise UnavailableError("The server has no room for another stream. POST /api/v1/drafts.")
    await socket.prepare(call.request)
    call.request.app[STREAMS].add(socket)
    with suppress(ConnectionError):
        try:
            await _Stream(socket, call.state.advisor, await _ticket(call, socket)).answer_drafts()
        except UnauthorizedError as error:
            await socket.send_str(problem_for(error).model_dump_json())
            await socket.close(code=WSCloseCode.POLICY_VIOLATION)
        finally:
            call.request.app[STREAMS].discard(socket)
    return socket


async def close_streams(app: web.Application) -> None:
    await asyncio.gather(*(one.close(code=WSCloseCode.GOING_AWAY) for one in app[STREAMS]))


async def _ticket(call: Call, socket: web.WebSocketResponse) -> Ticket:
    try:
        token = await socket.receive_str(timeout=_TOKEN_SECONDS)
        if token.lstrip().startswith("{"):
            token = _Greeting.model_validate_json(token).token
    except (TimeoutError, TypeError, ValidationError):
        raise UnauthorizedError('The first message must be {"token": "…"}.') from None
    ticket = call.state.advisor.ticket(token.strip(' "\n'))
    ticket.check(call.backend.clock())
    return ticket


class _Stream:
    def __init__(self, socket: web.WebSocketResponse, advisor: Advisor, ticket: Ticket) -> None:
        self._socket, self._advisor, self._ticket = socket, advisor, ticket
        self._deepening: dict[str, asyncio.Task[None]] = {}  # by prompt

    async def answer_drafts(self) -> None:
        try:
            async for message in self._socket:
                if message.type is not WSMsgType.ERROR:
                    await self._answer(message.data)
        finally:
            for task in self._deepening.values():
                task.cancel()

    async def _answer(self, message: str | bytes) -> None:
        try:
            draft = Draft.model_validate_json(message)
            hints = await self._advisor.quick(self._ticket, draft)
        except UnauthorizedError:
            raise
        except Exception as error:
            await self._socket.send_str(problem_for(error, **_seq_of(message)).model_dump_json())
            await asyncio.sleep(0)  # a flood of refused drafts must not starve other workers
            return
        await self._send(Advice(seq=draft.seq, hints=hints))
        if outdated := self._deepening.get(draft.prompt_id):
            outdated.cancel()
        self._deepening[draft.prompt_id] = asyncio.create_task(self._deepen(draft, hints))

    async def _deepen(self, draft: Draft, quick: Hints) -> None:
        for pause in _PAUSES:
            await asyncio.sleep(pause)
            if (hints := await self._advisor.deep(self._ticket, draft, quick)) is not None:
                with suppress(ConnectionError):
                    await self._send(Advice(seq=draft.seq, hints=hints, deep=True))
                return

    async def _send(self, advice: Advice) -> None:
        await self._socket.send_frame(_ADVICE.dump_json(advice, exclude_none=True), WSMsgType.TEXT)


def _seq_of(message: str | bytes) -> dict[str, int]:
    try:
        return _Numbered.model_validate_json(message).model_dump()
    except ValidationError:
        return {}
