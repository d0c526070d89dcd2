"""English, which has every check."""

from pathlib import Path

from paragate.checks.languages.language import Assesses, GivesHints, Language
from paragate_workers.text import words


def _load_hints(models_folder: Path | None) -> GivesHints:
    from paragate.checks.quick.hints import QuickHints

    return QuickHints.load(models_folder)


def _load_assessor(models_folder: Path | None) -> Assesses:
    from paragate.checks.assessor import Assessor

    return Assessor.load(models_folder)


ENGLISH = Language(
    code="en",
    name="English",
    words=words,
    load_hints=_load_hints,
    load_assessor=_load_assessor,
    accepts_intent=True,
)
