"""Finds sentences that share most of their words, by MinHash, without comparing all pairs."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer

from paragate_workers.text import words

# Two sentences with an overlap of 0.6 meet in at least one band 199 times in 200.
_BANDS = 22
_HASHES_PER_BAND = 3
# A sentence is compared with this many of a band's others, however many there are.
_COMPARED = 4


def closest_outside_group(
    sentences: Sequence[str], groups: np.ndarray, least: float
) -> dict[tuple[int, int], float]:
    """For each sentence, the closest one found in another group, if it overlaps by `least`.

    Every sentence must have a word. The keys are indexes, the smaller first.
    """
    if not sentences:
        return {}
    has_word = csr_array(CountVectorizer(analyzer=words, binary=True).fit_transform(sentences))
    sizes = np.diff(has_word.indptr)
    best, partner = np.zeros(len(sentences)), np.zeros(len(sentences), np.intp)
    random = np.random.default_rng(0)
    for _ in range(_BANDS):
        keys = _band_keys(has_word, random)
        order = np.lexsort((random.random(len(keys)), keys))
        for step in range(1, _COMPARED + 1):
            left, right = order[:-step], order[step:]
            met = (keys[left] == keys[right]) & (groups[left] != groups[right])
            left, right = left[met], right[met]
            shared = (has_word[left] * has_word[right]).sum(axis=1)
            overlaps = shared / (sizes[left] + sizes[right] - shared)
            for own, other in ((left, right), (right, left)):
                closer = overlaps > best[own]
                best[own[closer]], partner[own[closer]] = overlaps[closer], other[closer]
    found = ((int(own), int(partner[own])) for own in np.flatnonzero(best >= least))
    return {(min(pair), max(pair)): float(best[pair[0]]) for pair in found}


def _band_keys(has_word: csr_array, random: np.random.Generator) -> np.ndarray:
    keys = np.zeros(has_word.shape[0], np.int64)
    for hashes in random.integers(2**62, size=(_HASHES_PER_BAND, has_word.shape[1])):
        keys ^= np.minimum.reduceat(hashes[has_word.indices], has_word.indptr[:-1])
    return keys
