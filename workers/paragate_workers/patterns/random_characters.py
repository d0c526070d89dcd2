"""The prompt, or a sibling, made to look new by a few stray characters."""

from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from paragate_workers.patterns import keyboard_mashing
from paragate_workers.patterns.case import Case, Words, dropped_from
from paragate_workers.patterns.pattern import Advice, Pattern
from paragate_workers.wording import in_brief, quoted
from paragate_workers.work import Finding

KIND = "random_characters"

_STRAY_CHARACTERS = 4
_LONG_WORD = 4  # "in" for "on" is a choice of word; "hotrl" for "hotel" is not
_ENDINGS = ("s", "es", "d", "ed", "ing")


def find(case: Case) -> Iterator[Finding]:
    if not case.texts:
        return
    first = min(case.texts)
    for name, base in (("the prompt", case.prompt), (f"paraphrase {first + 1}", case.texts[first])):
        changes = [
            f"Paraphrase {index + 1} is {name} with {change}."
            for index, text in case.texts.items()
            if (change := _stray_change(base, text))
        ]
        if case.is_most(len(changes)):
            yield Finding(kind=KIND, message=in_brief(changes))
            return


def _stray_change(base: Words, text: Words) -> str | None:
    if len(text) == len(base):
        changed = [(old, new) for old, new in zip(base, text, strict=True) if old != new]
        if 0 < len(changed) <= 2 and all(_is_garbled(old, new) for old, new in changed):
            return " and ".join(f"{quoted(new)} for {quoted(old)}" for old, new in changed)
    elif (added := dropped_from(text, base)) and all(map(_is_stray, added)):
        return f"{quoted(added)} added"
    return None


def _is_garbled(old: str, new: str) -> bool:
    shorter, longer = sorted((old, new), key=len)
    if not _is_alphabetic(old) or longer.removeprefix(shorter) in _ENDINGS:
        return False
    if added := dropped_from(new, old):
        return len(added) <= _STRAY_CHARACTERS and (len(old) >= _LONG_WORD or len(added) == 1)
    return len(old) >= _LONG_WORD and Levenshtein.distance(old, new, score_cutoff=1) == 1


def _is_stray(word: str) -> bool:
    is_one_key = len(set(word)) == 1 and word not in ("a", "i")
    return word.isascii() and (is_one_key or set(word).isdisjoint("aeiouy"))


def _is_alphabetic(word: str) -> bool:
    """In a script without letter case, one character can be a whole word."""
    return all(character.islower() for character in word if character.isalpha()) and word.islower()


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="blatant",
    rule=keyboard_mashing.PATTERN.rule,
    advice=Advice(
        "own_words", "Changing a few letters is not enough. How would you say it yourself?"
    ),
    is_gibberish=True,
    any_language=True,
)
