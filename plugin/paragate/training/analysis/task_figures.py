"""Task types: on the usual split, and on data sets that the classifier never saw."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from sklearn.metrics import f1_score

from paragate.checks.ratings import TASK_TYPES
from paragate.corpus.analysis.task_type import TaskClassifier
from paragate.training.analysis.figures import Row
from paragate.training.analysis.fit import (
    MADE,
    ReadAll,
    TaskExample,
    fit_task_classifier,
    task_examples,
    task_lessons,
)
from paragate.training.analysis.samples import MEASURE_ONLY, TASK_SETS, Split
from paragate.training.analysis.task_baseline import baseline_features, baseline_predictions

SPLIT_HEADINGS = ("Classifier", "Macro F1", *TASK_TYPES)
HELD_OUT_HEADINGS = ("Held out", "Pairs", "Paragate", "Baseline")


class TaskBench:
    def __init__(self, folder: Path, read: ReadAll, split: Split = "test") -> None:
        self._train = task_lessons(folder, read, seed=0)
        self._test = {name: task_examples(folder, name, split, read) for name in TASK_SETS}
        self._features = {
            id(one): baseline_features(one.pair)
            for examples in (*self._train.values(), *self._test.values())
            for one in examples
        }

    def on_split(self, shipped: TaskClassifier) -> Iterator[Row]:
        test = [one for examples in self._test.values() for one in examples]
        with_all = fit_task_classifier(self._lessons())
        predictions = {
            "Paragate, fitted on all nine": _classified(with_all, test),
            "Baseline, fitted on all nine": self._baseline(self._lessons(MADE), test),
            "Paragate as shipped, without SICK": _classified(shipped, test),
            "Baseline, without SICK": self._baseline(self._lessons(MADE, MEASURE_ONLY), test),
        }
        for name, predicted in predictions.items():
            truths = [one.task for one in test]
            scores = f1_score(truths, predicted, labels=TASK_TYPES, average=None).tolist()
            yield name, fmean(scores), *scores

    def held_out(self) -> Iterator[Row]:
        """The shipped recipe without each data set. A task's only data set cannot be held out."""
        rows = []
        for name, task in TASK_SETS.items():
            if list(TASK_SETS.values()).count(task) == 1:
                continue
            # SICK is left out as in the shipped model, except where it must stand in for MED.
            without = [name] if task == TASK_SETS[MEASURE_ONLY] else [name, MEASURE_ONLY]
            test = self._test[name]
            ours = _classified(fit_task_classifier(self._lessons(*without)), test)
            theirs = self._baseline(self._lessons(MADE, *without), test)
            rows.append((ours.count(task) / len(test), theirs.count(task) / len(test)))
            yield name, len(test), *rows[-1]
        yield "mean", None, *map(fmean, zip(*rows, strict=True))

    def _lessons(self, *without: str) -> list[TaskExample]:
        return [one for name, its in self._train.items() if name not in without for one in its]

    def _baseline(self, train: Sequence[TaskExample], test: Sequence[TaskExample]) -> list[str]:
        return baseline_predictions(
            [self._features[id(one)] for one in train],
            [one.task for one in train],
            [self._features[id(one)] for one in test],
        )


def _classified(classifier: TaskClassifier, examples: Sequence[TaskExample]) -> list[str]:
    return [classifier.classify(one.measures, one.terms) for one in examples]
