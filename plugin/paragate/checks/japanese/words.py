"""Japanese words, by Sudachi. Spaces and punctuation are optional, so neither marks a word."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from sudachipy import Dictionary, Morpheme, SplitMode, Tokenizer

from paragate.checks.japanese.script import GAP
from paragate_workers import text as plain

NAME, NUMBER = "固有名詞", "数詞"

_CHARACTERS_A_CALL = 1_000  # Sudachi takes 64 KB after normalising, which can lengthen a text
_ATTACHED = frozenset({"助詞", "助動詞", "接尾辞"})  # particles, auxiliaries and suffixes
_CONTENT = frozenset({"名詞", "動詞", "形容詞", "形状詞", "副詞"})
_CARRY_AN_AUXILIARY = frozenset({"名詞", "動詞", "助動詞", "接続助詞"})
# Nouns, verbs and adverbs that only soften a request or hold a clause together.
_COURTESY = frozenset(
    {"願う", "頂戴", "下さる", "頂く", "致す", "為る", "どうぞ", "宜しい", "宜しく", "一寸", "こと"}
)

_per_thread = threading.local()


class Word(NamedTuple):
    key: str  # as written, with width and case folded
    lemma: str  # the same for every spelling and inflection: 三 and 3, おしえ and 教える
    reading: str
    part: str  # of speech, then its subclass, in UniDic's terms
    subpart: str
    is_attached: bool  # to the word before it
    is_content: bool
    start: int
    end: int


@cache
def _dictionary() -> Dictionary:
    return Dictionary(dict="small")


def _tokenizer() -> Tokenizer:
    if not hasattr(_per_thread, "tokenizer"):  # one cannot be shared between threads
        _per_thread.tokenizer = _dictionary().tokenizer(SplitMode.A)
    tokenizer: Tokenizer = _per_thread.tokenizer
    return tokenizer


def analyse(text: str) -> list[Word]:
    """The words of `text` with their places in it, leaving out punctuation."""
    gaps = {place for gap in GAP.finditer(text) for place in range(*gap.span())}
    places = [place for place in range(len(text)) if place not in gaps]
    found: list[Word] = []
    for offset, morpheme in _morphemes("".join(text[place] for place in places)):
        if key := plain.normalise(morpheme.surface()):
            span = places[offset + morpheme.begin()], places[offset + morpheme.end() - 1] + 1
            found.append(_word(key, morpheme, span, found[-1] if found else None))
    return found


def words(text: str) -> list[str]:
    return [word.key for word in analyse(text)]


def phrases(sentence: Sequence[Word]) -> list[list[Word]]:
    """A word or a compound with its particles and endings: what Japanese is free to reorder."""
    found: list[list[Word]] = []
    for word in sentence:
        before = found[-1][-1].part if found else None
        is_compound = word.part == "名詞" and before in ("名詞", "接尾辞")
        if before and (word.is_attached or is_compound or before == "接頭辞"):
            found[-1].append(word)
        else:
            found.append([word])
    return found


def _morphemes(text: str) -> Iterator[tuple[int, Morpheme]]:
    for offset in range(0, len(text), _CHARACTERS_A_CALL):
        for morpheme in _tokenizer().tokenize(text[offset : offset + _CHARACTERS_A_CALL]):
            yield offset, morpheme


def _word(key: str, morpheme: Morpheme, span: tuple[int, int], before: Word | None) -> Word:
    part, subpart, *_ = morpheme.part_of_speech()
    lemma = morpheme.normalized_form()
    if morpheme.is_oov() and subpart == "普通名詞":
        subpart = NAME  # a noun that the dictionary lacks is mostly one
    # くれる is a verb of its own in 本をくれる, and an ending in 教えてくれる.
    is_ending = subpart == "助動詞語幹" or (
        subpart == "非自立可能"
        and before is not None
        and not _CARRY_AN_AUXILIARY.isdisjoint((before.part, before.subpart))
    )
    is_attached = part in _ATTACHED or is_ending
    return Word(
        key=key,
        lemma=lemma,
        reading=morpheme.reading_form(),
        part=part,
        subpart=subpart,
        is_attached=is_attached,
        is_content=part in _CONTENT and not is_attached and lemma not in _COURTESY,
        start=span[0],
        end=span[1],
    )
