"""The quick advice on Japanese. It runs no encoder, so meaning is left to the deep hints."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA

from paragate.checks.context import Context
from paragate.checks.japanese.patterns import SplitSet, patterns_of
from paragate.checks.japanese.script import is_foreign, mashed_spans, same_form
from paragate.checks.japanese.words import Word, analyse, words
from paragate.checks.quick import messages
from paragate.checks.quick.closeness import closeness_hint
from paragate.checks.quick.slots import Slot
from paragate.checks.results import Hint
from paragate.checks.set_hints import Shown
from paragate_workers.work import Prompt, WrittenSet

_MASHED_SHOWN = 3
_LONGEST_NEAR_MISS = 12  # words


class JapaneseCoach:
    def __init__(self, prompt: Prompt) -> None:
        self._prompt = prompt.text
        self._words = words(prompt.text)
        self._given = frozenset(self._words)

    def normalise(self, text: str) -> str:
        return same_form(text)

    def changed_into(self, slot: Slot, text: str) -> tuple[int, int] | None:
        """Finds とうきょう for 東京, 三時 for 3時 and シンガボール for シンガポール."""
        wanted, written = analyse(slot.value), analyse(text)
        if not 0 < len(wanted) <= _LONGEST_NEAR_MISS:
            return None
        runs = [
            run
            for size in range(1, len(wanted) + 3)
            for first in range(len(written) - size + 1)
            if not self._given.issuperset(_keys(run := written[first : first + size]))
        ]
        key, lemma, reading = _forms(wanted)
        for run in runs:
            its_key, its_lemma, its_reading = _forms(run)
            is_slip = OSA.distance(key, its_key, score_cutoff=1) == 1 and len(key) > 3
            if lemma == its_lemma or (reading and reading == its_reading) or is_slip:
                return run[0].start, run[-1].end
        return None

    def patterns(self, written: WrittenSet, context: Context[SplitSet]) -> Shown:
        return Shown(patterns_of(SplitSet(written), context, None))

    def advise(self, text: str, normalised: str) -> list[Hint]:
        if mashed := mashed_spans(text, self._prompt):
            return [messages.mashed(text, *span) for span in mashed[:_MASHED_SHOWN]]
        if is_foreign(text, self._prompt):
            return [messages.not_in("Japanese")]
        close = closeness_hint(words(text), self._words, self._given)
        return [close] if close else []


def _keys(run: Sequence[Word]) -> list[str]:
    return [word.key for word in run]


def _forms(run: Sequence[Word]) -> tuple[str, str, str]:
    lemma, reading = "".join(word.lemma for word in run), "".join(word.reading for word in run)
    return "".join(_keys(run)), lemma, reading
