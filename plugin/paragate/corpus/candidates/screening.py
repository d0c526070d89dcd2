"""Holds a candidate to the checks that `paragate check` applies to a worker's text."""

from paragate.checks.languages import DEFAULT
from paragate.checks.languages.language import Assesses, Language
from paragate.checks.quick.proofreader import shared_proofreader
from paragate.checks.quick.wording import Wording
from paragate.corpus.candidates.generating import Candidate, Reason
from paragate_workers.text import words
from paragate_workers.work import Prompt, WrittenSet


class Screen:
    def __init__(self, language: Language, assessor: Assesses) -> None:
        self._language = language
        self._assessor = assessor

    def fault_of(self, prompt: Prompt, made: Candidate) -> Reason | None:
        """`prompt` is the candidate's source, with its slots."""
        if self._language is DEFAULT and _is_half_translated(prompt, made):
            return "wrong language"
        # Each alone: two systems that agree are not two workers who copy.
        [assessed] = self._assessor.assess([WrittenSet(prompt=prompt, texts=(made.paraphrase,))])
        labels = assessed.texts[0].labels
        if "translation" in labels:
            return "wrong language"
        if "semantic" in labels:
            return "changed meaning"
        return "otherwise incorrect" if labels else None


def _is_half_translated(prompt: Prompt, made: Candidate) -> bool:
    """A worker's one foreign word may be a typo. A translation model's was left untranslated."""
    # Where both sides are translations, neither vouches for the other's words.
    given = Wording.of(Prompt(text="", slots=prompt.slots) if made.original else prompt)
    texts = (made.source, made.paraphrase) if made.original else (made.paraphrase,)
    found = (shared_proofreader().read(text, words(text), given).language for text in texts)
    return any(
        one.foreign or one.borrows or (one.foreign_words and one.unknown_words) for one in found
    )
