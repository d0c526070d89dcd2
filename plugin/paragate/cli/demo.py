"""`paragate demo`."""

import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from paragate.cli.serve import host_option, port_option


@click.command()
@host_option
@port_option
def demo(host: str | None, port: int | None) -> None:
    """Serve a sample project on a database that lasts until you stop it."""
    from pydantic import SecretStr

    from paragate.cli.demo_project import show_demo
    from paragate.cli.node import run_node
    from paragate.settings import Settings

    given = {name: value for name, value in (("host", host), ("port", port)) if value is not None}
    with TemporaryDirectory(prefix="paragate-demo-") as folder:
        settings = Settings(**given, role="all", database=f"sqlite:///{Path(folder, 'demo.db')}")  # type: ignore[arg-type]
        if not settings.api_key:
            key = SecretStr(f"pg_{secrets.token_urlsafe(32)}")
            settings = settings.model_copy(update={"api_key": key})
        run_node(settings, on_ready=show_demo)
