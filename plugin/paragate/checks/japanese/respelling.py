"""The encoders hardly read a sentence in kana alone, which is how many learners write."""

import regex

from paragate.checks.japanese.words import analyse

_KANJI = regex.compile(r"\p{Han}")
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


def respelt_like(text: str, other: str) -> str:
    """If `text` has no kanji, with those of `other` for the words that they share."""
    if _KANJI.search(text):
        return text
    spellings = {
        word.reading.translate(_TO_HIRAGANA): other[word.start : word.end]
        for word in analyse(other)
        if word.is_content and len(word.reading) > 1
    }
    if not spellings:
        return text
    longest_first = sorted(spellings, key=len, reverse=True)
    sounds = regex.compile("|".join(map(regex.escape, longest_first)), cache_pattern=False)
    return sounds.sub(lambda sound: spellings[sound[0]], text)
