"""Openings that talk about the sentence in place of restating it: "This sentence says that…"."""

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from paragate.checks.results import Hint

_CHARACTERS_READ = 120
_WORD = regex.compile(r"\p{L}+(?:['’]\p{L}+)?")
_TEXT = "sentence|statement|passage|paragraph|phrase|prompt|original|text|author|writer|quote"
_SAYS = (
    "says|say|said|saying|means|mean|meaning|states|stating|explains|explaining|describes"
    "|describing|(?:talks|talking|talkin|talk) about|(?:tells|telling) (?:us|you|me)"
)
_ASIDE = "(?:(?:basically|just|simply|really|mainly|is|trying to) )*"
_OPENING = regex.compile(
    rf"(?:(?:so|well|ok|okay|basically|i think|i believe|that) )*(?:"
    rf"what (?:(?:this|the) (?:{_TEXT}|one)|this|it|its) {_ASIDE}(?:{_SAYS}) is"
    rf"|(?:this|the|that) (?:{_TEXT}) {_ASIDE}(?:{_SAYS}|is about|asks|asking)"
    rf"|in (?:this|the) (?:{_TEXT}|one) (?:it|its|they|theyre|he|she) {_ASIDE}(?:{_SAYS})"
    rf"|(?:this one|this|it|its) {_ASIDE}(?:saying|talking about|talkin about|(?:{_SAYS}) that)"
    rf"|(?:this one|this|it) {_ASIDE}(?:says|means|talks about)"
    rf"|according to (?:this|the) (?:{_TEXT})"
    r"|in (?:other|my own) words"
    r"|(?:another|a different|one) way (?:to say|of saying|to put) (?:this|it|that) is"
    r"|(?:my|the|a) paraphrase (?:is|would be)"
    r") (?:that )?"
)
_ABOUT_A_TEXT = regex.compile(rf"(?i)\W*(?:in |according to )?(?:the|this|that|an?) (?:{_TEXT})\b")
_LONG_WORDS = sorted(set(regex.findall("[a-z]{6,}", _OPENING.pattern)))
_FIRST_WORDS = frozenset(
    [
        "so",
        "well",
        "ok",
        "okay",
        "basically",
        "i",
        "that",
        "what",
        "this",
        "the",
        "in",
        "it",
        "its",
        "according",
        "another",
        "a",
        "one",
        "my",
    ]
)


def opening_length(prompt: str, text: str) -> int:
    """In code points. It is 0 with no such opening, and where the prompt speaks of a text too."""
    length = _opening(text)
    return 0 if length and _reports_speech(prompt) else length


def frozen_hint(prompt: str, text: str) -> Hint | None:
    if not (end := opening_length(prompt, text)):
        return None
    message = "Leave out this opening, and write only the paraphrase itself."
    return Hint(kind="frozen_opening", severity="info", message=message, start=0, end=end)


def _reports_speech(prompt: str) -> bool:
    return bool(_opening(prompt) or _ABOUT_A_TEXT.match(prompt, 0, _CHARACTERS_READ))


def _opening(text: str) -> int:
    first = _WORD.search(text, 0, _CHARACTERS_READ)
    if not first or _folded(first[0]) not in _FIRST_WORDS:
        return 0
    found = list(_WORD.finditer(text, 0, _CHARACTERS_READ))
    match = _OPENING.match("".join(_mended(_folded(word[0])) + " " for word in found))
    return found[match[0].count(" ") - 1].end() if match else 0


def _folded(word: str) -> str:
    return word.casefold().replace("'", "").replace("’", "")


def _mended(word: str) -> str:
    """A long word may be one slip away: "sentance"."""
    if len(word) < 6:
        return word
    near = process.extractOne(word, _LONG_WORDS, scorer=OSA.distance, score_cutoff=1)
    return near[0] if near else word
