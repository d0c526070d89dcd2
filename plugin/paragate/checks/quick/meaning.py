"""How near a draft's meaning is to the prompt's, by an int8 sentence encoder on one thread."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import sqrt
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from paragate.checks.model_files import model_path
from paragate.checks.quick.lexicon import Lexicon
from paragate.checks.quick.wording import Wording
from paragate.checks.results import Severity

MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_TOKENS = 64
_CHARACTERS = 400

# Cosines. About 1 in 40 valid pairs of Overnight, ParaBank and Falcon lies below the first.
_DRIFTED = 0.4
_UNSURE_MARGIN = 0.05
# Every draft must keep the slots, and they lift the cosine of any two sentences. This much is
# taken back: with slots added, under 1 in 100 valid pairs of Overnight and Falcon is then warned.
_SLOT_LIFT = 0.4
# A draft with this much of the prompt's other words is not encoded: on those corpora and
# CLINC150, about 1 in 50 of the pairs that the encoder finds drifted share as much.
_SHARED_ENOUGH = 0.3


class Encoder:
    def __init__(self, models_folder: Path | None) -> None:
        folder = model_path(MODEL, models_folder, MODEL_FILES)
        weights, vocabulary = (str(folder / file) for file in MODEL_FILES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(vocabulary)
        self._tokenizer.no_padding()  # the file pads to 128 tokens, ten times the work
        self._tokenizer.enable_truncation(_TOKENS)
        self._ones = np.ones((1, _TOKENS), np.int64)
        self._zeros = np.zeros((1, _TOKENS), np.int64)

    def encode(self, folded: Sequence[str]) -> np.ndarray:
        """A unit vector. Punctuation is left out: it costs tokens and does not show drift."""
        ids = self._tokenizer.encode(" ".join(folded[:_TOKENS])[:_CHARACTERS]).ids
        inputs = {
            "input_ids": np.array([ids], np.int64),
            "attention_mask": self._ones[:, : len(ids)],
            "token_type_ids": self._zeros[:, : len(ids)],
        }
        total: np.ndarray = self._session.run(None, inputs)[0][0].sum(axis=0)
        total /= np.sqrt(total @ total)
        return total


class Meaning:
    """What one prompt means, for drafts to be measured against."""

    def __init__(self, wording: Wording, lexicon: Lexicon, encoder: Encoder) -> None:
        self._lexicon = lexicon
        self._encoder = encoder
        self._words = wording.words
        self._slot_words = wording.slot_words.intersection(wording.words)
        self._other_words = frozenset(wording.words) - self._slot_words
        self._other_weight = self._weight(self._other_words)
        self._whole_weight = self._weight(set(wording.words))

    def drift(self, folded: Sequence[str]) -> Severity | None:
        distinct = set(folded)
        others = self._weight(distinct - self._slot_words)
        shared = self._weight(distinct & self._other_words)
        if shared >= _SHARED_ENOUGH * sqrt(others * self._other_weight) > 0:
            return None
        slots = self._weight(distinct & self._slot_words)
        lift = slots and _SLOT_LIFT * slots / sqrt((others + slots) * self._whole_weight)
        nearness = float(self._encoder.encode(folded) @ self._vector) - lift
        if nearness < _DRIFTED:
            return "warn"
        return "info" if nearness < _DRIFTED + _UNSURE_MARGIN else None

    @cached_property
    def _vector(self) -> np.ndarray:
        return self._encoder.encode(self._words)

    def _weight(self, distinct: Iterable[str]) -> float:
        """The squared length of a bag of words in which rarer words weigh more."""
        return sum(min(7.5 - self._lexicon.zipf(word), 4) ** 2 for word in distinct)
