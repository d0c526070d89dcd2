"""How much of a text cannot be understood."""

from functools import lru_cache

import regex

from paragate.checks.quick.proofreader import shared_proofreader
from paragate.checks.quick.suggestions import LONGEST_WORD
from paragate.checks.quick.tokens import tokens
from paragate.corpus.analysis.pairs import Mended
from paragate_workers.text import words

_CHARACTERS_READ = 1_000
_IN_USE_ZIPF = 2.5
_ODD = 5.0  # bits a letter, with the share of neighbouring keys; see LetterModel.mashing
_LETTERS = regex.compile(r"[a-z]+")
_STUTTER = regex.compile(r"(.{1,3})\1{3,}")


def garbage_share(mended: Mended) -> float:
    """By letters. A typo, a name, a number and another language can all be understood."""
    folded = words(mended.text[:_CHARACTERS_READ])
    if not folded:
        return 1.0
    if not any(map(_is_junk, folded)):
        return 0.0
    # A name may be odd, so long as some of the text around it is not.
    names = {token.key for token in tokens(mended.text[:_CHARACTERS_READ]) if token.is_name}
    known = set(words(mended.source))
    if any(not _is_junk(word) for word in folded if word not in names):
        known |= names
    junk = sum(len(word) for word in folded if word not in known and _is_junk(word))
    return junk / sum(map(len, folded))


@lru_cache(maxsize=2**14)
def _is_junk(word: str) -> bool:
    reader = shared_proofreader()
    letters = "".join(_LETTERS.findall(word))
    if not word.isascii() or len(letters) < 3:
        return False
    if _STUTTER.fullmatch(letters):
        return True
    if reader.lexicon.knows(letters) or reader.lexicon.zipf(letters) > _IN_USE_ZIPF:
        return False
    is_odd = len(letters) > LONGEST_WORD or reader.letters.mashing(letters) >= _ODD
    return is_odd and max(reader.languages.zipfs(letters).values(), default=0) < _IN_USE_ZIPF
