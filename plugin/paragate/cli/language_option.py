"""The --language option, and what a command says about the language of its file."""

from collections.abc import Collection

import click

from paragate.checks.languages import DEFAULT, LANGUAGES, Language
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


def tell_about_language(language: Language, prompts: Collection[str]) -> list[str]:
    """`prompts` are the distinct ones. Gives back the warnings of a wrong language."""
    from paragate.corpus.analysis.coverage import prompts_in_other_languages

    warnings = [
        f"{count:,} of {len(prompts):,} prompts are in {other.name}, but the file is read as "
        f"{language.name}. Run this again with --language {other.code}."
        for other, count in prompts_in_other_languages(prompts, language).items()
    ]
    for warning in warnings:
        click.secho(warning, err=True, fg="yellow")
    if language.checks_off:
        click.echo(
            f"The {listed(language.checks_off)} checks are off: they exist only for "
            f"{DEFAULT.name}. They score 0 and count against nobody.",
            err=True,
        )
    return warnings
