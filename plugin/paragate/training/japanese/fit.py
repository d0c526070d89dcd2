"""Refits the shipped head: python -m paragate.training.japanese.fit FOLDER."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click
import numpy as np
from rich.progress import track
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from paragate.checks.deep.reading import Pair
from paragate.checks.japanese.head import SHIPPED, Head
from paragate.checks.japanese.measures import Measures
from paragate.checks.japanese.reader import Reader
from paragate.settings import Settings
from paragate.training.japanese.examples import Example, balancing_weights, training_corpora

_MEASURES = (
    *("follows", "covers", "contradiction", "distance"),
    *("furthest_word", "replaced_word", "swapped_number"),
)
_PAIRS_A_STEP = 100
_WEIGHT_OF_A_CORPUS = 600  # pairs


def fit_head(corpora: Sequence[Sequence[Example]], measured: Mapping[Pair, Measures]) -> Head:
    examples = [one for corpus in corpora for one in corpus]
    balanced = (np.array(balancing_weights(corpus)) for corpus in corpora)
    weights = np.concatenate([_WEIGHT_OF_A_CORPUS * each / each.sum() for each in balanced])
    values = np.array([[measured[one.pair][name] for name in _MEASURES] for one in examples])
    scaler = StandardScaler().fit(values)
    regression = LogisticRegression(C=0.1)
    truths = [one.incorrect for one in examples]
    regression.fit(scaler.transform(values), truths, sample_weight=weights)
    slopes = regression.coef_[0] / scaler.scale_
    return Head(
        weights=dict(zip(_MEASURES, slopes.round(4).tolist(), strict=True)),
        bias=round(float(regression.intercept_[0] - slopes @ scaler.mean_), 4),
    )


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=SHIPPED)
@click.option("--seed", default=0, show_default=True)
def fit(folder: Path, output: Path, seed: int) -> None:
    """Fit the Japanese head on JSTS, ParaBank and STS-B, which FOLDER holds."""
    corpora = training_corpora(folder, seed)
    examples = [one for corpus in corpora for one in corpus]
    reader = Reader(Settings().models_folder)
    measured: dict[Pair, Measures] = {}
    for start in track(range(0, len(examples), _PAIRS_A_STEP), "Reading"):
        measured |= reader.read([one.pair for one in examples[start : start + _PAIRS_A_STEP]])
    fit_head(corpora, measured).save(output)
    click.echo(f"Wrote {output}, from {len(examples):,} pairs.")


if __name__ == "__main__":
    fit()
