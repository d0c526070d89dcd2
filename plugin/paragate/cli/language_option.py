"""The --language option, and what a command says about the language of its file."""

from collections.abc import Collection

import click

from paragate.checks.languages import DEFAULT, LANGUAGES, Language, other_languages
from paragate_workers.wording import listed


def _language(_context: click.Context, _option: click.Parameter, code: str) -> Language:
    LANGUAGES[code].check_installed()
    return LANGUAGES[code]


language_option = click.option(
    "--language",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    default=DEFAULT.code,
    show_default=True,
    callback=_language,
    help="The language of the prompts and paraphrases.",
)


def tell_about_language(language: Language, prompts: Collection[str]) -> None:
    """`prompts` are the distinct ones."""
    for other, count in other_languages(prompts, language).items():
        click.secho(
            f"{count:,} of {len(prompts):,} prompts are in {other.name}, and their meaning is not "
            f"judged as {language.name}. Run this again with --language {other.code}.",
            err=True,
            fg="yellow",
        )
    if language.checks_off:
        click.echo(
            f"The {listed(language.checks_off)} checks are off: they exist only for "
            f"{DEFAULT.name}. They score 0 and count against nobody.",
            err=True,
        )
