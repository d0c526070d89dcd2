"""The `paragate` command."""

from importlib import import_module
from keyword import iskeyword
from typing import Any

import click
from pydantic import ValidationError

from paragate.errors import ParagateError, explain

# Each is a command object of the same name, in a module of the same name.
_COMMANDS = (
    "demo",
    "serve",
    "check",
    "analyze",
    "evaluate",
    "import",
    "export",
    "train",
    "candidates",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        name = f"{cmd_name}_" if iskeyword(cmd_name) else cmd_name
        command: click.Command = getattr(import_module(f"paragate.cli.{name}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ParagateError as error:
            raise click.ClickException(str(error)) from error
        except ValidationError as error:
            raise click.ClickException(explain(error)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="paragate")
def main() -> None:
    """Live feedback for crowd paraphrasing, and a gate that stops payment to cheaters."""
