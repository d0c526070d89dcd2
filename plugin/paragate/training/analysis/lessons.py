"""What each rating head learns from: public ratings, and pairs whose rating follows by rule."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from paragate.corpus.analysis.plain import plain_form
from paragate.training.analysis import samples
from paragate.training.analysis.perturbations import (
    generalised,
    negated,
    perturbed,
    roles_swapped,
    ungrammatical,
)
from paragate.training.analysis.samples import Rated
from paragate_workers.text import normalise

_MADE = 200


def similarity_lesson(folder: Path) -> list[Rated]:
    rated = samples.stsb(folder, "train")
    return [
        *rated,
        *_valued(((one.source, one.source) for one in rated[:_MADE]), 1.0, weight=0.3),
        *(
            replace(one, value=0.95 if one.value else 0.45, weight=0.15)
            for one in samples.paws(folder, "train")
        ),
    ]


def reversal_lesson(folder: Path, seed: int) -> list[Rated]:
    """The same words with the opposite sense, which raters of similarity let off lightly."""
    rated = samples.stsb(folder, "train")
    return [
        *_valued((one.pair for one in rated), 0.0),
        *_valued(((one.source, one.source) for one in rated[:_MADE]), 0.0),
        *_valued(_reversals(rated, Random(seed)), 1.0),
        *(replace(one, value=1 - one.value, weight=0.3) for one in samples.paws(folder, "train")),
    ]


def grammar_lesson(folder: Path, seed: int) -> list[Rated]:
    """Beside a rewording and beside themselves, so that the source makes no difference."""
    rated = samples.stsb(folder, "train")
    machine = samples.parabank(folder, "train", "grammar")
    sound = _short(one.text for one in [*machine, *rated[:_MADE]] if one.value == 1)
    sound += _short(one.source for one in rated[:_MADE])
    slipped = list(perturbed(sound, ungrammatical, Random(seed)))
    return [
        *(replace(one, weight=0.1) for one in machine),
        *(replace(one, weight=0.3) for one in samples.paraquality(folder, "train", "linguistic")),
        *_valued((one.pair for one in rated[: 2 * _MADE]), 0.95, weight=0.1),
        *_valued(((text, text) for text in sound), 1.0),
        *_valued(((text, text) for _, text in slipped), 0.0),
        *_valued(slipped[::2], 0.0),
    ]


def faithfulness_lesson(folder: Path, seed: int) -> list[Rated]:
    """Whether it will do as a paraphrase, which asks more than being similar."""
    rated = samples.stsb(folder, "train")
    graded = [*rated[::2], *samples.parabank(folder, "train", "meaning")]
    return [
        *samples.paraquality(folder, "train"),
        *samples.paws(folder, "train")[::2],
        *_valued(_reversals(rated, Random(seed)), 0.0, weight=0.5),
        *(replace(one, value=min(1, max(0, (one.value - 0.45) / 0.4))) for one in graded),
    ]


def made_entailments(folder: Path, seed: int) -> list[tuple[str, str]]:
    """Captions and what follows from them, so that a caption is not always a recaptioning."""
    random = Random(seed)
    pairs = samples.task_pairs(folder, "caption_mscoco", "train", whole=True)
    captions = (source for source, _ in reversed(pairs))
    return list(islice(perturbed(captions, generalised, random), 2 * _MADE))


def short_close_pairs(folder: Path) -> list[tuple[str, str]]:
    """Where entailments in people's own words are found. No source is one that tasks test on."""
    return [
        (plain_form(one.source), plain_form(one.text))
        for one in samples.stsb(folder, "train")
        if one.value >= 0.7 and _short([one.source]) and samples.split_of(one.source) == "train"
        if normalise(one.source) != normalise(one.text)
    ]


def _reversals(rated: list[Rated], random: Random) -> Iterator[tuple[str, str]]:
    alike = [one for one in rated if one.value >= 0.9]
    for change in (negated, roles_swapped):
        itself = perturbed(_short(one.source for one in rated), change, random)
        reworded = ((one.source, text) for one in alike if (text := change(one.text, random)))
        yield from islice(itself, _MADE // 2)
        yield from islice(reworded, _MADE // 2)


def _valued(pairs: Iterable[tuple[str, str]], value: float, weight: float = 1.0) -> list[Rated]:
    return [Rated(source=source, text=text, value=value, weight=weight) for source, text in pairs]


def _short(sentences: Iterable[str]) -> list[str]:
    return [one for one in dict.fromkeys(sentences) if len(one.split()) <= 16]
