"""What the pretrained encoders make of one prompt and one text. No trained head is involved."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import regex

Pair = tuple[str, str]  # the prompt's text and a paraphrase
Span = tuple[int, int]

CHARACTERS_READ = 1_000
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:['’][\p{L}]+)?")


@dataclass(frozen=True, kw_only=True, eq=False)
class Reading:
    states: np.ndarray  # DeBERTa's pooled hidden states, a row for each of entailment.POOLS
    entailment: np.ndarray  # log chances: [prompt first, text first] by [against, for, neutral]
    word_states: np.ndarray  # DeBERTa's state for each of the text's words that it read
    embedding: np.ndarray  # the text's, of unit length
    similarity: np.ndarray  # the cosine of prompt and text, a scalar
    kept: np.ndarray  # for each of the prompt's words, its best cosine with one of the text's
    grounded: np.ndarray  # the same for each of the text's words


class Reads(Protocol):
    def read(self, pairs: Sequence[Pair]) -> dict[Pair, Reading]: ...


def word_spans(text: str) -> list[Span]:
    return [match.span() for match in _WORD.finditer(text, 0, CHARACTERS_READ)]


def as_read(text: str) -> str:
    """The text in sentence case, place for place: a worker's use of capitals is not judged."""
    text = text[:CHARACTERS_READ]
    body = text.lower() if text.isupper() else text
    indent = len(body) - len(body.lstrip())
    cased = body[:indent] + body[indent : indent + 1].upper() + body[indent + 1 :]
    return (cased if len(cased) == len(text) else text).rstrip()


def word_weights(text: str, offsets: list[Span]) -> np.ndarray:
    """The matrix that averages token states into word states, up to the last word with a token."""
    words = np.array(word_spans(text)).reshape(-1, 1, 2)
    tokens = np.array(offsets).reshape(1, -1, 2)
    inside = (tokens[..., 0] < words[..., 1]) & (words[..., 0] < tokens[..., 1])
    inside = inside[words[:, 0, 0] < tokens.max(initial=0)]
    weights: np.ndarray = inside / np.maximum(1, inside.sum(axis=1, keepdims=True))
    return weights.astype(np.float32)
