"""Puts the dashboard on the application."""

from collections.abc import Sequence
from importlib import import_module

from aiohttp import web

from paragate.web.dashboard import access
from paragate.web.dashboard.section import Section
from paragate.web.dashboard.visit import MENU
from paragate.web.routing import Route, any_id_pattern

# Modules of this package, in the menu's order.
_SECTIONS = (
    "overview",
    "review",
    "rescue",
    "candidates",
    "submissions",
    "workers",
    "prompts",
    "corpus",
    "agreement",
    "alerts",
    "launch",
    "what_if",
    "settings",
    "files",
    "deliveries",
    "audit",
    "keys",
    "new_project",
)


def mount_dashboard(app: web.Application, api: Sequence[Route]) -> None:
    sections: list[Section] = [import_module(f"{__package__}.{name}").section for name in _SECTIONS]
    app[MENU] = [section.item for section in sections]
    app.add_routes(access.routes)
    for section in sections:
        app.add_routes(section.routes)
    # A link cannot carry a key, so the calls that only read are also served to the cookie.
    for route in api:
        if route.method == "GET" and route.access not in ("public", "session"):
            handler = access.signed_in("read")(route.respond)
            app.router.add_get(f"/dashboard{any_id_pattern(route.path)}", handler)
