"""The languages that a project or a file can be in. Each is a module here, named in LANGUAGES."""

from collections.abc import Collection

from paragate.checks.languages.english import ENGLISH
from paragate.checks.languages.japanese import JAPANESE
from paragate.checks.languages.language import Language

__all__ = ["DEFAULT", "LANGUAGES", "Language", "other_languages"]

LANGUAGES = {language.code: language for language in (ENGLISH, JAPANESE)}
DEFAULT = ENGLISH


def other_languages(prompts: Collection[str], chosen: Language) -> dict[Language, int]:
    """How many of the prompts are plainly in each language that was not chosen."""
    others = (language for language in LANGUAGES.values() if language is not chosen)
    return {other: count for other in others if (count := sum(map(other.is_written_in, prompts)))}
