"""`paragate check`."""

from functools import partial
from pathlib import Path

import click

from paragate.checks.languages import Language
from paragate.cli.accept_option import accept_option, vectors_for
from paragate.cli.file_options import file_options
from paragate.cli.filter_options import filter_options
from paragate.cli.language_option import language_option, tell_about_language
from paragate.corpus.options import ReadOptions
from paragate_workers.filters import Filter
from paragate_workers.work import Accept


@click.command()
@file_options
@language_option
@accept_option
@filter_options
@click.option(
    "--output",
    metavar="OUT",
    type=click.Path(path_type=Path),
    help="Write a record for each paraphrase to this .jsonl or .csv file.",
)
def check(
    file: Path,
    options: ReadOptions,
    language: Language,
    accept: Accept,
    text_filter: Filter,
    output: Path | None,
) -> None:
    """Judge a file of paraphrases, with no server.

    FILE is CSV, TSV, xlsx, JSON Lines or ParaQuality's JSON. It has the columns source and
    paraphrase, and may have worker, intent, slots, submitted_at and seconds.
    """
    from paragate.cli.progress import progress_bar
    from paragate.corpus.entries import accepting
    from paragate.corpus.judging import assess_entries, decided_records
    from paragate.corpus.reading import read_corpus
    from paragate.corpus.records import check_output, write_records
    from paragate.corpus.summary import plain, print_parts, summary
    from paragate.settings import Settings

    language.check_accepts(accept)
    if output:
        check_output(output, source=file)
    corpus = read_corpus(file, options)
    entries = accepting(corpus.entries, accept)
    tell_about_language(language, {entry.written.prompt.text for entry in entries})

    # Loading the models takes seconds, so a mistake in the file or the path is told first.
    assessor, vectors = language.load_assessor(Settings().models_folder), vectors_for(accept)
    with progress_bar("Checking", sum(len(entry.places) for entry in entries)) as advance:
        assessments = assess_entries(entries, partial(assessor.assess, on_progress=advance))
    judgement, records = decided_records(entries, assessments, text_filter, vectors)
    if output:
        write_records(output, records)
    print_parts(summary(corpus, records, judgement))
    if output:
        print_parts(["", plain(f"Wrote {output}")])
