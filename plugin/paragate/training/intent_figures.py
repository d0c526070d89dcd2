"""What `check --accept intent` keeps, holds and catches, on crowds' requests in 45 intents."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from rich.table import Table

from paragate.checks.intents.vectors import Vectors
from paragate.checks.languages.language import Assesses
from paragate.corpus.judging import assess_entries, decided_records
from paragate.corpus.records import Record
from paragate.settings import Settings
from paragate.training.intent_trials import BANKING, Requests, Trial
from paragate.training.outside.tables import CLINC
from paragate_workers.filters import Filter

_CORPORA = {"CLINC150": CLINC, "Banking77": BANKING}


def intent_trials(folder: Path, vectors: Vectors, texts: int = 30) -> dict[str, Trial]:
    """Close intents with a prompt each. Rows that stand alone, and sets of three by workers."""
    return {
        f"{name}, {'with' if workers else 'no'} workers": requests.trial(
            "close", texts, workers=workers, seed=workers
        )
        for name, file in _CORPORA.items()
        for requests in [Requests(folder / file, vectors)]
        for workers in (False, True)
    }


def intent_table(folder: Path, assessor: Assesses, texts: int = 30) -> Table:
    """The detector reads 180 times `texts`, the number for each intent."""
    table = Table(
        *("Trial", "Texts", "Right: left out", "Right: unsure", "Sets held", "Misfiled: caught"),
        title="Accepting by intent, with a tenth filed under the nearest other intent",
    )
    vectors = Vectors(Settings().models_folder)
    for name, trial in intent_trials(folder, vectors, texts).items():
        assessments = assess_entries(trial.entries, assessor.assess)
        judgement, records = decided_records(trial.entries, assessments, Filter(), vectors)
        right, misfiled = (_of(trial, records, truth) for truth in ("right", "misfiled"))
        shares = (
            [one["incorrect"] for one in right],
            [one["unsure"] for one in right],
            [decision != "pay" for decision in judgement.decisions()],
            [one["incorrect"] for one in misfiled],
        )
        table.add_row(name, f"{len(records):,}", *(f"{fmean(one):.1%}" for one in shares))
    return table


def _of(trial: Trial, records: Sequence[Record], truth: str) -> list[Record]:
    return [one for one, own in zip(records, trial.truths, strict=True) if own == truth]
