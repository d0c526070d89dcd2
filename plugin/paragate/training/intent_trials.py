"""Made-up projects from corpora of requests by intent, with some texts filed wrongly."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

import numpy as np

from paragate.checks.intents.vectors import Vectors, unit, unpack
from paragate.corpus.entries import Entry
from paragate.training.outside.tables import read_rows
from paragate_workers.work import Prompt, WrittenSet

BANKING = "utterances/banking77.tsv"

# Close intents come in groups of five neighbours. Broad ones each join two of the corpus's.
Mix = Literal["random", "close", "broad"]
Truth = Literal["right", "misfiled", "stray"]

_INTENTS = 45
_MISFILED = 0.1
_TEXTS_A_SET, _SETS_A_WORKER = 3, 5
_OUT_OF_SCOPE = "oos"
_TEXTS_FOR_A_MEAN = 40


@dataclass(frozen=True, kw_only=True)
class Trial:
    entries: list[Entry]
    truths: list[Truth]  # one for each text, in the entries' order


class Requests:
    def __init__(self, path: Path, vectors: Vectors) -> None:
        self._texts: dict[str, list[str]] = defaultdict(list)
        for row in read_rows(path, "text", "intent"):
            self._texts[row["intent"]].append(row["text"].strip())
        self._strays = self._texts.pop(_OUT_OF_SCOPE, [])
        self._means = {
            name: unit(unpack(map(vectors.of, texts[:_TEXTS_FOR_A_MEAN])).sum(axis=0))
            for name, texts in self._texts.items()
        }

    def trial(
        self,
        mix: Mix,
        texts: int,
        *,
        prompts: int = 1,
        workers: bool = False,
        strays: float = 0,
        seed: int = 0,
    ) -> Trial:
        """So many texts and prompts for each intent. A misfiled text goes to the nearest other."""
        random, asked = Random(seed), {}
        filed: dict[str, list[tuple[str, Truth]]] = defaultdict(list)
        groups = self._groups(mix, random)
        means = {
            name: unit(np.sum([self._means[one] for one in groups[name]], 0)) for name in groups
        }
        for name, parts in groups.items():
            pool = [text for part in parts for text in self._texts[part]]
            random.shuffle(pool)
            asked[name] = [Prompt(text=one, intent=name, accept="intent") for one in pool[:prompts]]
            neighbour = _by_nearness(name, means)[1]
            for text in pool[prompts:][:texts]:
                draw = random.random()
                if draw < _MISFILED:
                    filed[neighbour].append((text, "misfiled"))
                elif draw < _MISFILED + strays:
                    filed[name].append((random.choice(self._strays), "stray"))
                else:
                    filed[name].append((text, "right"))
        size, sets = _TEXTS_A_SET if workers else 1, []
        for name, own in filed.items():
            random.shuffle(own)
            for start in range(0, len(own), size):
                sets.append((random.choice(asked[name]), own[start : start + size]))
        random.shuffle(sets)
        return _trial(sets, workers=workers)

    def _groups(self, mix: Mix, random: Random) -> dict[str, list[str]]:
        """The trial's intents, each with the corpus's that it is made of."""
        near, joined = {"random": (1, 1), "close": (5, 1), "broad": (3, 2)}[mix]
        left, groups = dict(self._means), dict[str, list[str]]()
        while len(groups) < _INTENTS:
            taken = _by_nearness(random.choice(list(left)), left)[: near * joined]
            groups |= {taken[first]: taken[first::near] for first in range(near)}
            left = {name: mean for name, mean in left.items() if name not in taken}
        return groups


def _by_nearness(name: str, means: Mapping[str, np.ndarray]) -> list[str]:
    return sorted(means, key=lambda other: -means[name] @ means[other])


def _trial(sets: Sequence[tuple[Prompt, list[tuple[str, Truth]]]], *, workers: bool) -> Trial:
    entries, truths = [], list[Truth]()
    for number, (prompt, own) in enumerate(sets):
        worker = f"w{number // _SETS_A_WORKER}" if workers else None
        written = WrittenSet(prompt=prompt, texts=tuple(text for text, _ in own), worker=worker)
        places = tuple(range(len(truths), len(truths) + len(own)))
        entries.append(Entry(written=written, places=places))
        truths += [truth for _, truth in own]
    return Trial(entries=entries, truths=truths)
