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
from paragate_workers.work import Accept

MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_TOKENS = 64
_CHARACTERS = 400

# Cosines below which a text is about something else. Bold paraphrases reach down to the first,
# and requests that share only their intent to the second.
_UNRELATED: dict[Accept, float] = {"meaning": 0.2, "intent": 0.08}
# The encoder knows few idioms, and "Start over" gives it nothing else to go by. So the bar falls
# for a prompt or a text that weighs less than this, which is about three words of content.
_TELLING_WEIGHT = 25.0
# Every draft must keep the slots, and they lift the cosine of any two sentences by about this.
_SLOT_LIFT = 0.4
# A draft with this much of the prompt's other words is on its subject, and is not encoded.
_SHARED_ENOUGH = 0.2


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

    def __init__(
        self, wording: Wording, accept: Accept, lexicon: Lexicon, encoder: Encoder
    ) -> None:
        self._unrelated = _UNRELATED[accept]
        self._lexicon = lexicon
        self._encoder = encoder
        self._words = wording.words
        self._slot_words = wording.slot_words.intersection(wording.words)
        self._other_words = frozenset(wording.words) - self._slot_words
        self._other_weight = self._weight(self._other_words)
        self._whole_weight = self._weight(set(wording.words))

    def changes_subject(self, folded: Sequence[str]) -> bool:
        distinct = set(folded)
        others = self._weight(distinct - self._slot_words)
        shared = self._weight(distinct & self._other_words)
        if shared >= _SHARED_ENOUGH * sqrt(others * self._other_weight) > 0:
            return False
        slots = self._weight(distinct & self._slot_words)
        lift = slots and _SLOT_LIFT * slots / sqrt((others + slots) * self._whole_weight)
        nearness = float(self._encoder.encode(folded) @ self._vector) - lift
        telling = min(self._whole_weight, others + slots, _TELLING_WEIGHT) / _TELLING_WEIGHT
        return nearness < self._unrelated * sqrt(telling)

    @cached_property
    def _vector(self) -> np.ndarray:
        return self._encoder.encode(self._words)

    def _weight(self, distinct: Iterable[str]) -> float:
        """The squared length of a bag of words in which rarer words weigh more."""
        return sum(min(7.5 - self._lexicon.zipf(word), 4) ** 2 for word in distinct)
