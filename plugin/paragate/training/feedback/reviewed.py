"""Reviewed paraphrases as arrays, beside what the shipped model makes of each."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from fnmatch import fnmatchcase

import numpy as np

from paragate.checks.deep.chances import has_company
from paragate.checks.deep.model import Model
from paragate.checks.deep.rules import least_scores
from paragate.checks.deep.table import Table
from paragate.checks.results import SCORES
from paragate.training.lessons import FROM_CONTEXT

FOLDS = 5


@dataclass(frozen=True, kw_only=True)
class Reviewed:
    """Each array has a row for each paraphrase."""

    names: list[str]
    values: np.ndarray  # a column for each of `names`
    prompts: np.ndarray
    suspect: np.ndarray  # its set was held, or looked cheated
    # A column for each of SCORES.
    odds: np.ndarray
    thresholds: np.ndarray
    floors: np.ndarray  # what the rules say, whatever the heads do
    truths: np.ndarray

    @classmethod
    def of(
        cls,
        model: Model,
        table: Table,
        labels: Sequence[Mapping[int, frozenset[str]]],
        suspect: Sequence[bool],
    ) -> "Reviewed":
        """For each of the table's sets: the scores that are true of its texts, by their place."""
        columns, company = table.columns, has_company(table.columns)[:, None]
        # A reviewer judges the text, so the correction does not look at who else wrote what.
        names = [n for n in columns if not any(fnmatchcase(n, one) for one in FROM_CONTEXT)]
        alone, in_company = (
            np.column_stack([panel.heads[name].log_odds(columns) for name in SCORES])
            for panel in (model.alone, model.in_company)
        )
        texts = [
            (number, one, place)
            for number, one in enumerate(table.observed.sets)
            for place in one.rows
        ]
        read = table.observed.texts
        return cls(
            names=names,
            values=np.column_stack([columns[name] for name in names]),
            prompts=np.array([one.written.prompt.text for _, one, _ in texts], dtype=object),
            suspect=np.array([suspect[number] for number, _, _ in texts]),
            odds=np.where(company, in_company, alone),
            thresholds=np.where(company, model.in_company.thresholds, model.alone.thresholds),
            floors=np.array([least_scores(one, at, read[one.rows[at]]) for _, one, at in texts]),
            truths=np.array(
                [[name in labels[n].get(place, ()) for name in SCORES] for n, _, place in texts]
            ),
        ).only(np.array([place in labels[number] for number, _, place in texts]))

    @classmethod
    def joined(cls, parts: Sequence["Reviewed"]) -> "Reviewed":
        arrays = {name: np.concatenate([getattr(one, name) for one in parts]) for name in _ARRAYS}
        return cls(names=parts[0].names, **arrays)

    def only(self, rows: np.ndarray) -> "Reviewed":
        return replace(self, **{name: getattr(self, name)[rows] for name in _ARRAYS})

    @property
    def folds(self) -> np.ndarray:
        """A prompt keeps its fold for ever, so an older version can be tested on it fairly."""
        digests = (hashlib.sha256(prompt.encode()).digest() for prompt in self.prompts)
        return np.array([int.from_bytes(digest[:4]) % FOLDS for digest in digests])

    def weights(self, suspect_share: float) -> np.ndarray:
        """Reviewers see mostly holds. Weighted so, the sample stands for all the work."""
        wanted = np.where(self.suspect, suspect_share, 1 - suspect_share)
        weights: np.ndarray = wanted / np.where(
            self.suspect, self.suspect.sum(), (~self.suspect).sum()
        )
        weights /= weights.mean()
        return weights


_ARRAYS = [field.name for field in fields(Reviewed) if field.name != "names"]
