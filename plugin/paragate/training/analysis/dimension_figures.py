"""The shipped dimensions against people's ratings, and under changes whose effect is known."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Literal

from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from paragate.checks.ratings import MIDDLE
from paragate.corpus.analysis.dimensions import on_scale, shares_of
from paragate.corpus.analysis.heads import Heads
from paragate.training.analysis import samples
from paragate.training.analysis.figures import Row
from paragate.training.analysis.fit import ReadAll
from paragate.training.analysis.perturbations import mistyped, negated, roles_swapped
from paragate.training.analysis.samples import Rated

STAND_IN_HEADINGS = ("Data", "Dimension", "Pairs", "Measure", "Paragate", "Cosine")
ROBUSTNESS_HEADINGS = ("Change", "Pairs", "Similarity", "Yes", "Entailment", "Yes", "Cosine")
_CHANGED_PAIRS = 60

Split = Literal["dev", "test"]


@dataclass(frozen=True, kw_only=True)
class Bench:
    folder: Path
    read: ReadAll
    heads: Heads
    split: Split = "test"

    def stand_ins(self) -> Iterator[Row]:
        folder, split = self.folder, self.split
        yield self._row("STS-B", "semantic_similarity", samples.stsb(folder, split))
        yield self._row("SICK", "entailment", samples.sick(folder, split))
        yield self._row("PAWS", "semantic_similarity", samples.paws(folder, split))
        meaning = samples.parabank(folder, split, "meaning")
        yield self._row("ParaBank meaning", "semantic_similarity", meaning)
        grammar = samples.parabank(folder, split, "grammar")
        yield self._row("ParaBank grammar", "writing_quality", grammar)
        yield self._row("CoLA", "writing_quality", samples.cola(folder, split))
        yield self._row("ParaQuality", "paraphrase_quality", samples.paraquality(folder, split))

    def robustness(self) -> Iterator[Row]:
        """The text of each close STS-B pair is changed in one way."""
        rated = samples.stsb(self.folder, self.split)
        alike = [one for one in rated if one.value >= 0.88 and len(one.text.split()) <= 16]
        others = [one.text for one in rated if one.value <= 0.2]
        changes: dict[str, Callable[[str, Random], str | None]] = {
            "none": lambda text, _: text,
            "a typo": mistyped,
            "a frozen opening": lambda text, _: f"This sentence says that {text}",
            "negated": negated,
            "roles swapped": roles_swapped,
            "replaced by three unrelated sentences": lambda _, r: " ".join(r.sample(others, 3)),
        }
        for name, change in changes.items():
            random = Random(0)
            changed = ((one.source, text) for one in alike if (text := change(one.text, random)))
            pairs = list(islice(changed, _CHANGED_PAIRS))
            row: list[str | float] = [name, len(pairs)]
            rated_pairs, cosines = self._rate(name, pairs)
            for dimension in ("semantic_similarity", "entailment"):
                ratings = [one[dimension] for one in rated_pairs]
                row += [fmean(ratings), fmean(rating >= MIDDLE for rating in ratings)]
            yield [*row, fmean(cosines)]

    def _row(self, name: str, dimension: str, rated: Sequence[Rated]) -> Row:
        rated_pairs, cosines = self._rate(name, [one.pair for one in rated])
        ratings, truths = [one[dimension] for one in rated_pairs], [one.value for one in rated]
        is_binary = len(set(truths)) == 2

        def figure(values: Sequence[float]) -> float:
            return float(
                roc_auc_score(truths, values) if is_binary else spearmanr(truths, values)[0]
            )

        has_source = any(one.source != one.text for one in rated)
        measure = "AUC" if is_binary else "Spearman"
        cosine = figure(cosines) if has_source else None
        return name, dimension, len(rated), measure, figure(ratings), cosine

    def _rate(
        self, name: str, pairs: Sequence[tuple[str, str]]
    ) -> tuple[list[dict[str, float]], list[float]]:
        read = self.read(name, pairs)
        scaled = (on_scale(shares_of(pair, self.heads)) for pair in read)
        rated = [{name: value for name, value in one.items() if value} for one in scaled]
        return rated, [pair.typed_cosine for pair in read]
