"""What the characters alone say of a text. This needs no dictionary, and so no extra."""

import unicodedata

import regex

from paragate_workers.text import normalise, words

_KANA = r"\p{Hiragana}\p{Katakana}ーｰ"
_OWN = rf"{_KANA}\p{{Han}}"
_HAS_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_OWN_LETTER = regex.compile(f"[{_OWN}]")
_OTHER_WORD = regex.compile(rf"[^\P{{L}}{_OWN}]+")
_BESIDE_GAP = rf"[{_OWN}\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f]"
GAP = regex.compile(rf"(?<={_BESIDE_GAP})\s++|(?<!\s)\s++(?={_BESIDE_GAP})")


def closed_up(text: str) -> str:
    """Without the spaces that stand beside kana, kanji or their punctuation."""
    return GAP.sub("", text)


def same_form(text: str) -> str:
    """Equal for texts that differ only in spaces, punctuation, width and case."""
    return closed_up(normalise(text))


def is_japanese(text: str) -> bool:
    """For certain: kanji with no kana may as well be Chinese."""
    return bool(_HAS_KANA.search(text)) and len(_OWN_LETTER.findall(text)) > len(
        _OTHER_WORD.findall(text)
    )


def is_foreign(text: str, prompt: str) -> bool:
    """Whether the prompt is Japanese and the text plainly is not."""
    if _HAS_KANA.search(text) or not is_japanese(prompt):
        return False
    # A terse Japanese sentence can be all kanji, with the prompt's names in Latin letters.
    text, prompt = " ".join(words(text)), " ".join(words(prompt))
    new_words = set(_OTHER_WORD.findall(text)) - set(_OTHER_WORD.findall(prompt))
    kanji = _OWN_LETTER.findall(text)
    unused_here = {one for one in kanji if not one.encode("cp932", "ignore")} - set(prompt)
    return len(new_words) > len(kanji) or bool(unused_here)


# An input method turns keys into kana and leaves the consonants that make no syllable.
_DEBRIS = regex.compile(r"(?:[\p{Hiragana}]{0,3}+[b-df-hj-np-tv-z;]++){3,}+\p{Hiragana}{0,3}+")
_HELD_KEY = regex.compile(r"([^\P{L}ーwW])\1{5,}+")  # a long vowel or a laugh is no mashing
_KANA_ROWS = ("あいうえお", "かきくけこ", "さしすせそ", "たちつてと", "なにぬねの")
_ALONG_THE_TABLE = regex.compile(f"(?:{'|'.join(_KANA_ROWS)}){{2,}}+")
_LATIN = regex.compile(r"[a-z]+")
_PARTICLES = frozenset({*"とやかのもにをではがへ", "から", "とか", "より", "または", "および"})


def mashed_spans(text: str, prompt: str) -> list[tuple[int, int]]:
    """The places of keys pressed at random, or held down, under an input method."""
    narrow = "".join(unicodedata.normalize("NFKC", one)[0] for one in text)
    given = unicodedata.normalize("NFKC", prompt).casefold()
    given_words = set(_LATIN.findall(given))
    debris = [run.span() for run in _DEBRIS.finditer(narrow) if _is_debris(run[0], given_words)]
    runs = (*_HELD_KEY.finditer(narrow), *_ALONG_THE_TABLE.finditer(narrow))
    return sorted({*debris, *(run.span() for run in runs if run[0].casefold() not in given)})


def _is_debris(run: str, given_words: set[str]) -> bool:
    # Abbreviations, as in "htmlとcssとphp", have particles between them.
    between = _LATIN.split(run)[1:-1]
    letters = sum(map(len, set(_LATIN.findall(run)) - given_words))
    return letters > 4 and not _PARTICLES.issuperset(between)
