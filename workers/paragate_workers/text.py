"""The one way that texts are compared: by words, ignoring case and punctuation."""

import re
import unicodedata

import regex

# Marks belong to their word: in Hindi or Thai they are the vowels.
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
_ASCII_WORD = re.compile(r"[a-z0-9]+")

MARKED_SLOT = re.compile(r"\[\[([^\[\]]+)\]\]")  # how a requester writes one in a prompt


def words(text: str) -> list[str]:
    if text.isascii():  # the same words, three times as fast
        return _ASCII_WORD.findall(text.lower().replace("'", ""))
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _WORD.findall(folded.replace("'", "").replace("’", ""))


def normalise(text: str) -> str:
    is_plain_word = text.isascii() and text.isalnum()
    return text.lower() if is_plain_word else " ".join(words(text))
