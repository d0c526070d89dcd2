"""Cross-validation: each crowd set is assessed by a model that was fitted without its fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from paragate.checks.context import Context
from paragate.checks.deep.advice import hints_for
from paragate.checks.deep.observing import Numbered, observe
from paragate.checks.deep.scoring import assessments
from paragate.checks.deep.table import Table, tabulate
from paragate.checks.results import Hint, SetAssessment, TextAssessment
from paragate.training.examples import Dataset
from paragate.training.fitting import Fitted, fit
from paragate_workers.work import WrittenSet

FOLDS = 10
ABLATIONS = ("No history", "No peers", "No siblings", "Bare pairs")


@dataclass(frozen=True, kw_only=True)
class Prediction:
    assessment: SetAssessment
    ablated: dict[str, tuple[TextAssessment, ...]]  # for each of ABLATIONS
    deep_hints: list[list[Hint]]


def folds_by(keys: Sequence[str | None]) -> list[int]:
    """A key's fold is its place among the sorted keys, modulo ten."""
    places = {key: place for place, key in enumerate(sorted(set(keys), key=str))}
    return [places[key] % FOLDS for key in keys]


def cross_validate(
    data: Dataset, folds: Sequence[int], seed: int, on_fold: Callable[[], None] = lambda: None
) -> list[Prediction]:
    """`folds` covers the crowd's sets, which come first. Outside sets are always trained on."""
    predictions: dict[int, Prediction] = {}
    for fold in sorted(set(folds)):
        predictions |= predict_fold(data, folds, fold, seed)
        on_fold()
    return [predictions[index] for index in range(len(folds))]


def predict_fold(
    data: Dataset, folds: Sequence[int], fold: int, seed: int
) -> dict[int, Prediction]:
    tested = {index for index, own in enumerate(folds) if own == fold}
    known = data.by_row([index not in tested for index in range(len(data.examples))])
    return predict(data, fit(data, known, seed), sorted(tested))


def predict(data: Dataset, fitted: Fitted, tested: Sequence[int]) -> dict[int, Prediction]:
    model = fitted.model

    def table(sets: Sequence[WrittenSet], contexts: Sequence[Context[Numbered]]) -> Table:
        observed = observe(sets, contexts, data.readings)
        return tabulate(observed, model.probes.apply(observed), fitted.summaries)

    sets = [data.observed.sets[index].written for index in tested]
    contexts = [data.observed.sets[index].context for index in tested]
    singles = [replace(one, texts=(text,)) for one in sets for text in one.texts]
    repeated = [context for one, context in zip(sets, contexts, strict=True) for _ in one.texts]
    bare = table(singles, [Context()] * len(singles))
    reduced = (
        table(sets, [replace(context, history=()) for context in contexts]),
        table(sets, [replace(context, peers=()) for context in contexts]),
        table(singles, repeated),
        bare,
    )
    ablated = {
        name: (text for result in assessments(model, one) for text in result.texts)
        for name, one in zip(ABLATIONS, reduced, strict=True)
    }
    hints = iter(hints_for(model, bare))
    return {
        index: Prediction(
            assessment=result,
            ablated={name: tuple(next(ablated[name]) for _ in result.texts) for name in ablated},
            deep_hints=[next(hints) for _ in result.texts],
        )
        for index, result in zip(tested, assessments(model, table(sets, contexts)), strict=True)
    }
