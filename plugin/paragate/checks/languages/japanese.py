"""Japanese. The checks themselves are in `paragate.checks.japanese`."""

from pathlib import Path

from paragate.checks.japanese.script import is_japanese
from paragate.checks.languages.language import Assesses, GivesHints, Language


def _words(text: str) -> list[str]:
    from paragate.checks.japanese.words import words

    return words(text)


def _load_hints(models_folder: Path | None) -> GivesHints:
    from paragate.checks.japanese.coach import JapaneseCoach
    from paragate.checks.japanese.patterns import SplitSet
    from paragate.checks.quick.hints import QuickHints

    _words("あ")  # opens the dictionary now, so that no draft waits for it
    return QuickHints(JapaneseCoach, SplitSet)


def _load_assessor(models_folder: Path | None) -> Assesses:
    from paragate.checks.japanese.assessor import JapaneseAssessor

    return JapaneseAssessor.load(models_folder)


JAPANESE = Language(
    code="ja",
    name="Japanese",
    words=_words,
    load_hints=_load_hints,
    load_assessor=_load_assessor,
    is_written_in=is_japanese,
    extra_modules=("sudachipy", "sudachidict_small"),
    checks_off=("misspelling", "linguistic", "answering"),
)
