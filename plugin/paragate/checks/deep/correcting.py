"""Folds a correction into a model's heads."""

from dataclasses import replace

import numpy as np

from paragate.checks.correction import Correction
from paragate.checks.deep.heads import VALUE, Head
from paragate.checks.deep.model import Model, Panel


def corrected(model: Model, correction: Correction) -> Model:
    """The set's chance of being cheated stays as it is: pay rests on its calibration."""

    def panel(old: Panel) -> Panel:
        heads = {name: _head(head, correction, name) for name, head in old.heads.items()}
        return replace(old, heads=heads)

    return replace(model, alone=panel(model.alone), in_company=panel(model.in_company))


def _head(old: Head, correction: Correction, name: str) -> Head:
    slope, nodes = correction.slopes[name], old.nodes.copy()
    nodes[:, VALUE] *= slope
    # The trees know columns by their place, so the new ones go last, even where one repeats.
    return replace(
        old,
        names=np.append(old.names, correction.columns),
        weights=np.append(slope * old.weights, correction.weights[name]),
        bias=slope * old.bias + correction.biases[name],
        nodes=nodes,
    )
