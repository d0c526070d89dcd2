"""Hard negatives: sentences of a corpus that share most of their words and differ in meaning."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from paragate.checks.deep.observing import LEARNT_PATTERNS
from paragate.checks.overlap import TRIVIAL, overlap_of
from paragate.checks.ratings import LOWEST, RatedPair
from paragate.corpus.analysis.neighbours import closest_outside_group
from paragate.corpus.analysis.pairs import Read, ReadPair, is_readable, read_pairs
from paragate.corpus.records import Record
from paragate_workers.text import normalise

_SURELY_NOT = -2.0  # log odds of entailment
_PAIRS_A_STEP = 64
_ILL_FORMED = frozenset({"linguistic", "misspelling", "translation"})


def close_pairs(pairs: Sequence[RatedPair], records: Sequence[Record]) -> list[tuple[str, str]]:
    """All that may be hard negatives, each once."""
    found = (*_near_misses(pairs, records), *candidates(pairs))
    return list({frozenset(map(normalise, pair)): pair for pair in found}.values())


def candidates(pairs: Sequence[RatedPair]) -> list[tuple[str, str]]:
    """Close sentences that no chain of correct paraphrases links. The closest come first."""
    sentences: list[str] = []
    numbers: dict[str, int] = {}

    def number(text: str) -> int:
        if (found := numbers.setdefault(normalise(text), len(numbers))) == len(sentences):
            sentences.append(text)
        return found

    links = [
        (number(pair.source), number(pair.text if _is_usable(pair) else pair.source))
        for pair in pairs
        if normalise(pair.source)
    ]
    if not links:
        return []
    graph = coo_array((np.ones(len(links)), tuple(np.array(links).T)), shape=(len(sentences),) * 2)
    close = closest_outside_group(sentences, connected_components(graph)[1], TRIVIAL)
    return [(sentences[a], sentences[b]) for a, b in sorted(close, key=lambda pair: -close[pair])]


def _near_misses(pairs: Sequence[RatedPair], records: Sequence[Record]) -> list[tuple[str, str]]:
    """Well-formed texts that keep their prompt's words and were judged to change its meaning."""
    return [
        (pair.source, pair.text)
        for pair, record in zip(pairs, records, strict=True)
        if _is_near_miss(pair, record)
    ]


def hard_negatives(
    close: Sequence[tuple[str, str]], read: Read, on_progress: Callable[[int], None]
) -> Iterator[dict[str, object]]:
    for start in range(0, len(close), _PAIRS_A_STEP):
        step = close[start : start + _PAIRS_A_STEP]
        for pair in read_pairs([pair for pair in step if is_readable(*pair)], read):
            if differ_in_meaning(pair):
                source, text = pair.mended.source, pair.mended.typed
                yield {
                    "source": source,
                    "non_paraphrase": text,
                    "overlap": overlap_of(source, text),
                }
        on_progress(len(step))


def differ_in_meaning(pair: ReadPair) -> bool:
    """Two prompts may well say the same, so a pair counts only if neither entails the other."""
    return max(pair.odds("forward", "for"), pair.odds("backward", "for")) < _SURELY_NOT


def _is_near_miss(pair: RatedPair, record: Record) -> bool:
    # Swapped roles bring no new word, so they are often labelled cheating as well. Only a trick
    # that can be seen, such as shuffling or dropping words, rules a text out.
    is_trick = any(finding["kind"] in LEARNT_PATTERNS for finding in record["findings"])
    return (
        pair.ratings.overlap >= TRIVIAL
        and ("semantic" in record["labels"] or record["unsure"])
        and _ILL_FORMED.isdisjoint(record["labels"])
        and pair.ratings.dimensions["garbage"] == LOWEST
        and not is_trick
    )


def _is_usable(pair: RatedPair) -> bool:
    return pair.is_correct and bool(normalise(pair.text))
