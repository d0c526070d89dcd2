"""For commands that work straight on a server's database, also while the server runs."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

import click

from paragate.errors import NotFoundError

if TYPE_CHECKING:
    from paragate.services.core.backend import Backend

Result = TypeVar("Result")

database_option = click.option(
    "--database",
    metavar="URL",
    help="The server's: sqlite:///file.db or postgresql://…  [default: sqlite:///paragate.db]",
)
project_option = click.option(
    "--project", metavar="ID", required=True, help="The project's id, or its name."
)


def run_on_database(url: str | None, work: Callable[["Backend"], Awaitable[Result]]) -> Result:
    import asyncio

    from paragate.services.core.backend import open_backend
    from paragate.settings import Settings
    from paragate.store.existing import require_existing

    settings = Settings(database=url) if url else Settings()

    async def run() -> Result:
        await require_existing(settings.database)
        async with open_backend(settings) as backend:
            return await work(backend)

    return asyncio.run(run())


async def project_id_for(backend: "Backend", id_or_name: str) -> str:
    from sqlalchemy import select

    from paragate.store.tables import Project

    async with backend.read() as tx:
        projects = await tx.db.scalars(select(Project).order_by(Project.created_at.desc()))
        names = {project.id: project.options["name"] for project in projects}
    if id_or_name in names:
        return id_or_name
    named = [project_id for project_id, name in names.items() if name == id_or_name]
    if len(named) == 1:
        return named[0]
    listed = ", ".join(f"{one} ({names[one]!r})" for one in (named or list(names))[:20])
    fault = "Several projects are named" if named else "There is no project"
    raise NotFoundError(f"{fault} {id_or_name!r}. This database has: {listed or 'none'}.")
