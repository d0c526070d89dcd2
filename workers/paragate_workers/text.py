"""The one way that texts are compared: by words, ignoring case and punctuation."""

import unicodedata

import regex

# Marks belong to their word: in Hindi or Thai they are the vowels.
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")


def words(text: str) -> list[str]:
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _WORD.findall(folded.replace("'", "").replace("’", ""))


def normalise(text: str) -> str:
    return " ".join(words(text))
