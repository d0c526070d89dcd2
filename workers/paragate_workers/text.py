"""The one way that texts are compared: by words, ignoring case and punctuation."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")
_APOSTROPHES = re.compile("['’]")


def words(text: str) -> list[str]:
    return _WORD.findall(_APOSTROPHES.sub("", unicodedata.normalize("NFKC", text).casefold()))


def normalise(text: str) -> str:
    return " ".join(words(text))
