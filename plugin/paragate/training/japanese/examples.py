"""Pairs that people rated, to fit the Japanese head on. TMUP is never among them.

JSTS has only captions. The encoders are multilingual, so English pairs add long sentences and the
errors of machine translation.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from paragate.checks.deep.reading import Pair
from paragate.checks.japanese.script import same_form
from paragate.checks.japanese.words import words
from paragate.checks.overlap import overlap_of, range_of
from paragate.training.outside.tables import STSB, mean_rating, parabank_halves, read_rows

JSTS = "meaning/jsts.tsv"

# On the scale of JSTS and STS-B, 4 is "mostly the same, with unimportant details differing".
_SAME, _DIFFERENT = 4.2, 3.0
_PARABANK_SAME, _PARABANK_DIFFERENT = 80, 60  # of 100
_ENGLISH_OF_EACH_KIND = 300


@dataclass(frozen=True, kw_only=True)
class Example:
    pair: Pair
    incorrect: bool


def training_corpora(folder: Path, seed: int) -> list[list[Example]]:
    jsts = _examples(folder, ("train",), most_in_each=75, seed=seed)
    parabank = [
        Example(pair=(row["source"], row["target"]), incorrect=rating < _PARABANK_DIFFERENT)
        for row in parabank_halves(folder)[0]
        if (rating := mean_rating(row["meaning_0_100"])) is not None
        and not _PARABANK_DIFFERENT <= rating < _PARABANK_SAME
    ]
    stsb = [
        Example(pair=(row["source"], row["target"]), incorrect=score < _SAME)
        for row in read_rows(folder / STSB, "source", "target", "score", "split")
        if row["split"] == "train"
        and ((score := float(row["score"])) >= _SAME or 1 <= score <= _DIFFERENT)
    ]
    return [jsts, _as_many_of_each(parabank, seed), _as_many_of_each(stsb, seed)]


def _as_many_of_each(examples: Sequence[Example], seed: int) -> list[Example]:
    reworded = [one for one in examples if len(set(map(same_form, one.pair))) > 1]
    Random(seed).shuffle(reworded)
    kinds = ([one for one in reworded if one.incorrect == kind] for kind in (False, True))
    return [one for of_kind in kinds for one in of_kind[:_ENGLISH_OF_EACH_KIND]]


def held_out_examples(folder: Path) -> list[Example]:
    return _examples(folder, ("valid", "test"), most_in_each=25, seed=0)


def _examples(folder: Path, splits: Sequence[str], most_in_each: int, seed: int) -> list[Example]:
    rated = [
        ((row["source"], row["target"]), float(row["label"]))
        for row in read_rows(folder / JSTS, "source", "target", "label", "split")
        if row["split"] in splits and same_form(row["source"]) != same_form(row["target"])
    ]
    Random(seed).shuffle(rated)
    same = [pair for pair, rating in rated if rating >= _SAME]
    # Captions of two different pictures are told apart by any measure, and teach nothing.
    different = [pair for pair, rating in rated if 1 <= rating <= _DIFFERENT]
    return [
        Example(pair=pair, incorrect=incorrect)
        for pairs, incorrect in ((same, False), (different, True))
        for pair in _across_ranges(pairs, most_in_each)
    ]


def balancing_weights(examples: Sequence[Example]) -> list[float]:
    """Right and wrong weigh the same in each range of word overlap, as in Suzuki et al.'s corpus.

    Otherwise the head learns to distrust new words, which are what a worker is asked for.
    """
    cells = [(_range_of(one.pair), one.incorrect) for one in examples]
    counts = Counter(cells)
    return [
        min(counts[where, True], counts[where, False]) / counts[where, incorrect]
        for where, incorrect in cells
    ]


def _range_of(pair: Pair) -> int:
    return min(9, range_of(overlap_of(*pair, words)))  # the last range has next to no wrong pair


def _across_ranges(pairs: Sequence[Pair], most_in_each: int) -> list[Pair]:
    by_range: dict[int, list[Pair]] = defaultdict(list)
    for pair in pairs:
        by_range[_range_of(pair)].append(pair)
    return [pair for its_pairs in by_range.values() for pair in its_pairs[:most_in_each]]
