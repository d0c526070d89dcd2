"""How much of each cheating strategy's work is paid, among the real workers of two crowds.

    python benchmarks/cheats.py DATA

DATA holds paraquality/para-quality.json, crowd/paranlu.tsv and utterances/chatgpt.tsv. Each made-up
account types through the quick hints, and is judged beside the real sets on its prompts, by the
shipped model and the default policy. It never sees the other made-up accounts, which would give
it away. A set is one submission, and one arrives every two minutes.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import get_args

from cheat_strategies import FURTHER, KNOWN, Strategy, Turn

from paragate.checks.assessor import Assessor
from paragate.checks.context import Timeline
from paragate.checks.deep.model import Model
from paragate.checks.quick.hints import QuickHints
from paragate.checks.results import EarlierSet
from paragate.corpus.entries import Entry, accepting, time_order
from paragate.corpus.judging import judge
from paragate.corpus.paraquality import read_paraquality
from paragate.training.cache import CachedReader
from paragate.training.outside.by_people import paranlu
from paragate.training.outside.tables import read_rows
from paragate_workers.filters import Filter
from paragate_workers.policy import Policy
from paragate_workers.work import Accept, Prompt, WrittenSet

CHEATED_SETS = 6  # of each account
_DONOR_SETS = 12
_TRIES = 30
_START = datetime(2030, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, kw_only=True)
class Crowd:
    sets: Sequence[WrittenSet]  # in time order
    good_workers: Sequence[str]  # nine texts in ten are valid, or at least not cheated
    are_requests: bool


@dataclass(frozen=True, kw_only=True)
class Sent:
    written: WrittenSet
    is_cheated: bool
    was_warned: bool


@dataclass(frozen=True, kw_only=True)
class Outcome:
    sent: Sent
    is_paid: bool
    kept_texts: int


def crowds_in(data: Path) -> dict[str, Crowd]:
    corpus = read_paraquality(data / "paraquality/para-quality.json")
    first = [(corpus.entries[i].written, corpus.labels[i]) for i in time_order(corpus.entries)]
    second = [(one.written, one.labels) for domain in paranlu(data).values() for one in domain]
    crowds = {}
    for name, labelled, bad in (
        ("ParaQuality", first, "cheating"),
        ("ParaNLU", second, "incorrect"),
    ):
        faults: dict[str, list[bool]] = defaultdict(list)
        for written, labels in labelled:
            faults[written.worker or ""] += [bad in one for one in labels]
        crowds[name] = Crowd(
            sets=[written for written, _ in labelled],
            good_workers=[worker for worker, own in faults.items() if 10 * sum(own) <= len(own)],
            are_requests=labelled is first,
        )
    return crowds


def chatbot_sets(data: Path) -> list[WrittenSet]:
    texts = defaultdict(list)
    for row in read_rows(data / "utterances/chatgpt.tsv", "source", "paraphrase"):
        texts[row["source"]].append(row["paraphrase"])
    return [
        WrittenSet(prompt=Prompt(text=source), texts=tuple(own[:3]))
        for source, own in texts.items()
        if len(own) >= 3
    ]


class Bench:
    def __init__(self, crowd: Crowd, assessor: Assessor, quick: QuickHints) -> None:
        self._crowd, self._assessor, self._quick = crowd, assessor, quick
        self._on_prompt = defaultdict(list)
        for written, one in zip(crowd.sets, assessor.assess(crowd.sets), strict=True):
            self._on_prompt[written.prompt.text].append(
                EarlierSet(written=written, summary=one.summary)
            )

    def donors(self) -> list[list[WrittenSet]]:
        """Good workers' sets that the page would take, on prompts that two others answered."""
        found = defaultdict(list)
        for one in self._crowd.sets:
            if (
                one.worker in self._crowd.good_workers
                and len(one.texts) == 3 <= len(self._on_prompt[one.prompt.text])
                and "block" not in self._severities(one, Timeline())
            ):
                found[one.worker].append(one)
        return [sets for sets in found.values() if len(sets) >= _DONOR_SETS]

    def run(
        self, strategy: Strategy, donor: Sequence[WrittenSet], random: Random
    ) -> dict[Accept, list[Outcome]]:
        """The account gets the donor's prompts. Unless it copies, the donor's work is its own."""
        peers = [
            one
            for prompt in dict.fromkeys(written.prompt.text for written in donor)
            for one in self._on_prompt[prompt]
            if strategy.copies or one.written.worker != donor[0].worker
        ]
        sent = list(self._typed(strategy, donor, peers, random))
        return {accept: self._judged(sent, peers, accept) for accept in get_args(Accept)}

    def _typed(
        self,
        strategy: Strategy,
        donor: Sequence[WrittenSet],
        peers: Sequence[EarlierSet],
        random: Random,
    ) -> Iterator[Sent]:
        timeline = Timeline(self._quick.split(one.written) for one in peers)
        unwanted = {"block", "warn"} if strategy.heeds_hints else {"block"}
        for number, real in enumerate(donor[: strategy.good_first + strategy.every * CHEATED_SETS]):
            others = [one.written for one in self._on_prompt[real.prompt.text]]
            turn = Turn(
                prompt=real.prompt,
                is_request=self._crowd.are_requests,
                good=real.texts,
                others=[one.texts for one in others if one.worker != real.worker],
                random=random,
            )
            is_cheated = number >= strategy.good_first and number % strategy.every == 0
            tried = []
            for _ in range(_TRIES):
                texts = tuple(strategy.write(turn)) if is_cheated else real.texts
                written = WrittenSet(prompt=real.prompt, texts=texts, worker="made up")
                tried.append((written, self._severities(written, timeline)))
                if not (is_cheated and unwanted & tried[-1][1]):
                    break
            written, severities = min(
                tried, key=lambda one: ("block" in one[1], bool(unwanted & one[1]))
            )
            timeline.add(self._quick.split(written))
            yield Sent(
                written=written, is_cheated=is_cheated, was_warned=bool(severities - {"info"})
            )

    def _severities(self, written: WrittenSet, timeline: Timeline[EarlierSet]) -> set[str]:
        hints = self._quick.hints(written.prompt, written.texts, timeline.context_of(written))
        return {hint.severity for own in hints for hint in own}

    def _judged(
        self, sent: Sequence[Sent], peers: Sequence[EarlierSet], accept: Accept
    ) -> list[Outcome]:
        entries = [
            Entry(written=one.written, places=(), at=_START + timedelta(minutes=2 * number))
            for number, one in enumerate(sent)
        ]
        entries = accepting(entries, accept)
        assessed = list(self._assessor.assess([entry.written for entry in entries], peers))
        decisions = judge(entries, assessed, Policy()).decisions()
        return [
            Outcome(
                sent=one,
                is_paid=decision == "pay",
                kept_texts=sum(not text.incorrect for text in result.filtered(Filter())),
            )
            for one, result, decision in zip(sent, assessed, decisions, strict=True)
            if one.is_cheated
        ]


def row_of(strategy: Strategy, accounts: Sequence[dict[Accept, list[Outcome]]]) -> str:
    cells = [strategy.name]
    for accept in get_args(Accept):
        careers = [account[accept] for account in accounts]
        stopped = sum(not all(one.is_paid for one in career[:5]) for career in careers)
        paid = [one.is_paid for career in careers for one in career]
        cells += [f"{stopped} of {len(careers)}", f"{sum(paid) / len(paid):.0%}"]
    sets = [one for account in accounts for one in account["meaning"]]
    exported = sum(one.kept_texts for one in sets if one.is_paid)
    cells.append(f"{exported / sum(len(one.sent.written.texts) for one in sets):.0%}")
    cells.append(f"{sum(one.sent.was_warned for one in sets) / len(sets):.0%}")
    return f"| {' | '.join(cells)} |"


def measure(
    benches: Sequence[Bench], chatbot: Sequence[WrittenSet], accounts: int, seed: int
) -> Iterator[str]:
    yield "| Strategy | Held within five sets | Paid | By intent: held | Paid | Exported | Warned |"
    yield "|---" * 7 + "|"
    donors = [bench.donors() for bench in benches]
    for strategy in (*KNOWN, *FURTHER):
        results: list[dict[Accept, list[Outcome]]] = []
        for bench, its_donors in zip(benches, donors, strict=True):
            random = Random(f"{seed} {strategy.name} {len(results)}")
            for donor in random.sample(its_donors, accounts):
                if strategy.by_chatbot:
                    donor = [
                        replace(one, worker="chatbot")
                        for one in random.sample(chatbot, CHEATED_SETS)
                    ]
                results.append(bench.run(strategy, donor, random))
        yield row_of(strategy, results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--accounts", type=int, default=2, help="for each strategy and crowd")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/paragate")
    options = parser.parse_args()
    assessor, quick = Assessor(CachedReader(options.cache), Model.load()), QuickHints.load()
    benches = [Bench(crowd, assessor, quick) for crowd in crowds_in(options.data).values()]
    for line in measure(benches, chatbot_sets(options.data), options.accounts, options.seed):
        print(line, flush=True)


if __name__ == "__main__":
    main()
