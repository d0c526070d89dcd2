"""`paragate evaluate`: measure the assessment on labelled data."""

from pathlib import Path

import click

from paragate.cli.evaluate_analysis import MEASUREMENTS
from paragate.cli.evaluate_feedback import feedback
from paragate.cli.evaluate_japanese import japanese
from paragate.cli.training_options import (
    FILE,
    FOLDER,
    cache_option,
    outside_folder,
    outside_option,
    seed_option,
)


@click.group()
def evaluate() -> None:
    """Measure the assessment on labelled data."""


for command in (feedback, japanese, *MEASUREMENTS):
    evaluate.add_command(command)


@evaluate.command()
@click.argument("file", type=FILE)
@click.option(
    "--predictions",
    type=click.Path(path_type=Path),
    help="Write the out-of-fold result records here, as .jsonl or .csv.",
)
@outside_option
@cache_option
@seed_option
def paraquality(
    file: Path, predictions: Path | None, outside: Path | None, cache: Path, seed: int
) -> None:
    """Cross-validate on FILE, ParaQuality's JSON, and print accuracy, baselines and the gate."""
    from rich.console import Console
    from rich.progress import Progress

    from paragate.checks.quick.hints import QuickHints
    from paragate.corpus.paraquality import read_paraquality
    from paragate.corpus.records import check_output, write_records
    from paragate.settings import Settings
    from paragate.training.cache import CachedReader
    from paragate.training.evaluation import evaluate_corpus
    from paragate.training.sources import load_dataset

    if predictions:
        check_output(predictions, source=file)
    corpus, outside = read_paraquality(file), outside_folder(file, outside)
    models_folder = Settings().models_folder
    quick = QuickHints.load(models_folder)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        data = load_dataset(corpus, outside, CachedReader(cache, models_folder), seed, progress)
        evaluation = evaluate_corpus(corpus, data, quick, seed, progress)
    if predictions:
        write_records(predictions, evaluation.records)
    Console().print(*evaluation.tables)


@evaluate.command()
@click.argument("folder", type=FOLDER)
@cache_option
@seed_option
def crowds(folder: Path, cache: Path, seed: int) -> None:
    """Measure what the default keeps and catches, on the corpora that FOLDER holds."""
    from rich.console import Console
    from rich.progress import Progress

    from paragate.checks.assessor import Assessor
    from paragate.checks.deep.model import Model
    from paragate.checks.quick.hints import QuickHints
    from paragate.corpus.paraquality import read_paraquality
    from paragate.settings import Settings
    from paragate.training.cache import CachedReader
    from paragate.training.crowds import crowds_out_of_fold, keeping_table, machine_examples, tested
    from paragate.training.intent_figures import intent_table
    from paragate.training.outside.tables import PARAQUALITY
    from paragate.training.sources import load_dataset

    corpus, machine = read_paraquality(folder / PARAQUALITY), machine_examples(folder)
    models_folder = Settings().models_folder
    reader, quick = CachedReader(cache, models_folder), QuickHints.load(models_folder)
    shipped = Assessor(reader, Model.load())
    with Progress(console=Console(stderr=True), transient=True) as progress:
        data = load_dataset(corpus, folder, reader, seed, progress)
        progress.add_task("Fitting and scoring", total=None)
        found = crowds_out_of_fold(data, folder, reader, quick, seed)
        found |= {name: tested(examples, shipped, quick) for name, examples in machine.items()}
        tables = keeping_table(found), intent_table(folder, shipped)
    Console().print(*tables)


@evaluate.command()
@click.argument("folder", type=FOLDER)
@cache_option
def transfer(folder: Path, cache: Path) -> None:
    """Measure the shipped model on Falcon, ParaBank and xSID, which FOLDER holds."""
    from rich.console import Console
    from rich.progress import Progress

    from paragate.checks.assessor import Assessor
    from paragate.checks.deep.model import Model
    from paragate.checks.quick.hints import QuickHints
    from paragate.settings import Settings
    from paragate.training.cache import CachedReader
    from paragate.training.sources import read_all
    from paragate.training.transfer import TransferData, language_table, ranking_table

    data = TransferData.read(folder)
    models_folder = Settings().models_folder
    reader = CachedReader(cache, models_folder)
    assessor, quick = Assessor(reader, Model.load()), QuickHints.load(models_folder)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        readings = read_all(data.pairs, reader, progress)
        progress.add_task("Scoring", total=None)
        tables = ranking_table(data, assessor, readings), language_table(data, assessor, quick)
    Console().print(*tables)
