"""Fits the analysis heads. They learn from no test split, and from no non-commercial data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

from paragate.checks.ratings import TASK_TYPES
from paragate.corpus.analysis.heads import Heads, Regression
from paragate.corpus.analysis.pairs import ReadPair
from paragate.corpus.analysis.task_type import TaskClassifier, task_inputs
from paragate.training.analysis import lessons, samples
from paragate.training.analysis.samples import Rated

# Takes a name for the progress bar, and the pairs.
ReadAll = Callable[[str, Sequence[tuple[str, str]]], list[ReadPair]]

# Inputs are standardised and then stretched: the longer, the less their weights are held back.
_MEASURE_STRETCH = 17.0
_RATING_PENALTY = 20_000.0
_GRAMMAR_PENALTY = 4_000.0
_MARKED_STRETCH = 10.0
_TERM_STRETCH = 20.0
# So stiff that no one data set's habits are learnt: looser fits do worse on unseen ones.
_TASK_FLEXIBILITY = 0.0005

MADE = "made_entailments"


@dataclass(frozen=True, kw_only=True)
class TaskExample:
    task: str
    pair: ReadPair
    measures: dict[str, float]
    terms: list[str]


def fit_heads(folder: Path, read: ReadAll, seed: int) -> Heads:
    def fitted(name: str, lesson: list[Rated], *, of_form: bool = False) -> Regression:
        pairs = read(name, [one.pair for one in lesson])
        return fit_regression(pairs, lesson, of_form=of_form)

    tasks = task_lessons(folder, read, seed, leave_out=samples.MEASURE_ONLY)
    return Heads(
        similarity=fitted("Similarity", lessons.similarity_lesson(folder)),
        reversal=fitted("Reversal", lessons.reversal_lesson(folder, seed)),
        grammar=fitted("Grammar", lessons.grammar_lesson(folder, seed), of_form=True),
        faithfulness=fitted("Faithfulness", lessons.faithfulness_lesson(folder, seed)),
        task=fit_task_classifier([one for examples in tasks.values() for one in examples]),
    )


def fit_regression(
    pairs: Sequence[ReadPair], lesson: Sequence[Rated], *, of_form: bool
) -> Regression:
    names = [] if of_form else list(pairs[0].measures)
    inputs = np.hstack(
        [
            _columns([pair.measures for pair in pairs], names),
            np.array([pair.form_states if of_form else pair.states for pair in pairs]),
        ],
        dtype=np.float32,
    )
    mean, scale = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
    scale[: len(names)] /= _MEASURE_STRETCH
    ridge = Ridge(_GRAMMAR_PENALTY if of_form else _RATING_PENALTY, solver="cholesky")
    ridge.fit(
        (inputs - mean) / scale, [one.value for one in lesson], [one.weight for one in lesson]
    )
    weights = ridge.coef_ / scale
    return Regression(
        names=np.array(names, str), weights=weights, bias=ridge.intercept_ - weights @ mean
    )


def task_lessons(
    folder: Path, read: ReadAll, seed: int, leave_out: str = ""
) -> dict[str, list[TaskExample]]:
    """By data set."""
    close = read("Close pairs", lessons.short_close_pairs(folder))
    found = [pair for pair in close if pair.measures["odds.forward_for"] > 0]
    made = _examples("entailment", read(MADE, lessons.made_entailments(folder, seed)) + found)
    names = (name for name in samples.TASK_SETS if name != leave_out)
    return {name: task_examples(folder, name, "train", read) for name in names} | {MADE: made}


def task_examples(
    folder: Path, name: str, split: samples.Split, read: ReadAll
) -> list[TaskExample]:
    return _examples(samples.TASK_SETS[name], read(name, samples.task_pairs(folder, name, split)))


def fit_task_classifier(examples: Sequence[TaskExample]) -> TaskClassifier:
    names = list(examples[0].measures)
    measures = _columns([one.measures for one in examples], names)
    scaler = StandardScaler().fit(measures)
    scale = scaler.scale_ / [_MARKED_STRETCH if "marked" in name else 1 for name in names]
    vectorizer = TfidfVectorizer(analyzer=list, min_df=2)
    terms = vectorizer.fit_transform([one.terms for one in examples])
    regression = LogisticRegression(C=_TASK_FLEXIBILITY, class_weight="balanced", max_iter=500)
    regression.fit(
        hstack([csr_array((measures - scaler.mean_) / scale), _TERM_STRETCH * terms], "csr"),
        [TASK_TYPES.index(one.task) for one in examples],
    )
    weights, term_weights = np.split(regression.coef_.T, [len(names)])
    weights = weights / scale[:, None]
    return TaskClassifier(
        names=np.array(names),
        weights=weights,
        terms=vectorizer.get_feature_names_out().astype(str),
        rarities=vectorizer.idf_.astype(np.float32),
        term_weights=(_TERM_STRETCH * term_weights).astype(np.float32),
        bias=regression.intercept_ - scaler.mean_ @ weights,
    )


def _examples(task: str, pairs: Sequence[ReadPair]) -> list[TaskExample]:
    return [
        TaskExample(task=task, pair=pair, measures=measures, terms=terms)
        for pair in pairs
        for measures, terms in [task_inputs(pair)]
    ]


def _columns(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> np.ndarray:
    return np.array([[row[name] for name in names] for row in rows])
