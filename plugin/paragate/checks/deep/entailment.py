"""Reads each pair both ways round with an entailment model, and keeps its hidden states."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from paragate.checks.deep.batches import packed_batches
from paragate.checks.deep.deberta import MAX_TOKENS, Deberta
from paragate.checks.deep.reading import Pair, as_read, word_weights
from paragate.checks.model_files import model_path

MODEL = "cross-encoder/nli-deberta-v3-base"
MODEL_FILES = ("config.json", "model.safetensors", "tokenizer.json")

# Layer, whose tokens, in which order the pair is read, and how the tokens are pooled.
# Spelling and grammar show best below the top; what one side lacks, where it is read second.
POOLS = (
    (10, "text", "both", "mean"),
    (10, "text", "both", "max"),
    (9, "text", "both", "min"),
    (11, "text", "both", "mean"),
    (11, "text", "both", "min"),
    (12, "prompt", "forward", "mean"),
    (12, "text", "backward", "mean"),
    (11, "prompt", "backward", "max"),
    (11, "prompt", "backward", "min"),
    (11, "text", "forward", "max"),
)
_WORD_LAYER = POOLS[0][0]
_LAYERS = frozenset(pool[0] for pool in POOLS)


@dataclass(frozen=True, kw_only=True)
class PairStates:
    pooled: np.ndarray
    log_chances: np.ndarray
    words: np.ndarray


@dataclass(frozen=True, kw_only=True)
class _Pass:
    log_chances: np.ndarray
    tokens: dict[tuple[int, str], np.ndarray]  # by layer and side


class EntailmentReader:
    def __init__(self, models_folder: Path | None) -> None:
        folder = model_path(MODEL, models_folder, MODEL_FILES)
        self._model = Deberta(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation((MAX_TOKENS - 3) // 2)
        self._tokenizer.encode_special_tokens = True  # a typed "[SEP]" stays text
        self._start, self._end = self._tokenizer.encode("").ids

    def read(self, pairs: Sequence[Pair]) -> list[PairStates]:
        encoded = {
            text: self._tokenizer.encode(as_read(text), add_special_tokens=False)
            for text in {text for pair in pairs for text in pair}
        }
        ids = [(encoded[prompt].ids, encoded[text].ids) for prompt, text in pairs]
        results = {}
        for batch in packed_batches([2 * (len(prompt) + len(text) + 3) for prompt, text in ids]):
            passes = self._both_ways([ids[index] for index in batch])
            for index in batch:
                text = pairs[index][1]
                weights = word_weights(text, encoded[text].offsets)
                results[index] = _pool(next(passes), next(passes), weights)
        return [results[index] for index in range(len(pairs))]

    def _both_ways(self, pairs: Sequence[tuple[list[int], list[int]]]) -> Iterator[_Pass]:
        orders = [order for pair in pairs for order in (pair, pair[::-1])]
        sequences = [[self._start, *first, self._end, *last, self._end] for first, last in orders]
        logits, states = self._model.run(sequences, _LAYERS)
        layers = {layer: tokens.numpy() for layer, tokens in states.items()}
        log_chances = logits.double().log_softmax(-1).numpy()
        start = 0
        for number, (first, _) in enumerate(orders):
            middle, end = start + 1 + len(first), start + len(sequences[number])
            places = slice(start + 1, middle), slice(middle + 1, end - 1)
            sides = ("text", "prompt") if number % 2 else ("prompt", "text")
            tokens = {
                (layer, side): layers[layer][place]
                for layer in layers
                for side, place in zip(sides, places, strict=True)
            }
            yield _Pass(log_chances=log_chances[number], tokens=tokens)
            start = end


def _pool(forward: _Pass, backward: _Pass, word_weights: np.ndarray) -> PairStates:
    orders = {"forward": [forward], "backward": [backward], "both": [forward, backward]}
    pooled = [
        np.mean([_reduce(one.tokens[layer, side], how) for one in orders[order]], axis=0)
        for layer, side, order, how in POOLS
    ]
    tokens = (forward.tokens[_WORD_LAYER, "text"] + backward.tokens[_WORD_LAYER, "text"]) / 2
    return PairStates(
        pooled=np.array(pooled, np.float16),
        log_chances=np.array([forward.log_chances, backward.log_chances], np.float32),
        words=(word_weights @ tokens).astype(np.float16),
    )


def _reduce(tokens: np.ndarray, how: str) -> np.ndarray:
    # The tokenizer drops some characters, which can leave a side with no token.
    return getattr(tokens, how)(axis=0) if len(tokens) else np.zeros(tokens.shape[1], np.float32)
