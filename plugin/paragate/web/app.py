"""The aiohttp application: every route, and what applies to all of them."""

import json
from functools import cache

from aiohttp import web
from aiohttp.typedefs import Handler

from paragate import limits
from paragate.web import openapi, worker_pages
from paragate.web.api import (
    candidates,
    corpus,
    drafts,
    gate,
    health,
    insight,
    keys,
    projects,
    records,
    rescue,
    reviews,
    sessions,
    submissions,
    transfer,
    workers,
)
from paragate.web.call import Call
from paragate.web.dashboard.mount import mount_dashboard
from paragate.web.pages import PAGE_PATHS, error_page, redirect
from paragate.web.problems import problem_response
from paragate.web.routing import Routes, any_id_pattern
from paragate.web.state import STATE, State

ROUTES = Routes(
    route
    for module in (
        health,
        projects,
        sessions,
        drafts,
        gate,
        submissions,
        workers,
        records,
        insight,
        reviews,
        rescue,
        candidates,
        transfer,
        corpus,
        keys,
        worker_pages,
    )
    for route in module.routes
)


@ROUTES.get("/openapi.json", "public")
async def get_openapi(call: Call) -> web.Response:
    """This description."""
    return web.json_response(text=_description())


def create_app(state: State) -> web.Application:
    app = web.Application(middlewares=[_answer_errors], client_max_size=limits.WORKER_BODY_BYTES)
    app[STATE] = state
    app[drafts.STREAMS] = set()
    app.on_shutdown.append(drafts.close_streams)
    app.on_response_prepare.append(_add_headers)
    for route in ROUTES:
        pattern = any_id_pattern(route.path)
        app.add_routes([web.route(route.method, pattern, route.handle)])
        if route.path in _CROSS_ORIGIN and route.for_workers:
            app.router.add_options(pattern, _preflight)
    mount_dashboard(app, ROUTES)
    app.router.add_get("/", _home)
    app.router.add_static("/static", worker_pages.STATIC)
    return app


# Widget calls use no cookies, so any page may make them. Admission checks a project's own list.
_CROSS_ORIGIN = {"/widget.js"} | {
    route.path for route in ROUTES if route.for_workers and route.path.startswith("/api/")
}


@cache
def _description() -> str:
    return json.dumps(openapi.describe(ROUTES))


@web.middleware
async def _answer_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Exception as error:
        return error_page(error) if request.path.startswith(PAGE_PATHS) else problem_response(error)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers["X-Content-Type-Options"] = "nosniff"
    if request.path in _CROSS_ORIGIN:
        response.headers["Access-Control-Allow-Origin"] = "*"


async def _preflight(_request: web.Request) -> web.Response:
    headers = {
        "Access-Control-Allow-Methods": "GET, POST",
        "Access-Control-Allow-Headers": "Authorization, Content-Type",
        "Access-Control-Max-Age": "86400",
    }
    return web.Response(status=204, headers=headers)


async def _home(_request: web.Request) -> web.Response:
    return redirect("/dashboard")
