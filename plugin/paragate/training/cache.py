"""Keeps the encoders' readings on disk, so that fitting again costs no encoding."""

import hashlib
import io
import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path

import numpy as np

from paragate.checks.deep import embedding, entailment
from paragate.checks.deep.batches import number_format
from paragate.checks.deep.reader import Reader
from paragate.checks.deep.reading import Pair, Reading
from paragate.errors import UnavailableError

_LAYOUT = 1  # raise it when a reading of the same pair by the same models changes
_PAIRS_PER_STEP = 256


class CachedReader:
    def __init__(self, folder: Path, models_folder: Path | None = None) -> None:
        self._path = folder / "readings.sqlite"
        self._models_folder = models_folder
        self._recipe = [
            *(_LAYOUT, entailment.MODEL, entailment.POOLS),
            *(embedding.MODEL, str(number_format())),
        ]

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._models_folder)

    def read(
        self, pairs: Sequence[Pair], on_progress: Callable[[int], None] = lambda done: None
    ) -> dict[Pair, Reading]:
        readings: dict[Pair, Reading] = {}
        with closing(self._open()) as database:
            for start in range(0, len(pairs), _PAIRS_PER_STEP):
                step = pairs[start : start + _PAIRS_PER_STEP]
                readings |= self._read_step(database, step)
                on_progress(len(step))
        return readings

    def _open(self) -> sqlite3.Connection:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            database = sqlite3.connect(self._path, timeout=60)
            database.execute("CREATE TABLE IF NOT EXISTS readings (key PRIMARY KEY, arrays)")
        except (OSError, sqlite3.Error) as error:
            raise UnavailableError(f"The cache {self._path} cannot be used: {error}.") from error
        return database

    def _read_step(
        self, database: sqlite3.Connection, pairs: Sequence[Pair]
    ) -> dict[Pair, Reading]:
        readings = {}
        for pair in pairs:
            query = database.execute("SELECT arrays FROM readings WHERE key = ?", [self._key(pair)])
            if row := query.fetchone():
                readings[pair] = Reading(**np.load(io.BytesIO(row[0])))
        if missing := [pair for pair in pairs if pair not in readings]:
            fresh = self._reader.read(missing)
            with database:
                database.executemany(
                    "INSERT OR REPLACE INTO readings VALUES (?, ?)",
                    [(self._key(pair), _as_bytes(reading)) for pair, reading in fresh.items()],
                )
            readings |= fresh
        return readings

    def _key(self, pair: Pair) -> bytes:
        return hashlib.sha256(json.dumps([self._recipe, pair]).encode()).digest()


def _as_bytes(reading: Reading) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **vars(reading))
    return buffer.getvalue()
