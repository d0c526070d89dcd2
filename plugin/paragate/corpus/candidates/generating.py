"""Translate, translate back, and keep what passes the filters."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from paragate.checks.quick.slots import enforced_slots, missing_slots
from paragate.corpus.candidates.bleu import bleu, units
from paragate.corpus.candidates.route import Route
from paragate_workers.work import Prompt

if TYPE_CHECKING:
    from paragate.corpus.candidates.fluency import LanguageModel
    from paragate.corpus.candidates.translators import System

_PROMPTS_A_BATCH = 8

Reason = Literal[
    "improbable source",
    "not translated",
    "nothing new",
    "lost a slot",
    "low BLEU",
    "improbable",
    "wrong language",
    "changed meaning",
    "otherwise incorrect",
]


@dataclass(frozen=True, kw_only=True)
class Candidate:
    source: str
    paraphrase: str
    original: str | None  # the sentence of which both are translations
    model: str
    bleu: float
    perplexity: float | None = None


@dataclass(kw_only=True)
class Generator:
    route: Route
    systems: Sequence["System"]
    language_model: "LanguageModel"
    least_bleu: float
    most_perplexity: float
    fault_of: Callable[[Prompt, Candidate], Reason | None] | None = None
    dropped: Counter[Reason] = field(default_factory=Counter)

    def candidates(
        self, prompts: Sequence[Prompt], on_progress: Callable[[int], None]
    ) -> Iterator[Candidate]:
        make = self._round_trips if self.route.is_round_trip else self._translation_pairs
        for start in range(0, len(prompts), _PROMPTS_A_BATCH):
            batch = prompts[start : start + _PROMPTS_A_BATCH]
            seen: set[tuple[str, tuple[str, ...]]] = set()
            for prompt, made in make(batch):
                outcome = self._sift(prompt, made, seen)
                if isinstance(outcome, Candidate):
                    seen.add((made.source, units(made.paraphrase)))
                    yield outcome
                else:
                    self.dropped[outcome] += 1
            on_progress(len(batch))

    def _translation_pairs(self, batch: Sequence[Prompt]) -> Iterator[tuple[Prompt, Candidate]]:
        """The paper's way: two systems' translations of one sentence paraphrase each other."""
        probable = [one for one in batch if self._is_probable(one.text)]
        self.dropped.update(["improbable source"] * (len(batch) - len(probable)))
        texts = [one.text for one in probable]
        outputs = [system.outward.best(texts) for system in self.systems]
        backs = [system.back.best(out) for system, out in zip(self.systems, outputs, strict=True)]
        for prompt, first, second, *back in zip(probable, *outputs, *backs, strict=True):
            # A model that does not know the direction hands its input back, with a perfect BLEU.
            is_translated = units(prompt.text) not in (units(first), units(second))
            pair = Candidate(
                source=first,
                paraphrase=second if is_translated else "",
                original=prompt.text,
                model=" + ".join(system.name for system in self.systems),
                bleu=bleu(prompt.text, back[0]) * bleu(prompt.text, back[1]),
            )
            yield replace(prompt, text=first), pair

    def _round_trips(self, batch: Sequence[Prompt]) -> Iterator[tuple[Prompt, Candidate]]:
        texts = [one.text for one in batch]
        made = [self._round_trip(system, texts) for system in self.systems]
        for prompt, *its_own in zip(batch, *made, strict=True):
            yield from ((prompt, one) for one in its_own)

    def _round_trip(self, system: "System", texts: Sequence[str]) -> list[Candidate]:
        pivots = [
            pivot if units(pivot) != units(text) else ""
            for text, pivot in zip(texts, system.outward.best(texts), strict=True)
        ]
        returned = list(map(_first_new, texts, system.back.ranked(pivots)))
        # The first factor alone would favour copies; the second, a wrong first translation.
        return [
            Candidate(
                source=text,
                paraphrase=paraphrase,
                original=None,
                model=system.name,
                bleu=bleu(text, paraphrase) * bleu(pivot, again),
            )
            for text, pivot, paraphrase, again in zip(
                texts, pivots, returned, system.outward.best(returned), strict=True
            )
        ]

    def _sift(
        self, prompt: Prompt, made: Candidate, seen: set[tuple[str, tuple[str, ...]]]
    ) -> Candidate | Reason:
        source, paraphrase = units(made.source), units(made.paraphrase)
        if not (source and paraphrase):
            return "not translated"
        if paraphrase == source or (made.source, paraphrase) in seen:
            return "nothing new"
        if missing_slots(enforced_slots(prompt), made.paraphrase):
            return "lost a slot"
        if made.bleu < self.least_bleu:
            return "low BLEU"
        perplexity = None
        if self.language_model.language == self.route.language:
            machine_made = (made.source, made.paraphrase) if made.original else (made.paraphrase,)
            perplexity = round(max(map(self.language_model.perplexity, machine_made)), 1)
            if perplexity > self.most_perplexity:
                return "improbable"
        if self.fault_of and (fault := self.fault_of(prompt, made)):
            return fault
        return replace(made, bleu=round(made.bleu, 4), perplexity=perplexity)

    def _is_probable(self, source: str) -> bool:
        model = self.language_model
        return (
            model.language != self.route.source or model.perplexity(source) <= self.most_perplexity
        )


def _first_new(text: str, ranked: Sequence[str]) -> str:
    """The likeliest translation that is not the text again, if there is one."""
    return next((one for one in ranked if units(one) != units(text)), ranked[0] if ranked else "")
