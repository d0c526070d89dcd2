"""Keys pressed at random instead of words. Judged by shape, so that no language is favoured."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from paragate_workers.patterns.case import Case
from paragate_workers.patterns.pattern import Advice, Pattern
from paragate_workers.wording import quoted
from paragate_workers.work import Finding

KIND = "keyboard_mashing"

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {pair for row in _ROWS for keys in (row, row[::-1]) for pair in pairwise(keys)}
_HOME_ROW = frozenset(_ROWS[1])
_ONE_SOUND = re.compile(r"t?sch|t?ch|ght|[cgpstw]h|ck|ng|[cdrs]z")
_CONSONANTS = re.compile(r"[b-df-hj-np-tv-xz]+")
_HELD_KEY = re.compile(r"([^\dー])\1{3,}")  # ー draws out a Japanese vowel
_MASHED_LETTERS = 6


def find(case: Case) -> Iterator[Finding]:
    given = set(case.prompt)
    messages = {}
    for index, written in enumerate(case.written.texts):
        new = [word for word in case.texts.get(index, ()) if word not in given]
        mashed = [word for word in new if _is_mashed(word)]
        letters = sum(map(len, mashed))
        if letters >= _MASHED_LETTERS and 2 * letters > sum(map(len, new)):
            messages[index] = f"Paraphrase {index + 1} has {quoted(mashed)} in place of words."
        elif case.prompt and index not in case.texts and written.strip():
            messages[index] = f"Paraphrase {index + 1} has no words, only {quoted(written)}."
    return case.report(KIND, messages)


@lru_cache(maxsize=2048)  # a draft's words come again with every keystroke
def _is_mashed(word: str) -> bool:
    if 3 * sum(len(run[0]) for run in _HELD_KEY.finditer(word)) >= 2 * len(word):
        return True
    if len(word) < 4 or not (word.isascii() and word.isalpha()):
        return False
    longest_run = max(map(len, _CONSONANTS.findall(_ONE_SOUND.sub("x", word))), default=0)
    if longest_run >= 6 or longest_run == len(word) == 5:
        return True
    steps = [pair for pair in pairwise(word) if pair[0] != pair[1]]
    along_a_row = sum(pair in _NEIGHBOURS for pair in steps)
    if along_a_row >= 3 and along_a_row >= 0.85 * len(steps):
        return True
    return len(word) >= 8 and (_HOME_ROW.issuperset(word) or 3 * len(set(word)) <= len(word))


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="certain",
    rule="Write real words, with no random keys or stray letters.",
    advice=Advice("real_words", "Please write each of these in real words."),
    is_gibberish=True,
    any_language=True,
)
