"""Runs the pretrained encoders."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from paragate.checks.deep.embedding import Embedder
from paragate.checks.deep.entailment import EntailmentReader
from paragate.checks.deep.reading import Pair, Reading


class Reader:
    def __init__(self, models_folder: Path | None = None) -> None:
        self._entailment = EntailmentReader(models_folder)
        self._embedder = Embedder(models_folder)

    def read(self, pairs: Sequence[Pair]) -> dict[Pair, Reading]:
        distinct = list(dict.fromkeys(pairs))
        embedded = self._embedder.embed({text for pair in distinct for text in pair})
        readings = {}
        for pair, states in zip(distinct, self._entailment.read(distinct), strict=True):
            prompt, text = embedded[pair[0]], embedded[pair[1]]
            cosines = prompt.words @ text.words.T
            readings[pair] = Reading(
                states=states.pooled,
                entailment=states.log_chances,
                word_states=states.words,
                embedding=text.sentence,
                similarity=np.asarray(prompt.sentence @ text.sentence),
                kept=cosines.max(axis=1, initial=0),
                grounded=cosines.max(axis=0, initial=0),
            )
        return readings
