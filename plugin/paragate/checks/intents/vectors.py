"""A text as one small vector, of what it means and of which words it uses."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from zlib import crc32

import numpy as np
from cachetools import LRUCache

from paragate.checks.quick.meaning import Encoder
from paragate_workers.text import words

_MEANING_SIZE, _WORDS_SIZE = 384, 256
SIZE = _MEANING_SIZE + _WORDS_SIZE

# Close intents often differ by one word, which the encoder blurs.
_WORDS_SHARE = 0.3
_STEM_LETTERS = 5
_SCALE = 200  # a byte for each number
_KEPT = 250_000  # more than a large project is learnt from


class Vectors:
    """Not thread-safe: call it from one thread at a time."""

    def __init__(self, models_folder: Path | None = None) -> None:
        self._encoder = Encoder(models_folder)
        self._kept: LRUCache[int, bytes] = LRUCache(_KEPT)  # by hash, so that it holds no text

    def of(self, text: str) -> bytes:
        if (vector := self._kept.get(hash(text))) is None:
            folded = words(text)
            meaning = (1 - _WORDS_SHARE) ** 0.5 * self._encoder.encode(folded)
            vector = pack(np.concatenate([meaning, _WORDS_SHARE**0.5 * _hashed(folded)]))
            self._kept[hash(text)] = vector
        return vector


def pack(vector: np.ndarray) -> bytes:
    packed: bytes = np.rint(_SCALE * vector).clip(-127, 127).astype(np.int8).tobytes()
    return packed


def unpack(vectors: Iterable[bytes]) -> np.ndarray:
    """A row for each."""
    return np.frombuffer(b"".join(vectors), np.int8).reshape(-1, SIZE) / np.float32(_SCALE)


def unit(vector: np.ndarray) -> np.ndarray:
    scaled: np.ndarray = vector / (np.linalg.norm(vector) or 1)
    return scaled


def _hashed(folded: Sequence[str]) -> np.ndarray:
    found = np.zeros(_WORDS_SIZE)
    for code in {crc32(word[:_STEM_LETTERS].encode()) for word in folded}:
        found[code % _WORDS_SIZE] += 1 if code >> 31 else -1  # so that collisions cancel out
    return unit(found)
