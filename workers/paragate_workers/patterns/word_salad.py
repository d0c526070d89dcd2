"""The prompt's keywords strung together, with vague or spare words to make them look new.

A terse writer also leaves out the small words, but to say the same in fewer.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from paragate_workers.patterns.case import Case, Words
from paragate_workers.patterns.padding import unpadded
from paragate_workers.patterns.pattern import USUAL_WAY, Advice, Pattern
from paragate_workers.text import words
from paragate_workers.wording import in_brief, quoted
from paragate_workers.work import Finding

KIND = "word_salad"

_LINKS = frozenset(
    words(
        "a an the my your our his her their its this that these those some any i im id me you we"
        " us he she it they them is are was were be been am do does did has have had can could"
        " will would should to of in on at by for from with near about into as and or but if not"
        " no what whats where wheres when which who how hows why there through throughout around"
        " between after before over under up out off via within"
    )
)
_VAGUE = frozenset(words("thing things thingy stuff whatever blah etc"))
_PAUSE = re.compile(r"[,:;>→–—]\s|\s-\s")  # it does the work of a linking word
_SPARE_WORDS = 2  # beyond the number of the prompt's keywords
_JUMBLED = 2  # steps back in the prompt; moving one phrase takes one
_A_FULL_SET = 3
_TEXTS_IN_A_ROW = 4


def find(case: Case) -> Iterator[Finding]:
    if (salads := _salads(case)) and (
        len(case.texts) >= _A_FULL_SET or case.has_run(_salads, _TEXTS_IN_A_ROW)
    ):
        yield Finding(kind=KIND, message=in_brief(salads))


def _salads(case: Case) -> list[str]:
    salads = [
        f"Paraphrase {index + 1}, {quoted(written)}, is a string of keywords."
        for index, text in case.texts.items()
        if _is_salad(case.prompt, text, written := case.written.texts[index])
    ]
    return salads if 2 * len(salads) > len(case.texts) else []


def _is_salad(prompt: Words, text: Words, written: str) -> bool:
    links = sum(word in _LINKS for word in text)
    if 3 * links > len(text) or len(text) < 3:
        return False
    if not _VAGUE.isdisjoint(set(text).difference(prompt)):
        # "Thing" may be the best word that a learner has, but then it stands in a sentence.
        return not links or (text[-1] in _VAGUE and text[-2] not in _LINKS)
    keywords = [word for word in prompt if word not in _LINKS]
    if links >= len(prompt) - len(keywords) or _PAUSE.search(written):
        return False
    kept = [keywords.index(word) for word in text if word in keywords]
    spare = len(unpadded(text)) - links - len(keywords)
    if len(set(kept)) == len(keywords) and sum(a > b for a, b in pairwise(kept)) >= _JUMBLED:
        return spare > 0
    return not links and spare >= _SPARE_WORDS and 2 * len(kept) >= len(keywords)


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="holds",
    habit=USUAL_WAY,
    rule="Write what a person would say, not a string of keywords.",
    advice=Advice("keywords", "These read as strings of keywords. How would a person say it?"),
    could_show=lambda case: len(case.texts) < _A_FULL_SET and bool(_salads(case)),
)
