"""From a pair's measures to the chance that its meaning changed: a logistic regression."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from scipy.special import expit

SHIPPED = Path(__file__).with_name("head.json")


@dataclass(frozen=True, kw_only=True)
class Head:
    weights: dict[str, float]
    bias: float

    def chance(self, measures: Mapping[str, float]) -> float:
        odds = self.bias + sum(weight * measures[name] for name, weight in self.weights.items())
        return float(expit(odds))

    @cached_property
    def version(self) -> str:
        return f"ja-{hashlib.sha256(repr(self).encode()).hexdigest()[:9]}"

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Head":
        return cls(**json.loads(path.read_text(encoding="utf-8")))
