"""The words of the prompt, or of a sibling, in a jumbled order."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from paragate_workers.patterns import word_dropping
from paragate_workers.patterns.case import Case, Words
from paragate_workers.patterns.pattern import Advice, Pattern
from paragate_workers.wording import in_brief, quoted
from paragate_workers.work import Finding

KIND = "shuffled_words"

_PIECES = 4  # moving a phrase or two, as honest writers do, cuts a sentence into fewer


def find(case: Case) -> Iterator[Finding]:
    if not case.texts:
        return
    first = min(case.texts)
    for name, base in (("the prompt", case.prompt), (f"paraphrase {first + 1}", case.texts[first])):
        bag = Counter(base)
        reordered = {
            index: text
            for index, text in case.texts.items()
            if text != base and Counter(text) == bag
        }
        jumbled = sum(_is_jumbled(base, text) for text in reordered.values())
        if case.is_most(jumbled) or (jumbled and len(reordered) == len(case.texts) >= 3):
            orders = (
                f"Paraphrase {index + 1} is the words of {name} in another order: {quoted(text)}."
                for index, text in reordered.items()
            )
            yield Finding(kind=KIND, message=in_brief(orders))
            return


def _is_jumbled(base: Words, text: Words) -> bool:
    neighbours = set(pairwise(base))
    pieces = 1 + sum(pair not in neighbours for pair in pairwise(text))
    return pieces >= _PIECES and 2 * pieces > len(text)


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="blatant",
    rule=word_dropping.PATTERN.rule,
    advice=Advice("own_words", "Another order is not enough. How would you say it yourself?"),
    is_gibberish=True,
    any_language=True,
)
