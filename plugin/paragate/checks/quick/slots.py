"""Whether the values that must survive a paraphrase did."""

import unicodedata
from bisect import bisect
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from paragate import limits
from paragate_workers.work import Prompt

# Latin words and numbers match whole. Other scripts match letter by letter, since many write
# no spaces or attach particles and endings to a name.
_UNIT = regex.compile(r"\p{Latin}+|\d+(?:\.\d+)*|[\p{L}\p{N}][\u3099\u309a]?")
# The marks that voice kana are no accents: パリ is Paris and バリ is Bali.
_IGNORED = regex.compile(r"[^\P{M}\u3099\u309a]+|\p{Cf}+|(?<=\d),(?=\d{3}(?!\d))")
_INSIDE_WORD = regex.compile(r"(?<=[\p{L}\p{N}])[-.'’_/]+(?=\p{L})|(?<=\d)-(?=\d)")
_POSSESSIVE = regex.compile(r"['’]s$", regex.IGNORECASE)
_WRITTEN_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_NUMBER_NAMES = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {name: str(number) for number, name in enumerate(_NUMBER_NAMES.split())}
_LONGEST_NEAR_MISS = 100


def _readings(text: str) -> set[str]:
    """The text's units between spaces, with punctuation as a break and with it closed up."""
    if not text.isascii() or "," in text:
        text = _IGNORED.sub("", unicodedata.normalize("NFKD", text))
    text = text.casefold()
    return {f" {' '.join(_UNIT.findall(form))} " for form in {text, _INSIDE_WORD.sub("", text)}}


@dataclass(frozen=True, kw_only=True)
class Slot:
    value: str
    forms: frozenset[str]  # empty for a value with no letter or digit, which must occur as it is

    @classmethod
    def of(cls, value: str) -> "Slot":
        forms = _readings(value) | _readings(_POSSESSIVE.sub("", value))
        forms |= _readings(value.replace(" ", ""))
        forms |= {f"{form[:-1]}s " for form in forms if len(form) > 4}  # "Annas", for "Anna's"
        return cls(value=value, forms=frozenset(form for form in forms if form.strip()))


def slot_values(prompt: Prompt) -> list[str]:
    """The distinct values, up to more text than any prompt can hold."""
    values = [value for value in dict.fromkeys(map(str.strip, prompt.slots)) if value]
    return values[: bisect(list(accumulate(map(len, values))), 2 * limits.TEXT_CHARACTERS)]


@lru_cache(maxsize=64)
def enforced_slots(prompt: Prompt) -> tuple[Slot, ...]:
    """The slots that occur in the prompt: a worker cannot be asked to keep any other."""
    slots = tuple(map(Slot.of, slot_values(prompt)))
    absent = missing_slots(slots, prompt.text)
    return tuple(slot for slot in slots if slot not in absent)


def missing_slots(slots: tuple[Slot, ...], text: str) -> list[Slot]:
    if not slots:
        return []
    readings = "\n".join(_readings(text))
    return [
        slot
        for slot in slots
        if not (any(form in readings for form in slot.forms) if slot.forms else slot.value in text)
    ]


def changed_into(slot: Slot, text: str, prompt_words: frozenset[str]) -> tuple[int, int] | None:
    """The place of what looks like the slot, misspelt or written out, if there is one."""
    if len(slot.value) > _LONGEST_NEAR_MISS:
        return None
    wanted = _as_compared(_WRITTEN_WORD.findall(slot.value))
    written = list(_WRITTEN_WORD.finditer(text))
    length = wanted.count(" ") + 1
    places = {}
    for size in range(max(1, length - 1), length + 2):
        for first in range(len(written) - size + 1):
            phrase = [word[0] for word in written[first : first + size]]
            if size > 1 or phrase[0].casefold() not in prompt_words:
                place = written[first].start(), written[first + size - 1].end()
                places[place] = _as_compared(phrase)
    best = process.extractOne(wanted, places, scorer=OSA.distance, score_cutoff=len(wanted) // 4)
    return best[2] if best else None


def _as_compared(phrase: list[str]) -> str:
    return " ".join(_NUMBERS.get(word, word) for word in map(str.casefold, phrase))
