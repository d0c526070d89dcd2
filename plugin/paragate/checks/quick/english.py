"""The quick advice on English: spelling, language, closeness and subject."""

from paragate.checks.context import Context
from paragate.checks.quick import messages, slots
from paragate.checks.quick.closeness import closeness_hint
from paragate.checks.quick.frozen import frozen_hint
from paragate.checks.quick.meaning import Encoder, Meaning
from paragate.checks.quick.proofreader import Proofreader
from paragate.checks.quick.wording import Wording
from paragate.checks.results import Hint
from paragate.checks.set_hints import Shown, shown_in
from paragate_workers.patterns.case import Case
from paragate_workers.text import normalise
from paragate_workers.work import Prompt, WrittenSet


class EnglishCoach:
    def __init__(self, proofreader: Proofreader, encoder: Encoder, prompt: Prompt) -> None:
        self._proofreader = proofreader
        self._prompt = prompt.text
        self._wording = Wording.of(prompt)
        self._is_english = proofreader.is_english(prompt)
        self._meaning = Meaning(self._wording, prompt.accept, proofreader.lexicon, encoder)
        self._off_subject = messages.OFF_SUBJECT[prompt.accept]

    def normalise(self, text: str) -> str:
        return normalise(text)

    def changed_into(self, slot: slots.Slot, text: str) -> tuple[int, int] | None:
        return slots.changed_into(slot, text, self._wording.vocabulary)

    def patterns(self, written: WrittenSet, context: Context[Case]) -> Shown:
        history, peers = context.history, context.peers
        return shown_in(
            Case(written=written, history=history, peers=peers, is_english=self._is_english)
        )

    def advise(self, text: str, normalised: str) -> list[Hint]:
        folded, wording = normalised.split(" "), self._wording
        hints = []
        if self._is_english:
            reading = self._proofreader.read(text, folded, wording)
            if reading.language.foreign:
                return [messages.not_in("English")]
            hints = [hint for slip in reading.slips if (hint := messages.about_slip(slip, text))]
            if frozen := frozen_hint(self._prompt, text):
                hints.append(frozen)
        if close := closeness_hint(folded, wording.words, wording.vocabulary):
            hints.append(close)
        # A misspelt word misleads the encoder, so meaning waits until the spelling is mended.
        warned = any(hint.severity == "warn" for hint in hints)
        if self._is_english and not warned and self._meaning.changes_subject(folded):
            hints.append(self._off_subject)
        return hints
