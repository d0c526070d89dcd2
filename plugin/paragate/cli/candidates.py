"""`paragate candidates`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paragate.checks.languages import LANGUAGES
from paragate.cli.database_option import database_option, project_id_for, run_on_database
from paragate.cli.file_options import encoding_option
from paragate.errors import InvalidInputError
from paragate_workers.wording import counted

if TYPE_CHECKING:
    from paragate.corpus.candidates.generating import Candidate, Reason
    from paragate.corpus.candidates.route import Route
    from paragate.services.core.backend import Backend

# T5 translates well, but only out of English. Flan-T5 translates well only into it.
_T5, _FLAN = "google-t5/t5-base", "google/flan-t5-base"
_SYSTEMS = (f"{_T5},{_FLAN}", f"google-t5/t5-small,{_FLAN}")
_SYSTEMS_INTO_ENGLISH = (f"{_FLAN},{_T5}", f"google/flan-t5-small,{_T5}")
_KNOWN_TO_DEFAULTS = {"de", "fr", "ro"}


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--source-column", metavar="NAME", help="The column of sentences.")
@encoding_option
@click.option(
    "--language", metavar="CODE", help="Of the candidates.  [default: the project's, or en]"
)
@click.option("--from", "origin", metavar="CODE", help="FILE is in this other language.")
@click.option("--via", metavar="CODE", help="Make round trips through this one.  [default: de]")
@click.option(
    "--model",
    "models",
    metavar="NAME[,BACK]",
    multiple=True,
    help="A translation model, and another for the way back if it needs one. Give it twice.",
)
@click.option(
    "--lm",
    metavar="NAME",
    default="distilbert/distilgpt2",
    show_default=True,
    help="The language model.",
)
@click.option("--lm-language", metavar="CODE", default="en", show_default=True)
@click.option("--max-perplexity", type=click.FloatRange(1), default=2000, show_default=True)
@click.option("--min-bleu", type=click.FloatRange(0, 1), default=0.2, show_default=True)
@click.option(
    "--output", metavar="OUT", type=click.Path(path_type=Path), help="A .jsonl or .csv file."
)
@click.option("--project", metavar="ID", help="Send the candidates to this project's review queue.")
@database_option
def candidates(
    file: Path,
    source_column: str | None,
    encoding: str | None,
    language: str | None,
    origin: str | None,
    via: str | None,
    models: Sequence[str],
    lm: str,
    lm_language: str,
    max_perplexity: float,
    min_bleu: float,
    output: Path | None,
    project: str | None,
    database: str | None,
) -> None:
    """Make candidate paraphrases with two translation models.

    FILE holds prompts: one a line in a .txt file, or a column of CSV, xlsx or JSON Lines.
    """
    from paragate.cli.progress import progress_bar
    from paragate.corpus.candidates.generating import Generator
    from paragate.corpus.candidates.route import Route, language_name
    from paragate.corpus.candidates.writing import write_candidates
    from paragate.corpus.decoding import decode, read_bytes
    from paragate.corpus.prompt_files import read_prompt_file
    from paragate.corpus.records import check_output
    from paragate.settings import Settings

    if not (output or project):
        raise InvalidInputError("Say where the candidates go: --output FILE, --project ID or both.")
    if origin and via:
        raise InvalidInputError("Give --from or --via, not both.")
    if output:
        check_output(output, source=file)
    if project:
        project, language = run_on_database(database, partial(_project, project, language))
    language = language or "en"
    route = Route(
        source=origin or language,
        target=language if origin else via or "de",
        is_round_trip=not origin,
    )
    specs = _specs(models, route)
    if lm_language not in (route.source, route.language):
        raise InvalidInputError(
            f"The language model reads {language_name(lm_language)}, and neither the file nor the "
            "candidates are in it. Name another with --lm and --lm-language."
        )
    if checked_as := LANGUAGES.get(language):
        checked_as.check_installed()
    data = read_bytes(file)
    if encoding and file.suffix.lower() != ".xlsx":
        data = decode(data, encoding).encode(errors="replace")
    prompts = read_prompt_file(file.name, data, source_column)
    prompts = list({prompt.text: prompt for prompt in prompts}.values())

    # Importing the models takes seconds, so a mistake in the file or an option is told first.
    from paragate.corpus.candidates.fluency import LanguageModel
    from paragate.corpus.candidates.screening import Screen
    from paragate.corpus.candidates.translators import load_systems

    click.echo(f"Loading {' and '.join(specs)}, and {lm}; the first run downloads them.", err=True)
    folder = Settings().models_folder
    generator = Generator(
        route=route,
        systems=load_systems(specs, route.source, route.target, folder),
        language_model=LanguageModel(lm, lm_language, folder),
        least_bleu=min_bleu,
        most_perplexity=max_perplexity,
    )
    if checked_as:
        generator.fault_of = Screen(checked_as, checked_as.load_assessor(folder)).fault_of
    else:
        click.echo(f"Language and meaning are not checked in {language_name(language)}.", err=True)
    with progress_bar("Translating", len(prompts)) as advance:
        made = list(generator.candidates(prompts, advance))
    click.echo(_summary(len(made), len(prompts), generator.dropped))
    if output:
        write_candidates(output, made)
        click.echo(f"Wrote {output}")
    if project:
        added = run_on_database(database, partial(_send, project, made))
        click.echo(f"Sent {added:,} to the review queue; it already had {len(made) - added:,}.")


def _specs(models: Sequence[str], route: "Route") -> Sequence[str]:
    if len(models) == len(set(models)) == 2:
        return models
    if models:
        raise InvalidInputError("Give --model twice, for two different translation systems.")
    if route.source == "en" and route.target in _KNOWN_TO_DEFAULTS:
        return _SYSTEMS
    if route.target == "en" and route.source in _KNOWN_TO_DEFAULTS:
        return _SYSTEMS_INTO_ENGLISH
    raise InvalidInputError(
        "The default models translate between English and German, French or Romanian. "
        "For other languages, give --model twice."
    )


def _summary(kept: int, sentences: int, dropped: "Counter[Reason]") -> str:
    made = counted(kept + dropped.total(), "candidate")
    reasons = (f"\n  {why}: {count}" for why, count in dropped.most_common())
    return f"Kept {kept} of {made} from {counted(sentences, 'sentence')}.{''.join(reasons)}"


async def _project(name: str, language: str | None, backend: "Backend") -> tuple[str, str]:
    """Its id and its language."""
    from paragate.services.projects.options import options_of

    project_id = await project_id_for(backend, name)
    async with backend.read() as tx:
        its_own = options_of(await tx.project(project_id)).language
    if language not in (None, its_own):
        raise InvalidInputError(f"The project's language is {its_own}, not {language}.")
    return project_id, its_own


async def _send(project_id: str, made: Sequence["Candidate"], backend: "Backend") -> int:
    from paragate.services.review.candidates import AT_ONCE, NewCandidate, add_candidates

    added = 0
    for start in range(0, len(made), AT_ONCE):
        batch = [NewCandidate(**asdict(one)) for one in made[start : start + AT_ONCE]]
        added += await add_candidates(backend, project_id, batch, "command line")
    return added
