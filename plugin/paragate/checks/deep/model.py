"""All that is trained, and the file that holds it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from paragate.checks.deep.heads import Head
from paragate.checks.deep.observing import Columns
from paragate.checks.deep.probes import Probes
from paragate.checks.results import SCORES

SHIPPED = Path(__file__).with_name("model.npz")


@dataclass(frozen=True, kw_only=True)
class Panel:
    """A head for each of SCORES, and the score from which each is said."""

    heads: dict[str, Head]
    thresholds: np.ndarray

    def scores(self, columns: Columns) -> np.ndarray:
        return combine({name: head.chances(columns) for name, head in self.heads.items()})


def combine(chances: Mapping[str, np.ndarray]) -> np.ndarray:
    """From the heads' outputs, a row of SCORES for each text."""
    # A semantic error is an honest one, so its head is asked only for the honest case.
    scores = {**chances, "semantic": chances["semantic"] * (1 - chances["cheating"])}
    # A cheater can write a correct paraphrase by chance; every other label rules that out.
    scores["incorrect"] = np.max([scores[name] for name in SCORES if name != "cheating"], axis=0)
    return np.column_stack([scores[name] for name in SCORES])


@dataclass(frozen=True, kw_only=True)
class Model:
    probes: Probes
    alone: Panel  # for a text with no siblings, history or peers
    in_company: Panel
    cheated_set: Head
    cheating_by_intent: Head

    @cached_property
    def version(self) -> str:
        digest = hashlib.sha256()
        for array in self._arrays().values():
            digest.update(array.tobytes())
        return digest.hexdigest()[:12]

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = self._arrays()
        with path.open("wb") as file:
            np.savez_compressed(file, **arrays)

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Model":
        with np.load(path) as file:

            def parts(kind: type, prefix: str) -> dict[str, np.ndarray]:
                return {field.name: file[f"{prefix}.{field.name}"] for field in fields(kind)}

            def panel(name: str) -> Panel:
                heads = {score: Head(**parts(Head, f"{name}.{score}")) for score in SCORES}
                return Panel(heads=heads, thresholds=file[f"{name}.thresholds"])

            return cls(
                probes=Probes(**parts(Probes, "probes")),
                alone=panel("alone"),
                in_company=panel("in_company"),
                cheated_set=Head(**parts(Head, "cheated_set")),
                cheating_by_intent=Head(**parts(Head, "cheating_by_intent")),
            )

    def _arrays(self) -> dict[str, np.ndarray]:
        parts: dict[str, Probes | Head] = {
            "probes": self.probes,
            "cheated_set": self.cheated_set,
            "cheating_by_intent": self.cheating_by_intent,
        }
        arrays = {}
        for name, panel in (("alone", self.alone), ("in_company", self.in_company)):
            arrays[f"{name}.thresholds"] = panel.thresholds
            parts |= {f"{name}.{score}": panel.heads[score] for score in SCORES}
        for prefix, part in parts.items():
            arrays |= {f"{prefix}.{one.name}": getattr(part, one.name) for one in fields(part)}
        return arrays
