"""The words of a text that can be misspelt, with their places."""

from typing import NamedTuple

import regex

from paragate_workers.text import words

_CHUNK = regex.compile(r"\S+")
# A possessive or a contraction is judged by the word before its ending.
_WORD = regex.compile(
    r"(\p{L}[\p{L}\p{M}]*(?:['’](?!(?i:s|d|m|ll|re|ve)\b)[\p{L}\p{M}]+)*)(?:['’]\p{L}+)*"
)
# Addresses, handles, file names, labels ("planB") and anything with a digit follow no dictionary.
_CODE = regex.compile(r"[\p{N}@#_\\=&]|://|^\W*[/~]|\p{L}\.\p{Ll}|\p{Ll}{2}\p{Lu}\b")
_SENTENCE_ENDS = (".", "!", "?")


class Token(NamedTuple):
    text: str
    key: str  # as `words` folds it
    start: int
    end: int
    is_name: bool  # by its capitals


def tokens(text: str) -> list[Token]:
    # Capitals mark a name only where the writer does not use them throughout.
    capitals_count = not (text.isupper() or (text.istitle() and text.count(" ") > 2))
    found = []
    opens_sentence = True
    for chunk in _CHUNK.finditer(text):
        piece = chunk[0]
        if piece.isascii() and piece.isalpha() and piece.islower():
            found.append(Token(piece, piece, *chunk.span(), False))
        elif not _CODE.search(piece):
            for word in _WORD.finditer(text, *chunk.span()):
                marked = word[1][1:] if opens_sentence else word[1]
                is_name = capitals_count and marked != marked.lower()
                found.append(Token(word[1], "".join(words(word[1])), *word.span(1), is_name))
                opens_sentence = False
        # A short word before a full stop is an abbreviation, and a name follows: "Dr. Okafor".
        opens_sentence = piece.endswith(_SENTENCE_ENDS) and not (piece.istitle() and len(piece) < 6)
    return found
