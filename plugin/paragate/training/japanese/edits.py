"""Small edits of a Japanese sentence whose effect on its meaning is known.

Captions of one picture differ all over, so alone they teach that whatever looks alike is right.
Each edit gives None where it does not apply.
"""

from collections import defaultdict
from collections.abc import Iterable
from random import Random

import regex

from paragate.checks.japanese.words import Word, analyse, phrases

_END = r"(?=[。？]?$)"
_SAME_ENDINGS = (
    ("ています", ("ている", "ております", "てる")),
    ("でいます", ("でいる", "でおります")),
    ("があります", ("がある", "がございます")),
    ("がいます", ("がいる", "がおります")),
    ("です", ("だ", "である")),
    ("ですか", ("でしょうか",)),
    ("する", ("して", "してください", "してほしい", "してもらえますか")),
    ("てください", ("て", "てほしい", "ていただけませんか", "てくれる")),
    ("て", ("てください", "てくれませんか", "てもらいたい")),
)
_OPPOSITE_ENDINGS = (
    ("ます", ("ません",)),
    ("ている", ("ていない",)),
    ("です", ("ではありません",)),
    ("する", ("しない",)),
    ("してください", ("しないでください",)),
)
_CASES = frozenset("がをにでへ")


def reworded(text: str, random: Random) -> str | None:
    """The same meaning, more or less politely and in another order."""
    changed = _with_ending(text, _SAME_ENDINGS, random) or text
    changed = (_reordered(changed, random) if random.random() < 0.6 else None) or changed
    return changed if changed != text else None


def negated(text: str, random: Random) -> str | None:
    return _with_ending(text, _OPPOSITE_ENDINGS, random)


def cut_short(text: str, random: Random) -> str | None:
    """Without its first two or more phrases."""
    parts = phrases(analyse(text))
    return text[parts[random.randint(2, len(parts) - 2)][0].start :] if len(parts) > 4 else None


class Swapper:
    """Puts another word of the same class in the place of one."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._by_class: dict[str, list[Word]] = defaultdict(list)
        for text in texts:
            for word in _nouns(text):
                self._by_class[word.subpart].append(word)

    def swapped(self, text: str, source: str, random: Random) -> str | None:
        """The word is one that `source` has too, so the pair no longer agrees."""
        shared = {word.lemma for word in analyse(source)}
        if not (nouns := [word for word in _nouns(text) if word.lemma in shared]):
            return None
        # Names and numbers are few, and the encoders overlook them most.
        (old,) = random.choices(nouns, [1 if one.subpart == "普通名詞" else 4 for one in nouns])
        new = random.choice(self._by_class[old.subpart] or [old])
        return None if new.lemma in shared else text[: old.start] + new.key + text[old.end :]


def _nouns(text: str) -> list[Word]:
    return [word for word in analyse(text) if word.is_content and word.part == "名詞"]


def _with_ending(
    text: str, endings: Iterable[tuple[str, tuple[str, ...]]], random: Random
) -> str | None:
    for old, new in endings:
        if found := regex.search(old + _END, text):
            return text[: found.start()] + random.choice(new) + text[found.end() :]
    return None


def _reordered(text: str, random: Random) -> str | None:
    """Moves some of the last verb's arguments, with their modifiers, behind the others."""
    before = phrases(analyse(text))[:-1]
    if any(word.part == "動詞" for phrase in before for word in phrase):
        return None  # an argument may belong to another clause
    cuts = [phrase[-1].end for phrase in before if phrase[-1].key in _CASES]
    if len(cuts) < 2:
        return None
    cut, end = random.choice(cuts[:-1]), cuts[-1]
    return text[cut:end].lstrip("、") + text[:cut] + text[end:]
