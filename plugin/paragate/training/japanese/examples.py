"""Pairs to fit the Japanese head on, from JSTS and xSID. TMUP is never among them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from paragate.checks.deep.reading import Pair
from paragate.checks.japanese.script import closed_up
from paragate.training.japanese import edits, facts
from paragate.training.outside.tables import read_rows

JSTS = "meaning/jsts.tsv"
XSID = "language/xsid.tsv"

# On JSTS's scale, 4 is "mostly the same, with unimportant details differing".
_SAME, _DIFFERENT = 4.2, 3.0
_EACH_KIND = 450


@dataclass(frozen=True, kw_only=True)
class Example:
    pair: Pair
    incorrect: bool
    kind: str


def training_examples(folder: Path, seed: int) -> list[Example]:
    return _examples(folder, captions=("train",), commands="test", each=_EACH_KIND, seed=seed)


def held_out_examples(folder: Path) -> list[Example]:
    # xSID has no training split in Japanese: its larger part trains and its smaller one measures.
    return _examples(
        folder, captions=("valid", "test"), commands="valid", each=_EACH_KIND // 3, seed=0
    )


def _examples(
    folder: Path, captions: Sequence[str], commands: str, each: int, seed: int
) -> list[Example]:
    random = Random(seed)
    rows = read_rows(folder / JSTS, "source", "target", "label", "split")
    rated = [
        ((row["source"], row["target"]), float(row["label"]))
        for row in rows
        if row["split"] in captions
    ]
    random.shuffle(rated)
    same = [pair for pair, rating in rated if rating >= _SAME][:each]
    # Captions of two different pictures are told apart by any measure, and teach nothing.
    different = [pair for pair, rating in rated if 1.5 <= rating <= _DIFFERENT][: each // 2]
    sentences = [
        closed_up(row["text"])
        for row in read_rows(folder / XSID, "text", "lang", "split")
        if (row["lang"], row["split"]) == ("ja", commands)
    ]
    sentences = list(dict.fromkeys([*sentences, *(pair[0] for pair, _ in rated[-each // 2 :])]))
    reworded = [(text, new) for text in sentences if (new := edits.reworded(text, random))]
    examples = [
        *(Example(pair=pair, incorrect=False, kind="rated the same") for pair in same),
        *(Example(pair=pair, incorrect=False, kind="reworded") for pair in reworded),
        *(Example(pair=pair, incorrect=True, kind="rated different") for pair in different),
        *_spoilt([*same[::2], *reworded], random),
    ]
    return [*examples, *_lengthened(examples, each, random)]


def _lengthened(examples: Sequence[Example], count: int, random: Random) -> Iterator[Example]:
    """One wrong word must count for as much in a long text as in a short one."""
    right = [one.pair for one in examples if not one.incorrect]
    for one in random.sample(examples, count // 2):
        first, last = random.sample([one.pair, random.choice(right)], 2)
        pair = first[0].rstrip("。") + "。" + last[0], first[1].rstrip("。") + "。" + last[1]
        yield Example(pair=pair, incorrect=one.incorrect, kind="two sentences")
    for number, pair in enumerate(random.sample(right, count)):
        pair = facts.with_fact(pair, random, agreeing=number % 2 == 0)
        yield Example(pair=pair, incorrect=number % 2 == 1, kind="with a fact")


def _spoilt(pairs: Sequence[Pair], random: Random) -> Iterator[Example]:
    swapper = edits.Swapper(text for _, text in pairs)
    for source, text in pairs:
        (kind,) = random.choices(("word swapped", "negated", "cut short"), (7, 1, 2))
        if kind == "word swapped":
            spoilt = swapper.swapped(text, source, random)
        else:
            spoilt = (edits.negated if kind == "negated" else edits.cut_short)(text, random)
        if spoilt:
            yield Example(pair=(source, spoilt), incorrect=True, kind=kind)
