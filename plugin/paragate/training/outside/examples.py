"""The outside examples. A label is its data set's, or follows from how the text was made."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

from paragate.training.examples import Example
from paragate.training.outside.answers import reply_to
from paragate.training.outside.requests import request_groups
from paragate.training.outside.slips import with_slip
from paragate.training.outside.tables import PAWS, STSB, mean_rating, parabank_halves, read_rows
from paragate.training.outside.tricks import cheated_texts
from paragate_workers.text import normalise
from paragate_workers.work import Prompt, WrittenSet

Labelled = tuple[str, frozenset[str]]

_REQUEST_SETS = 1000
_ANSWERED_SETS = 120
_CHEATED_SETS = 110  # of requests, and half as many again of long sentences
_PARABANK_TEXTS = 6  # for each source sentence
_STSB_PAIRS = 400  # alike, and as many that differ
_PAWS_PAIRS = 300
_WEAK_WRITERS = 0.12


def outside_examples(folder: Path, seed: int = 0) -> list[Example]:
    groups = list(request_groups(folder))
    Random(seed).shuffle(groups)
    requests = [request for request, _ in groups]
    rated = list(_parabank(folder, Random(seed)))
    sentences = sorted({example.written.prompt.text for example in rated})
    return [
        *_honest_requests(groups[:_REQUEST_SETS], requests, Random(seed)),
        *islice(_answered(groups[::-1], Random(seed)), _ANSWERED_SETS),
        *_cheated(requests, _CHEATED_SETS, Random(seed)),
        *_cheated(sentences, _CHEATED_SETS // 2, Random(seed)),
        *rated,
        *_stsb(folder, Random(seed)),
        *_paws(folder, Random(seed)),
    ]


def _labelled(text: str, *labels: str) -> Labelled:
    return text, frozenset([*labels, "incorrect"] if labels else ())


def _example(prompt: str, texts: Sequence[Labelled]) -> Example:
    return Example(
        written=WrittenSet(prompt=Prompt(text=prompt), texts=tuple(text for text, _ in texts)),
        labels=tuple(labels for _, labels in texts),
    )


def _punctuated(text: str, random: Random) -> str:
    """CLINC150 is all in lower case with no full stop, which would give its texts away."""
    if random.random() < 0.3:
        return text
    asks = text.startswith(("wh", "how", "can ", "could ", "is ", "are ", "do ", "does ", "will "))
    cased = " ".join(
        word.capitalize() if word.split("'")[0] == "i" else word for word in text.split()
    )
    return cased + ("?" if asks else ".") * (random.random() < 0.6)


def _honest_requests(
    groups: Sequence[tuple[str, list[str]]], requests: Sequence[str], random: Random
) -> Iterator[Example]:
    """Good work with a mistake here and there, and a few writers who make one in every text."""
    for prompt, alike in groups:
        is_weak = random.random() < _WEAK_WRITERS
        texts = []
        for text in random.sample(alike, 3):
            if is_weak:
                wanted = random.choice((["linguistic"], ["linguistic", "misspelling"]))
            else:
                choices: tuple[list[str], ...] = ([], ["semantic"], ["linguistic"], ["misspelling"])
                wanted = random.choices(choices, (62, 24, 11, 3))[0]
            made = []
            for label in wanted:
                if slipped := with_slip(label, text, prompt, random.choice(requests), random):
                    text = slipped
                    made.append(label)
            texts.append(_labelled(_punctuated(text, random), *made))
        yield _example(_punctuated(prompt, random), texts)


def _answered(groups: Sequence[tuple[str, list[str]]], random: Random) -> Iterator[Example]:
    for prompt, alike in groups:
        replies = {reply: None for text in (prompt, *alike) if (reply := reply_to(text, random))}
        if len(replies) >= 3:
            chosen = random.sample(list(replies), 3)
            texts = [_labelled(_punctuated(reply, random), "answering") for reply in chosen]
            yield _example(_punctuated(prompt, random), texts)


def _cheated(prompts: Sequence[str], count: int, random: Random) -> Iterator[Example]:
    for prompt in random.sample(prompts, min(count, len(prompts))):
        texts = cheated_texts(prompt, random.choices(prompts, k=3), random)
        yield _example(prompt, [_labelled(text, "cheating") for text in texts])


def _parabank(folder: Path, random: Random) -> Iterator[Example]:
    """Only clear ratings are kept. A machine's mistakes count as honest ones."""
    by_source: dict[str, list[Labelled]] = defaultdict(list)
    for row in parabank_halves(folder)[0]:
        meaning, grammar = mean_rating(row["meaning_0_100"]), mean_rating(row["grammar_0_2"])
        if (
            meaning is None
            or grammar is None
            or normalise(row["source"]) == normalise(row["target"])
        ):
            continue
        labels = ["semantic"] * (meaning < 60) + ["linguistic"] * (grammar < 1.5)
        if labels or (meaning >= 85 and grammar >= 1.9):
            by_source[row["source"]].append(_labelled(row["target"], *labels))
    for source, texts in by_source.items():
        chosen = random.sample(texts, min(_PARABANK_TEXTS, len(texts)))
        for start in range(0, len(chosen), 3):
            yield _example(source, chosen[start : start + 3])


def _stsb(folder: Path, random: Random) -> Iterator[Example]:
    rows = read_rows(folder / STSB, "source", "target", "score", "split")
    for least, most, labels in ((4.6, 5.0, ()), (2.4, 3.4, ("semantic",))):
        fitting = [
            row
            for row in rows
            if row["split"] == "train" and least <= float(row["score"]) <= most
            if normalise(row["source"]) != normalise(row["target"])
        ]
        for row in random.sample(fitting, min(_STSB_PAIRS, len(fitting))):
            yield _example(row["source"], [_labelled(row["target"], *labels)])


def _paws(folder: Path, random: Random) -> Iterator[Example]:
    """Pairs that share nearly all their words, so that only the order tells."""
    rows = read_rows(folder / PAWS, "source", "target", "label")
    short = [row for row in rows if len(row["source"].split()) <= 18]
    for row in random.sample(short, min(_PAWS_PAIRS, len(short))):
        source, target = (_untokenised(row[side]) for side in ("source", "target"))
        if normalise(source) != normalise(target):
            yield _example(source, [_labelled(target, *["semantic"] * (row["label"] == "0"))])


def _untokenised(text: str) -> str:
    for mark in (",", ".", ")", "'s"):
        text = text.replace(f" {mark}", mark)
    return text.replace("( ", "(")
