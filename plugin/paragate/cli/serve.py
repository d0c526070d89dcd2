"""`paragate serve`."""

from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from paragate.services.core.backend import Backend

host_option = click.option("--host", help="Address to listen on.  [default: 127.0.0.1]")
port_option = click.option("--port", type=int, help="0 picks a free one.  [default: 8080]")


@click.command()
@host_option
@port_option
@click.option(
    "--database",
    metavar="URL",
    help="sqlite:///file.db or postgresql://…  [default: sqlite:///paragate.db]",
)
@click.option(
    "--role",
    type=click.Choice(["all", "web", "jobs"]),
    help="What this node runs.  [default: all]",
)
@click.option("--processes", type=int, help="Web processes.  [default: 1]")
@click.option("--public-url", metavar="URL", help="The address that workers reach this server by.")
def serve(**options: Any) -> None:
    """Migrate the database, then run the web server and the jobs."""
    from paragate.cli.node import run_node
    from paragate.settings import Settings

    given = {name: value for name, value in options.items() if value is not None}
    run_node(Settings(**given), prepare=_show_first_key, on_ready=_show_address)


async def _show_first_key(backend: "Backend") -> None:
    from paragate.services.projects.keys import make_first_key

    if key := await make_first_key(backend):
        click.echo(f"Admin key: {key}\nKeep it: it is stored hashed and shown only this once.")


async def _show_address(backend: "Backend") -> None:
    settings = backend.settings
    where = "to run jobs" if settings.role == "jobs" else f"at {settings.base_url}"
    click.echo(f"Paragate is ready {where}")
