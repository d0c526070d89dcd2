"""Signing in to the dashboard. The cookie stands for a key, and ends when that is revoked."""

import hmac
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import wraps

from aiohttp import web

from paragate import limits
from paragate.errors import ForbiddenError, UnauthorizedError
from paragate.services.core.backend import Backend
from paragate.services.core.signing import Purpose
from paragate.services.projects.keys import (
    Requester,
    Role,
    requester_with_digest,
    requester_with_key,
)
from paragate.web.call import Call
from paragate.web.pages import redirect, render

PageHandler = Callable[[Call], Awaitable[web.StreamResponse]]
RequestHandler = Callable[[web.Request], Awaitable[web.StreamResponse]]

routes = web.RouteTableDef()

_COOKIE = "paragate_dashboard"
_LASTS = timedelta(hours=12)


def signed_in(role: Role) -> Callable[[PageHandler], RequestHandler]:
    """A POST must also carry `csrf_token(call)` in the form field `csrf`."""

    def guard(handler: PageHandler) -> RequestHandler:
        @wraps(handler)
        async def guarded(request: web.Request) -> web.StreamResponse:
            call = Call(request)
            try:
                call.requester = await _requester(call)
            except UnauthorizedError:
                back = request.raw_path if request.method == "GET" else "/dashboard"
                return render("sign_in.html", status=401, error=None, back=back)
            call.requester.require(role)
            if request.method == "POST":
                if call.requester.may("admin"):
                    call.allow_body(limits.REQUESTER_BODY_BYTES)
                given = (await call.form()).get("csrf", "")
                if not (given.isascii() and hmac.compare_digest(given, csrf_token(call))):
                    raise ForbiddenError("This form is out of date. Reload the page and try again.")
            response = await handler(call)
            from_link = "ticket" in request.query and not response.prepared
            return _with_cookie(call, call.requester, response) if from_link else response

        return guarded

    return guard


def csrf_token(call: Call) -> str:
    assert call.requester
    return call.backend.signer.digest("csrf", call.requester.key_digest)


def own_address(address: str) -> str | None:
    """A place to send the browser back to, if it is one of the dashboard's."""
    is_plain = address.isascii() and address.isprintable() and "ticket=" not in address
    return address if is_plain and address.startswith("/dashboard") else None


def sign_in_path(backend: Backend, requester: Requester) -> str:
    """A link that signs in without showing the key."""
    ticket = backend.signer.sign("sign-in", requester.key_digest, backend.clock() + _LASTS)
    return f"/dashboard?ticket={ticket}"


@routes.post("/dashboard/sign-in")
async def sign_in(request: web.Request) -> web.StreamResponse:
    call = Call(request)
    form = await call.form()
    back = own_address(form.get("back", "")) or "/dashboard"
    try:
        requester = await requester_with_key(call.backend, form.get("key", "").strip())
    except UnauthorizedError as error:
        return render("sign_in.html", status=401, error=str(error), back=back)
    return _with_cookie(call, requester, redirect(back))


@routes.post("/dashboard/sign-out")
@signed_in("read")
async def sign_out(call: Call) -> web.Response:
    response = redirect("/dashboard")
    response.del_cookie(_COOKIE, path="/dashboard")
    return response


def _with_cookie(
    call: Call, requester: Requester, response: web.StreamResponse
) -> web.StreamResponse:
    backend = call.backend
    response.set_cookie(
        _COOKIE,
        backend.signer.sign("dashboard", requester.key_digest, backend.clock() + _LASTS),
        path="/dashboard",
        httponly=True,
        samesite="Lax",
        secure=backend.settings.base_url.startswith("https:"),
    )
    return response


async def _requester(call: Call) -> Requester:
    if "Authorization" in call.request.headers:
        return await requester_with_key(call.backend, call.bearer("requester key"))
    if ticket := call.request.query.get("ticket"):
        return await _holder(call.backend, "sign-in", ticket)
    return await _holder(call.backend, "dashboard", call.request.cookies.get(_COOKIE, ""))


async def _holder(backend: Backend, purpose: Purpose, token: str) -> Requester:
    signed = backend.signer.open(purpose, token)
    if not signed.expires_at or signed.expires_at < backend.clock():
        raise UnauthorizedError("The sign-in has expired.")
    return await requester_with_digest(backend, signed.subject)
