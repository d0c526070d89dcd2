"""A section of the dashboard: its place in the menu, its pages and the actions of its forms."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass

from aiohttp import web
from yarl import URL

from paragate.errors import NotFoundError
from paragate.services.projects.keys import Role
from paragate.services.projects.projects import all_projects
from paragate.web.call import Call
from paragate.web.dashboard.access import own_address, signed_in
from paragate.web.dashboard.visit import MenuItem, Visit
from paragate.web.pages import redirect


@dataclass(frozen=True, kw_only=True)
class Undo:
    action: str
    fields: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Done:
    notice: str = ""
    location: str | None = None  # by default the page that the form is on
    undo: Undo | None = None
    partly: bool = False


Handler = Callable[[Visit], Awaitable[web.StreamResponse | Done]]


class Section:
    """It answers under /dashboard/projects/ID/SLUG, and for the newest under /dashboard/SLUG."""

    def __init__(
        self,
        slug: str,
        title: str,
        *,
        group: str | None,
        role: Role = "read",
        needs_project: bool = True,
    ) -> None:
        self.item = MenuItem(
            slug=slug, title=title, group=group, role=role, needs_project=needs_project
        )
        self.routes: list[web.RouteDef] = []

    def page(self, name: str = "") -> Callable[[Handler], Handler]:
        return self._route("GET", name, self.item.role)

    def action(self, name: str, role: Role) -> Callable[[Handler], Handler]:
        return self._route("POST", name, role)

    def _route(self, method: str, name: str, role: Role) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            @signed_in(role)
            async def answer(call: Call) -> web.StreamResponse:
                visit = await self._visit(call)
                if self.item.needs_project and not visit.chosen:
                    return await visit.render("welcome.html", address="/dashboard")
                result = await handler(visit)
                return _respond(visit, result) if isinstance(result, Done) else result

            for base in ("/dashboard", "/dashboard/projects/{project_id}"):
                path = "/".join(filter(None, [base, self.item.slug, name]))
                self.routes.append(web.route(method, path, answer))
            return handler

        return register

    async def _visit(self, call: Call) -> Visit:
        async with call.backend.read() as tx:
            projects = await all_projects(tx)
        wanted = call.request.match_info.get("project_id")
        chosen = next((one for one in projects if wanted in (None, one.id)), None)
        if wanted and not chosen:
            raise NotFoundError(f"There is no project {wanted!r}.")
        posted = await call.form() if call.request.method == "POST" else {}
        form = {name: text.replace("\r\n", "\n") for name, text in posted.items()}
        return Visit(call=call, item=self.item, projects=projects, chosen=chosen, form=form)


def _respond(visit: Visit, done: Done) -> web.Response:
    """The page's script shows the notice in place. Without it, the browser is sent back."""
    headers = visit.call.request.headers
    if "application/json" in headers.get("Accept", ""):
        return web.json_response(asdict(done))
    came_from = own_address(URL(headers.get("Referer", "")).raw_path_qs)
    return redirect(done.location or came_from or visit.base)
