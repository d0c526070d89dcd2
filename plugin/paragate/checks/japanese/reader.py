"""Runs the two multilingual encoders over pairs."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoModel
from transformers.utils import logging

from paragate.checks.deep.batches import number_format, packed_batches
from paragate.checks.deep.deberta import MAX_TOKENS, Deberta
from paragate.checks.deep.reading import CHARACTERS_READ, Pair
from paragate.checks.japanese.measures import Embedded, Measures, measure
from paragate.checks.japanese.respelling import respelt_like
from paragate.checks.japanese.script import closed_up
from paragate.checks.japanese.words import analyse
from paragate.checks.model_files import model_path

ENTAILMENT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
MODEL_FILES = ("config.json", "model.safetensors", "tokenizer.json")

_TOKENS_A_TEXT = (MAX_TOKENS - 3) // 2


class Reader:
    def __init__(self, models_folder: Path | None = None) -> None:
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        entailment = model_path(ENTAILMENT_MODEL, models_folder, MODEL_FILES)
        embedding = model_path(EMBEDDING_MODEL, models_folder, MODEL_FILES)
        self._entailment = Deberta(entailment)
        self._entailment_tokens = _tokenizer(entailment)
        self._embedding = AutoModel.from_pretrained(embedding, dtype=number_format())
        self._embedding_tokens = _tokenizer(embedding)

    def read(self, pairs: Sequence[Pair]) -> dict[Pair, Measures]:
        plain = {text: closed_up(text)[:CHARACTERS_READ] for pair in pairs for text in pair}
        as_read = {pair: _spelt_alike(plain[pair[0]], plain[pair[1]]) for pair in pairs}
        distinct = list(dict.fromkeys(as_read.values()))
        embedded = self._embed({text for pair in distinct for text in pair})
        measured = {
            (prompt, text): measure(embedded[prompt], embedded[text], logits)
            for (prompt, text), logits in zip(distinct, self._both_ways(distinct), strict=True)
        }
        return {pair: measured[as_read[pair]] for pair in pairs}

    def _both_ways(self, pairs: Sequence[Pair]) -> np.ndarray:
        tokens = self._entailment_tokens
        start, end = map(tokens.token_to_id, ("[CLS]", "[SEP]"))
        assert start is not None
        assert end is not None
        ids = {
            text: tokens.encode(text, add_special_tokens=False).ids
            for text in {text for pair in pairs for text in pair}
        }
        sequences = [
            [start, *ids[first], end, *ids[last], end]
            for pair in pairs
            for first, last in (pair, pair[::-1])
        ]
        logits = np.zeros((len(sequences), 3))
        for batch in packed_batches([len(sequence) for sequence in sequences]):
            logits[batch] = self._entailment.run([sequences[at] for at in batch], ())[0].numpy()
        return logits.reshape(-1, 2, 3)

    @torch.inference_mode()
    def _embed(self, texts: Collection[str]) -> dict[str, Embedded]:
        encoded = {text: self._embedding_tokens.encode(text) for text in sorted(texts)}
        embedded = {}
        # Texts of one length need no padding, which would change the rounding of their vectors.
        for length in {len(one.ids) for one in encoded.values()}:
            group = [text for text, one in encoded.items() if len(one.ids) == length]
            ids = torch.tensor([encoded[text].ids for text in group])
            states = self._embedding(ids).last_hidden_state.float().numpy()
            for text, tokens in zip(group, states, strict=True):
                embedded[text] = _pooled(text, np.array(encoded[text].offsets), tokens)
        return embedded


def _spelt_alike(prompt: str, text: str) -> Pair:
    respelt = respelt_like(text, prompt)
    return respelt_like(prompt, respelt), respelt


def _tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_TOKENS_A_TEXT)
    tokenizer.encode_special_tokens = True  # a typed "[SEP]" stays text
    return tokenizer


def _pooled(text: str, offsets: np.ndarray, tokens: np.ndarray) -> Embedded:
    words = analyse(text[: offsets.max()])
    spans = np.array([(word.start, word.end) for word in words]).reshape(-1, 1, 2)
    inside = (offsets[:, 0] < spans[..., 1]) & (spans[..., 0] < offsets[:, 1])
    return Embedded(
        sentence=_unit(tokens.mean(axis=0)), words=words, vectors=_unit(inside @ tokens)
    )


def _unit(vectors: np.ndarray) -> np.ndarray:
    unit: np.ndarray = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return unit
