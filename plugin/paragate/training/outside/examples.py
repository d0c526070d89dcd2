"""Which outside examples the shipped model learns from, and how many of each."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import TypeVar

from paragate.training.examples import Example
from paragate.training.outside import by_people, by_rule, requests
from paragate.training.outside.tables import STSB, read_rows

Item = TypeVar("Item")

_MEANING = frozenset({"incorrect", "semantic", "cheating"})


def outside_examples(folder: Path, seed: int = 0) -> list[Example]:
    def shuffled(items: Iterable[Item]) -> list[Item]:
        listed = list(items)
        Random(seed).shuffle(listed)
        return listed

    def honest(groups: Iterable[requests.Group], sets: int) -> Iterator[Example]:
        return by_rule.honest_requests(shuffled(groups)[:sets], others, Random(seed))

    intents = requests.by_intent(folder)
    alike = shuffled(requests.same_words(intents))
    others = [request for request, _ in alike]
    free = list(requests.free_rewordings(folder))
    rated = list(by_people.parabank(folder, Random(seed)))
    sentences = sorted({example.written.prompt.text for example in rated})
    to_swap = shuffled(sorted({*others[::3], *_short_statements(folder)}))
    for_probes = [
        # Right, but for a slip here and there; from the same words to hardly any.
        *honest(alike, 800),
        *honest(free, 500),
        *honest(requests.short_requests(intents), 130),
        *(replace(one, unknown=_MEANING) for one in honest(requests.same_intent(intents), 450)),
        *islice(by_rule.terse(shuffled(free)[::-1], Random(seed)), 300),
        # Wrong, in nearly the same words.
        *by_rule.mistaken_for(shuffled(requests.look_alikes(intents))[:350], Random(seed)),
        *islice(by_rule.swapped(to_swap, Random(seed)), 300),
        *chain.from_iterable(by_people.paranlu(folder).values()),
    ]
    return [
        *(replace(example, probes_only=True) for example in for_probes),
        *islice(by_rule.answered(alike[::-1], Random(seed)), 120),
        *by_rule.cheated(others, 110, Random(seed)),
        *by_rule.cheated(sentences, 55, Random(seed)),
        *rated,
        *by_people.stsb(folder, Random(seed)),
        *by_people.paws(folder, Random(seed)),
    ]


def _short_statements(folder: Path) -> Iterator[str]:
    for row in read_rows(folder / STSB, "source", "split"):
        if row["split"] == "train" and len(row["source"].split()) <= 9:
            yield row["source"].rstrip(". ")
