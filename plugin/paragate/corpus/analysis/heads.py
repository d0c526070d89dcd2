"""All that the analysis has learnt, as plain arrays, and the file that holds it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from paragate.corpus.analysis.pairs import ENCODERS
from paragate.corpus.analysis.task_type import TaskClassifier
from paragate.errors import UnavailableError

SHIPPED = Path(__file__).with_name("heads.npz")


@dataclass(frozen=True, kw_only=True)
class Regression:
    """Linear in the named measures and then in the encoder's states."""

    names: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    @cached_property
    def _parts(self) -> list[np.ndarray]:
        return np.split(self.weights.astype(np.float64), [len(self.names)])

    def value(self, measures: Mapping[str, float], states: np.ndarray) -> float:
        of_measures, of_states = self._parts
        named = [measures[name] for name in self.names.tolist()]
        return float(of_measures @ named + of_states @ states) + float(self.bias)


@dataclass(frozen=True, kw_only=True)
class Heads:
    similarity: Regression
    reversal: Regression
    grammar: Regression
    faithfulness: Regression
    task: TaskClassifier

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {
            f"{name}.{part.name}": getattr(head, part.name)
            for name, head in vars(self).items()
            for part in fields(head)
        }
        with path.open("wb") as file:
            np.savez_compressed(file, encoders=np.array(ENCODERS), **arrays)

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Heads":
        with np.load(path) as file:
            if file["encoders"] != ENCODERS:
                raise UnavailableError(
                    f"{path} was fitted on other encoders. See docs/analysis.md to fit it again."
                )

            def parts(kind: type, name: str) -> dict[str, np.ndarray]:
                return {part.name: file[f"{name}.{part.name}"] for part in fields(kind)}

            return cls(
                similarity=Regression(**parts(Regression, "similarity")),
                reversal=Regression(**parts(Regression, "reversal")),
                grammar=Regression(**parts(Regression, "grammar")),
                faithfulness=Regression(**parts(Regression, "faithfulness")),
                task=TaskClassifier(**parts(TaskClassifier, "task")),
            )


@cache
def shipped_heads() -> Heads:
    return Heads.load()
