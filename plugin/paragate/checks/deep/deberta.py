"""DeBERTa-v3 on packed sequences.

The reference implementation projects all 512 relative positions in every layer of every call,
which costs more than a short sentence itself. Here they are projected once, and nothing is padded.
A test holds the outputs to those of sentence-transformers' CrossEncoder.
"""

import json
import math
from collections.abc import Collection, Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from paragate.checks.deep.batches import equal_runs, number_format

MAX_TOKENS = 256


class Deberta:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        self._format = number_format()
        self._weights: dict[str, Tensor] = {}
        with safe_open(folder / "model.safetensors", framework="pt") as file:
            for name in file.keys():  # noqa: SIM118 (not a dict)
                self._weights[name.removeprefix("deberta.")] = file.get_tensor(name).to(
                    self._format
                )
        self._layers = [f"encoder.layer.{n}." for n in range(config["num_hidden_layers"])]
        distances = torch.arange(1 - MAX_TOKENS, MAX_TOKENS)
        rows = _buckets(distances, config["position_buckets"], config["max_position_embeddings"])
        positions = self._norm("encoder", self._weights["encoder.rel_embeddings.weight"][rows])
        self._positions = [self._queries_and_keys(layer, positions) for layer in self._layers]

    @torch.inference_mode()
    def run(
        self, sequences: Sequence[Sequence[int]], keep: Collection[int]
    ) -> tuple[Tensor, dict[int, Tensor]]:
        """Each sequence's logits, and all tokens' states after each of the layers in `keep`."""
        lengths = [len(sequence) for sequence in sequences]
        runs = equal_runs(lengths)
        ids = torch.tensor([token for sequence in sequences for token in sequence])
        states = self._norm("embeddings", self._weights["embeddings.word_embeddings.weight"][ids])
        kept = {}
        for depth, layer in enumerate(self._layers):
            queries, keys = self._queries_and_keys(layer, states)
            values = self._by_head(self._linear(layer + "attention.self.value_proj", states))
            attended = torch.cat(
                [
                    self._attend(depth, length, queries[:, rows], keys[:, rows], values[:, rows])
                    for rows, length in runs
                ]
            )
            states = self._add_and_norm(layer + "attention.output", attended, states)
            inner = functional.gelu(self._linear(layer + "intermediate.dense", states))
            states = self._add_and_norm(layer + "output", inner, states)
            if depth + 1 in keep:
                kept[depth + 1] = states.float()
        firsts = states[torch.tensor([0, *lengths[:-1]]).cumsum(0)]
        pooled = functional.gelu(self._linear("pooler.dense", firsts))
        return self._linear("classifier", pooled).float(), kept

    def _attend(
        self, depth: int, length: int, queries: Tensor, keys: Tensor, values: Tensor
    ) -> Tensor:
        near = slice(MAX_TOKENS - length, MAX_TOKENS + length - 1)
        position_queries, position_keys = (part[:, near] for part in self._positions[depth])
        shape = (self._heads, -1, length, queries.shape[-1])
        scores = (queries.reshape(shape) @ keys.reshape(shape).mT).float()
        # Both terms are indexed by the query's place minus the key's.
        scores += _by_distance(queries @ position_keys.mT, length, row=1, column=-1)
        scores += _by_distance(keys @ position_queries.mT, length, row=-1, column=1).mT
        weights = (scores / math.sqrt(3 * queries.shape[-1])).softmax(-1).to(self._format)
        return (weights @ values.reshape(shape)).permute(1, 2, 0, 3).flatten(2).flatten(0, 1)

    def _queries_and_keys(self, layer: str, states: Tensor) -> tuple[Tensor, Tensor]:
        return (
            self._by_head(self._linear(layer + "attention.self.query_proj", states)),
            self._by_head(self._linear(layer + "attention.self.key_proj", states)),
        )

    def _by_head(self, states: Tensor) -> Tensor:
        return torch.unflatten(states, -1, (self._heads, -1)).transpose(0, 1).contiguous()

    def _add_and_norm(self, name: str, update: Tensor, states: Tensor) -> Tensor:
        return self._norm(name, self._linear(name + ".dense", update) + states)

    def _linear(self, name: str, states: Tensor) -> Tensor:
        weights = self._weights
        return functional.linear(states, weights[name + ".weight"], weights[name + ".bias"])

    def _norm(self, name: str, states: Tensor) -> Tensor:
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, weight.shape, weight, bias, self._epsilon)


def _by_distance(scores: Tensor, length: int, *, row: int, column: int) -> Tensor:
    """From a score for each token and distance, pick [i, j] at distance i * row + j * column."""
    places = torch.arange(length)
    index = places[:, None] * row + places[None, :] * column + length - 1
    scores = torch.unflatten(scores, 1, (-1, length))
    return scores.gather(-1, index.expand(*scores.shape[:2], length, length))


def _buckets(distances: Tensor, buckets: int, longest: int) -> Tensor:
    """Near distances have a row each in the position table; far ones share rows."""
    near = buckets // 2
    size = distances.abs()
    growth = torch.log(size.clamp(min=near) / near) / math.log((longest - 1) / near)
    far = torch.ceil(growth * (near - 1)).long() + near
    return torch.where(size <= near, distances, far * distances.sign()) + buckets
