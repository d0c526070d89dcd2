"""JSON routes. A handler's annotations parse its input, write its answer and describe it."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, Literal, TypeVar, get_type_hints

from aiohttp import web
from pydantic import BaseModel, TypeAdapter, create_model

from paragate import limits
from paragate.services.projects.keys import Role, requester_with_key
from paragate.web.call import Call

Access = Literal["public", "session"] | Role
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])


class Route:
    """A handler takes `call`, its path's names, and any of `ticket`, `query`, `body` and `file`."""

    def __init__(
        self,
        method: str,
        path: str,
        access: Access,
        handler: Callable[..., Awaitable[Any]],
        omit_none: bool,
    ) -> None:
        self.omit_none = omit_none
        self.method, self.path, self.access, self.handler = method, path, access, handler
        self.description = inspect.getdoc(handler) or ""
        hints = get_type_hints(handler, include_extras=True)
        answer = hints.pop("return")
        is_raw = answer in (web.Response, web.StreamResponse)
        self.answer: TypeAdapter[Any] | None = None if is_raw else TypeAdapter(answer)
        self.body: type[BaseModel] | None = hints.pop("body", None)
        self.takes_file = "file" in hints
        self.query: type[BaseModel] | None = hints.pop("query", None)
        in_path = {name: (hint, ...) for name, hint in hints.items() if f"{{{name}}}" in path}
        self.in_path = create_model("Path", **in_path) if in_path else None  # type: ignore[call-overload]
        self.for_workers = access in ("public", "session")

    async def handle(self, request: web.Request) -> web.StreamResponse:
        return await self.respond(Call(request))

    async def respond(self, call: Call) -> web.StreamResponse:
        """The dashboard's downloads come with their requester already known."""
        request = call.request
        arguments: dict[str, Any] = {}
        if self.access == "session":
            arguments["ticket"] = call.state.advisor.ticket(call.bearer("session token"))
        elif self.access != "public":
            call.requester = call.requester or await requester_with_key(
                call.backend, call.bearer("requester key")
            )
            call.requester.require(self.access)
        call.allow_body(
            limits.WORKER_BODY_BYTES if self.for_workers else limits.REQUESTER_BODY_BYTES
        )
        if self.in_path:
            arguments |= vars(self.in_path.model_validate(dict(request.match_info)))
        if self.query:
            arguments["query"] = self.query.model_validate(dict(request.query))
        if self.body:
            arguments["body"] = self.body.model_validate_json(await call.text())
        if self.takes_file:
            arguments["file"] = await call.file()
        result = await self.handler(call, **arguments)
        if self.answer is None:
            return result  # type: ignore[no-any-return]
        body = self.answer.dump_json(result, exclude_none=self.omit_none)
        return web.Response(body=body, content_type="application/json")


class Routes(list[Route]):
    def add(
        self, method: str, path: str, access: Access, *, omit_none: bool = False
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.append(Route(method, path, access, handler, omit_none))
            return handler

        return register

    def get(self, path: str, access: Access) -> Callable[[Handler], Handler]:
        return self.add("GET", path, access)

    def post(self, path: str, access: Access) -> Callable[[Handler], Handler]:
        return self.add("POST", path, access)


def any_id_pattern(path: str) -> str:
    """By default aiohttp matches no braces, and a platform's ids may hold any character."""
    return path.replace("}", ":[^/]+}")
