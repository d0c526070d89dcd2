"""Sentence and word vectors, by which a text is lined up with its prompt and its siblings."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer
from transformers.utils import logging

from paragate.checks.deep.batches import number_format
from paragate.checks.deep.reading import Span, as_read, word_weights
from paragate.checks.model_files import model_path

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MODEL_FILES = (
    *("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"),
    *("modules.json", "sentence_bert_config.json", "1_Pooling/config.json"),
)


@dataclass(frozen=True, kw_only=True)
class Embedded:
    sentence: np.ndarray
    words: np.ndarray


class Embedder:
    def __init__(self, models_folder: Path | None) -> None:
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self._model = SentenceTransformer(
            str(model_path(MODEL, models_folder, MODEL_FILES)),
            device="cpu",
            local_files_only=True,
            model_kwargs={"dtype": number_format()},
        )

    def embed(self, texts: Collection[str]) -> dict[str, Embedded]:
        # Texts of one length need no padding, which would change the rounding of their vectors.
        by_length: dict[int, dict[str, list[Span]]] = defaultdict(dict)
        for text in texts:
            offsets = self._model.tokenizer(
                as_read(text), truncation=True, return_offsets_mapping=True
            )["offset_mapping"]
            by_length[len(offsets)][text] = offsets
        embedded = {}
        for group in by_length.values():
            outputs = self._model.encode(
                [as_read(text) for text in group],
                output_value="token_embeddings",
                show_progress_bar=False,
            )
            for (text, offsets), output in zip(group.items(), outputs, strict=True):
                tokens = output.float().numpy()
                words = word_weights(text, offsets) @ tokens
                embedded[text] = Embedded(sentence=_unit(tokens.mean(axis=0)), words=_unit(words))
        return embedded


def _unit(vectors: np.ndarray) -> np.ndarray:
    unit: np.ndarray = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return unit
