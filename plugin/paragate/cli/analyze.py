"""`paragate analyze`."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from paragate.checks.languages import DEFAULT, Language
from paragate.cli.accept_option import accept_option, vectors_for
from paragate.cli.file_options import file_options
from paragate.cli.filter_options import filter_options
from paragate.cli.language_option import language_option, tell_about_language
from paragate.corpus.options import ReadOptions
from paragate.errors import InvalidInputError
from paragate_workers.filters import Filter
from paragate_workers.work import Accept

_RECORDS = (".jsonl", ".csv")


def _output(name: str, explanation: str) -> Callable[[Any], Any]:
    return click.option(name, metavar="OUT", type=click.Path(path_type=Path), help=explanation)


@click.command()
@file_options
@language_option
@accept_option
@filter_options
@_output("--output", "Write a record for each paraphrase to this .jsonl or .csv file.")
@_output("--report", "Draw the corpus in this .html file.")
@_output("--figures", "Write the report's figures, with every prompt's, to this .json file.")
@_output("--balanced", "Write as many good pairs from each overlap range to this .jsonl or .csv.")
@click.option("--per-range", type=click.IntRange(1), help="How many, for --balanced.")
@_output("--hard-negatives", "Write close sentences that differ in meaning to this .jsonl file.")
def analyze(
    file: Path,
    options: ReadOptions,
    language: Language,
    accept: Accept,
    text_filter: Filter,
    output: Path | None,
    report: Path | None,
    figures: Path | None,
    balanced: Path | None,
    per_range: int | None,
    hard_negatives: Path | None,
) -> None:
    """Rate a corpus: ten dimensions of quality, word overlap and task types.

    FILE is any file that `paragate check` reads.
    """
    from paragate.cli.progress import progress_bar
    from paragate.corpus.entries import accepting
    from paragate.corpus.reading import read_corpus
    from paragate.corpus.records import write_json_lines, write_records, written_whole
    from paragate.corpus.summary import plain, print_parts
    from paragate.settings import Settings

    language.check_accepts(accept)
    if per_range and not balanced:
        raise InvalidInputError("--per-range needs --balanced, the file to write.")
    if hard_negatives and language is not DEFAULT:
        raise InvalidInputError(f"--hard-negatives exists only for {DEFAULT.name}.")
    written = _checked(
        file,
        [
            *((output, _RECORDS), (balanced, _RECORDS), (hard_negatives, (".jsonl",))),
            *((report, (".html", ".htm")), (figures, (".json",))),
        ],
    )
    entries = accepting(read_corpus(file, options).entries, accept)
    prompts = {entry.written.prompt for entry in entries}
    advice = tell_about_language(language, {prompt.text for prompt in prompts})

    # Importing the models takes seconds, so a mistake in the file or a path is told first.
    from paragate.checks.assessor import Assessor
    from paragate.corpus.analysis import negatives
    from paragate.corpus.analysis.coverage import unjudged_prompts
    from paragate.corpus.analysis.profile import profile_of
    from paragate.corpus.analysis.raters import rater_for
    from paragate.corpus.analysis.report import report_of
    from paragate.corpus.analysis.run import analyse
    from paragate.corpus.analysis.summary import summary

    assessor, vectors = language.load_assessor(Settings().models_folder), vectors_for(accept)
    with progress_bar("Analysing", sum(len(entry.places) for entry in entries)) as advance:
        analysis = analyse(
            entries, assessor.assess, rater_for(language, assessor), advance, text_filter, vectors
        )
    profile = profile_of(analysis.pairs, language.words, unjudged_prompts(prompts, language))
    notes: dict[Path, str] = {}
    if output:
        write_records(output, analysis.rated_records())
    if report:
        with written_whole(report) as out:
            out.write(report_of(profile, click.format_filename(file.name), advice))
    if figures:
        with written_whole(figures) as out:
            json.dump(asdict(profile), out, ensure_ascii=False, indent=1)
    if balanced:
        chosen = analysis.balanced(per_range)
        write_records(balanced, analysis.rated_records(chosen))
        notes[balanced] = f": {len(chosen):,} of {profile.pairs:,} pairs"
    if hard_negatives:
        assert isinstance(assessor, Assessor)
        close = negatives.close_pairs(analysis.pairs, analysis.records)
        with progress_bar("Mining", len(close)) as advance:
            found = list(negatives.hard_negatives(close, assessor.read, advance))
        with written_whole(hard_negatives) as out:
            write_json_lines(out, found)
        notes[hard_negatives] = f": {len(found):,} of {len(close):,} close pairs differ in meaning"

    print_parts(summary(profile))
    print_parts(plain(f"Wrote {path}{notes.get(path, '')}") for path in written)


def _checked(file: Path, outputs: list[tuple[Path | None, tuple[str, ...]]]) -> list[Path]:
    from paragate.corpus.records import check_output

    named: dict[Path, Path] = {}
    for path, suffixes in outputs:
        if path:
            check_output(path, source=file, suffixes=suffixes)
            if path.resolve() in named:
                raise InvalidInputError(
                    f"Cannot write {path} twice: give each output its own name."
                )
            named[path.resolve()] = path
    return list(named.values())
