"""Which of a corpus's prompts are beyond the language that it is read as."""

from collections.abc import Collection, Iterable

import regex

from paragate.checks.languages import DEFAULT, Language, other_languages
from paragate.checks.quick.proofreader import shared_proofreader
from paragate_workers.text import words
from paragate_workers.work import Prompt

_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")
_LATIN_WORDS = regex.compile(r"\p{Latin} +\p{Latin}")  # a lone name belongs to no language


def unjudged_prompts(prompts: Iterable[Prompt], language: Language) -> set[str]:
    """The English models read only English. The other languages' encoders read any."""
    if language is not DEFAULT:
        return set()
    return {prompt.text for prompt in prompts if not _is_english(prompt)}


def prompts_in_other_languages(prompts: Collection[str], chosen: Language) -> dict[Language, int]:
    """No script tells English, so here the proofreader does."""
    found = other_languages(prompts, chosen)
    if chosen is DEFAULT:
        return found
    latin = (one for one in prompts if _LATIN_WORDS.search(one) and not _OTHER_SCRIPT.search(one))
    english = sum(_is_english(Prompt(text=one)) for one in latin)
    return found | {DEFAULT: english} if english else found


def _is_english(prompt: Prompt) -> bool:
    return bool(words(prompt.text)) and shared_proofreader().is_english(prompt)
