"""One signed-in request for a page or an action, and the frame that every page is drawn in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from aiohttp import web
from pydantic import BaseModel
from yarl import URL

from paragate.services.core.backend import Backend
from paragate.services.insight.record_views import count_open_alerts
from paragate.services.insight.review_queue import queue_sizes
from paragate.services.projects.keys import Role
from paragate.services.projects.options import ProjectOptions, options_of
from paragate.store.tables import Project
from paragate.web.call import Call
from paragate.web.dashboard import formats
from paragate.web.dashboard.access import csrf_token
from paragate.web.pages import render

Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True, kw_only=True)
class MenuItem:
    slug: str
    title: str
    group: str | None  # None: not in the menu
    role: Role
    needs_project: bool


MENU = web.AppKey("menu", list[MenuItem])


@dataclass(frozen=True, kw_only=True)
class Visit:
    call: Call
    item: MenuItem
    projects: Sequence[Project]
    chosen: Project | None  # the one in the address, or else the newest
    form: dict[str, str] = field(default_factory=dict)

    @property
    def backend(self) -> Backend:
        return self.call.backend

    @property
    def project(self) -> Project:
        assert self.chosen
        return self.chosen

    @property
    def options(self) -> ProjectOptions:
        return options_of(self.project)

    @property
    def base(self) -> str:
        return project_path(self.chosen.id) if self.chosen else "/dashboard"

    @property
    def address(self) -> URL:
        """This page's, with its project spelt out and without a sign-in ticket."""
        request = self.call.request
        if request.method != "GET":
            return URL(f"{self.base}/{self.item.slug}")
        named = "project_id" in request.match_info
        path = request.path if named else self.base + request.path.removeprefix("/dashboard")
        return URL.build(path=path, query=self._parameters())

    def query(self, model: type[Model], **defaults: Any) -> Model:
        return model.model_validate(defaults | self._parameters())

    def fields(self, model: type[Model]) -> Model:
        """Those that the model knows, from the posted form. An empty one counts as absent."""
        known = {name: self.form.get(name) for name in model.model_fields}
        return model.model_validate({name: value for name, value in known.items() if value})

    async def upload(self, name: str) -> tuple[str, bytes] | None:
        file = (await self.call.request.post()).get(name)
        return (file.filename, file.file.read()) if isinstance(file, web.FileField) else None

    def link(self, **changes: Any) -> str:
        """This page with other parameters, from its first row. None drops a parameter."""
        merged = {**self.address.query, "before": None, **changes}
        return str(self.address.with_query(_query_of(merged)))

    async def render(
        self, template: str, *, refresh: int | None = 5, json: str | None = None, **values: Any
    ) -> web.Response:
        """`refresh`: seconds between updates. `json`: the page's `api_link`."""
        requester = self.call.requester
        assert requester
        menu = [
            item
            for item in self.call.request.app[MENU]
            if item.group and requester.may(item.role) and (self.chosen or not item.needs_project)
        ]
        frame: dict[str, Any] = {
            "visit": self,
            "page_name": template,
            "menu": menu,
            "badges": await self._badges(),
            "names": {one.id: str(one.options["name"]) for one in self.projects},
            "base": self.base,
            "link": self.link,
            "address": str(self.address),
            "may": requester.may,
            "me": requester,
            "csrf": csrf_token(self.call),
            "now": self.backend.clock(),
            "options": self.chosen and self.options,
            "refresh": refresh,
            "json": json,
        }
        return render(f"dashboard/{template}", **formats.HELPERS | frame | values)

    def _parameters(self) -> dict[str, str]:
        given = self.call.request.query
        return {name: value for name, value in given.items() if value.strip() and name != "ticket"}

    async def _badges(self) -> dict[str, int]:
        if not self.chosen:
            return {}
        async with self.backend.read() as tx:
            waiting = await queue_sizes(tx, self.chosen, self.call.actor, ("holds", "appeals"))
            return {
                "review": sum(waiting.values()),
                "alerts": await count_open_alerts(tx, self.chosen.id),
            }


def project_path(project_id: str) -> str:
    return f"/dashboard/projects/{project_id}"


def api_link(path: str, query: BaseModel | None = None, *, without: Sequence[str] = ()) -> str:
    """A call of the API, as a signed-in browser can open it."""
    given = query.model_dump(exclude_defaults=True, exclude=set(without)) if query else {}
    parameters = URL.build(query=_query_of(given))
    return f"/dashboard/api/v1/{path}{parameters}"


def _query_of(parameters: dict[str, Any]) -> dict[str, str]:
    return {
        name: str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in parameters.items()
        if value is not None
    }
