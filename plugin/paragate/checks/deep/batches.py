"""Batching without padding, so that a text's result does not depend on its neighbours."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import torch

_TOKENS_PER_BATCH = 1024


def number_format() -> torch.dtype:
    """bfloat16 is four times as fast where the processor has it, and far slower where not."""
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def packed_batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indices by rising length, in batches of a bounded number of tokens."""
    batch: list[int] = []
    tokens = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and tokens + lengths[index] > _TOKENS_PER_BATCH:
            yield batch
            batch, tokens = [], 0
        batch.append(index)
        tokens += lengths[index]
    if batch:
        yield batch


def equal_runs(lengths: Sequence[int]) -> list[tuple[slice, int]]:
    """For each run of equal lengths: its rows among the packed tokens, and the length."""
    runs = []
    start = 0
    for length, run in groupby(lengths):
        end = start + length * len(list(run))
        runs.append((slice(start, end), length))
        start = end
    return runs
