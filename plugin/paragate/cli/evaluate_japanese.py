"""`paragate evaluate japanese`."""

from collections.abc import Sequence
from pathlib import Path

import click

from paragate.checks.languages.japanese import JAPANESE
from paragate.checks.results import SetAssessment
from paragate.cli.training_options import FOLDER
from paragate_workers.work import WrittenSet


@click.command()
@click.argument("folder", type=FOLDER)
def japanese(folder: Path) -> None:
    """Measure the Japanese checks on TMUP, JSTS and xSID, which FOLDER holds."""
    JAPANESE.check_installed()

    from rich.console import Console

    from paragate.checks.japanese.assessor import JapaneseAssessor
    from paragate.cli.progress import progress_bar
    from paragate.settings import Settings
    from paragate.training.japanese.evaluation import fairness_table, meaning_table

    assessor = JapaneseAssessor.load(Settings().models_folder)

    def assess(sets: Sequence[WrittenSet]) -> list[SetAssessment]:
        with progress_bar("Checking", sum(len(one.texts) for one in sets)) as advance:
            return list(assessor.assess(sets, on_progress=advance))

    Console().print(meaning_table(folder, assessor, assess), fairness_table(folder, assess))
