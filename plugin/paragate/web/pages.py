"""Server-rendered pages. Everything in them is escaped, and they load nothing from elsewhere."""

from typing import Any

from aiohttp import web

from paragate.templating import templates
from paragate.web.problems import problem_for

PAGE_PATHS = ("/dashboard", "/status/")  # these answer errors with a page too
PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",  # a status page's address is its key
    "Cache-Control": "no-store",
}


def render(template: str, *, status: int = 200, **values: Any) -> web.Response:
    page = templates.get_template(template).render(values)
    return web.Response(text=page, status=status, content_type="text/html", headers=PAGE_HEADERS)


def error_page(error: Exception) -> web.Response:
    problem = problem_for(error)
    return render("error.html", status=problem.status, problem=problem)


def redirect(location: str) -> web.Response:
    return web.Response(status=303, headers={"Location": location})
