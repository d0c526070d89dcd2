"""The whole evaluation of a labelled corpus: folds, baselines, hints and the gate."""

from dataclasses import dataclass

import numpy as np
from rich.progress import Progress
from rich.table import Table

from paragate.checks.quick.hints import QuickHints
from paragate.corpus.entries import time_order
from paragate.corpus.paraquality import LabelledCorpus
from paragate.corpus.records import Record, result_records
from paragate.training import accuracy_tables
from paragate.training.baselines import baselines
from paragate.training.examples import Dataset
from paragate.training.folds import Prediction, cross_validate, folds_by
from paragate.training.gate import evaluate_gate
from paragate.training.gate_tables import gate_tables
from paragate.training.hint_rates import hint_rates
from paragate_workers.filters import Filter


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    records: list[Record]
    tables: list[Table]


def evaluate_corpus(
    corpus: LabelledCorpus, data: Dataset, quick: QuickHints, seed: int, progress: Progress
) -> Evaluation:
    crowd = data.examples[: len(corpus.entries)]

    def run(title: str, folds: list[int]) -> list[Prediction]:
        task = progress.add_task(title, total=len(set(folds)))
        return cross_validate(data, folds, seed, lambda: progress.advance(task))

    prompt_folds = folds_by([example.written.prompt.text for example in crowd])
    worker_folds = folds_by([example.written.worker for example in crowd])
    by_prompt = run("Folds by prompt", prompt_folds)
    by_worker = run("Folds by worker", worker_folds) if len(set(worker_folds)) > 1 else []
    progress.add_task("Baselines, hints and the gate", total=None)
    file_order = np.argsort(time_order(corpus.entries))
    assessments = [by_prompt[index].assessment for index in file_order]
    gate = evaluate_gate(corpus, assessments, [prompt_folds[index] for index in file_order])
    return Evaluation(
        records=result_records(corpus.entries, assessments, gate.decisions, Filter(name="strict")),
        tables=[
            accuracy_tables.label_table(crowd, by_prompt),
            accuracy_tables.score_table(crowd, by_prompt),
            accuracy_tables.ablation_table(crowd, by_prompt, by_worker),
            accuracy_tables.baseline_table(baselines(data, prompt_folds, seed)),
            accuracy_tables.hint_table(hint_rates(crowd, by_prompt, quick)),
            *gate_tables(gate),
        ],
    )
