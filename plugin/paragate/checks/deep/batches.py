"""Batching without padding, so that a text's result does not depend on its neighbours."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby

import torch

_TOKENS_PER_BATCH = 1024

# PyTorch keeps a compiled kernel for each of the last 1,024 tensor shapes, twice over, which grows
# to a gigabyte when nothing is padded. It reads these at its first use. One batch needs under 64.
for _capacity in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
    os.environ.setdefault(_capacity, "64")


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
