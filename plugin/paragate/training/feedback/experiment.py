"""What reviewing a share of a labelled corpus's sets would gain.

The prompts of the even folds are one project, and those of the odd folds another. A project's
base model has seen none of its labels. Each of its folds is then tested with what `train` learns
from the reviewed sets of its other folds.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from rich.table import Table

from paragate.checks.deep.scoring import assessments
from paragate.checks.deep.table import tabulate
from paragate.checks.results import SCORES
from paragate.errors import InvalidInputError
from paragate.training.examples import Dataset
from paragate.training.feedback.fit_correction import scores_with
from paragate.training.feedback.learning import Accuracy, learn
from paragate.training.feedback.reviewed import Reviewed
from paragate.training.fit_probes import fit_probes
from paragate.training.fitting import fit_heads
from paragate.training.folds import folds_by

SHARES = (0.05, 0.1, 0.2)
_SUSPECT_SHARE_OF_REVIEWS = 2 / 3
_FEW_PROMPTS = 4
_SHOWN = ("incorrect", "cheating", "semantic", "linguistic")


@dataclass(frozen=True, kw_only=True)
class Project:
    rows: Reviewed  # with every label, which only the tests may see in full
    sets: np.ndarray  # of each row
    folds: np.ndarray


@dataclass(frozen=True, kw_only=True)
class Outcome:
    share: float
    installed: float  # the share of trainings whose model was installed
    trials: list[Accuracy]


def situations(data: Dataset, seed: int) -> Iterator[tuple[str, list[Project]]]:
    familiar = list(projects_of(data, seed, few_prompts=False))
    yield "A familiar crowd", familiar
    yield "A little-known crowd", list(projects_of(data, seed, few_prompts=True))
    yield "Another standard: bad grammar is accepted", list(map(_lenient, familiar))


def projects_of(data: Dataset, seed: int, *, few_prompts: bool) -> Iterator[Project]:
    """The base learns from the other project's prompts: from all, or from only a few."""
    crowd = sum(example.from_crowd for example in data.examples)
    folds = folds_by([example.written.prompt.text for example in data.examples[:crowd]])
    fold_of = data.by_row(folds + [-1] * (len(data.examples) - crowd))
    for half in (0, 1):
        own = data.from_crowd & (fold_of % 2 == half)
        taught = np.unique(data.prompts[data.from_crowd & ~own])
        taught = taught[:: max(1, len(taught) // _FEW_PROMPTS)] if few_prompts else taught
        known = ~own & (~data.from_crowd | np.isin(data.prompts, taught))
        probes, probed = fit_probes(data, known, seed)
        model = fit_heads(data, known, seed, probes, probed).model
        table = tabulate(data.observed, probed, ())
        labels = [dict(enumerate(example.labels)) for example in data.examples]
        suspect = [result.cheating > 0.5 for result in assessments(model, table)]
        rows = Reviewed.of(model, table, labels, suspect)
        yield Project(rows=rows.only(own), sets=data.set_of[own], folds=fold_of[own])


def review_shares(projects: list[Project], trials: int, seed: int) -> list[Outcome]:
    everything = Reviewed.joined([project.rows for project in projects])
    evenly = np.ones(len(everything.prompts))
    before = Accuracy.of(scores_with(None, everything), everything, evenly)
    outcomes = [Outcome(share=0, installed=0, trials=[before])]
    random = np.random.default_rng(seed)
    for share in SHARES:
        accuracies, installed = [], []
        for _ in range(trials):
            tested = [trial(project, _reviewed(project, share, random)) for project in projects]
            scores = np.concatenate([scores for scores, _ in tested])
            accuracies.append(Accuracy.of(scores, everything, evenly))
            installed += [one for _, by_fold in tested for one in by_fold]
        outcomes.append(
            Outcome(share=share, installed=float(np.mean(installed)), trials=accuracies)
        )
    return outcomes


def outcome_table(title: str, outcomes: list[Outcome]) -> Table:
    columns = ("Sets reviewed", "Installed", "Log loss", *(f"F1 {name}" for name in _SHOWN))
    table = Table(*columns, title=title)
    for one in outcomes:
        figures = np.array([[a.log_loss, *(a.f1[name] for name in _SHOWN)] for a in one.trials])
        spreads = [f" ±{s:.3f}" if len(figures) > 1 else "" for s in figures.std(axis=0)]
        cells = [f"{m:.3f}{s}" for m, s in zip(figures.mean(axis=0), spreads, strict=True)]
        table.add_row(f"{one.share:.0%}", f"{one.installed:.0%}" if one.share else "", *cells)
    return table


def _lenient(project: Project) -> Project:
    truths = project.rows.truths.copy()
    incorrect, linguistic = SCORES.index("incorrect"), SCORES.index("linguistic")
    only_grammar = truths[:, linguistic] & ~np.delete(truths, [incorrect, linguistic], 1).any(1)
    truths[only_grammar, incorrect] = truths[:, linguistic] = False
    return replace(project, rows=replace(project.rows, truths=truths))


def _reviewed(project: Project, share: float, random: np.random.Generator) -> np.ndarray:
    """As the review queue draws them: mostly holds, and a random sample of the rest."""
    suspect = np.unique(project.sets[project.rows.suspect])
    others = np.unique(project.sets[~project.rows.suspect])
    wanted = round(share * (len(suspect) + len(others)))
    holds = random.permutation(suspect)[: round(wanted * _SUSPECT_SHARE_OF_REVIEWS)]
    return np.isin(project.sets, [*holds, *random.permutation(others)[: wanted - len(holds)]])


def trial(project: Project, reviewed: np.ndarray) -> tuple[np.ndarray, list[bool]]:
    scores, installed = scores_with(None, project.rows), []
    for fold in np.unique(project.folds):
        tested = project.folds == fold
        suspect_share = project.rows.suspect[~tested].mean()
        try:
            learnt = learn(project.rows.only(reviewed & ~tested), suspect_share, base="")
        except InvalidInputError:  # too few labels
            installed.append(False)
            continue
        installed.append(learnt.is_better)
        if learnt.is_better:
            scores[tested] = scores_with(learnt.correction, project.rows.only(tested))
    return scores, installed
