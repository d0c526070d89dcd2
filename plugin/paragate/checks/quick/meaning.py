"""How near a draft's meaning is to the prompt's, by an int8 sentence encoder on one thread."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from paragate.checks.model_files import model_path
from paragate.checks.quick.lexicon import Lexicon

MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_TOKENS = 64
_CHARACTERS = 400

# Cosines. About 1 in 40 valid pairs of Overnight, ParaBank and Falcon lies below the first.
DRIFTED = 0.4
MAY_HAVE_DRIFTED = 0.5
# A draft with this much of the prompt's rarer words is not encoded: on those corpora and
# CLINC150, under 1 in 100 of the pairs that the encoder finds drifted share as much.
SHARED_ENOUGH = 0.4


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


def information(words: Collection[str], lexicon: Lexicon) -> float:
    """The squared length of a bag of words in which rarer words weigh more."""
    weights = (7.5 - lexicon.zipf(word) for word in words)
    return sum(16.0 if weight > 4 else weight * weight for weight in weights) + 1e-9
