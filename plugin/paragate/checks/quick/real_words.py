"""Slips that land on another word, which only the prompt gives away: "form" for its "from"."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA

from paragate.checks.quick.keyboard import are_neighbours
from paragate.checks.quick.lexicon import Lexicon, americanised
from paragate.checks.quick.wording import EDGE, Wording

_ENDINGS = ("s", "d", "r", "n")


def is_slip_for(word: str, meant: str) -> bool:
    """Whether the two are one keystroke apart, and not two forms of one word."""
    if len(meant) < 3 or OSA.distance(word, meant, score_cutoff=1) != 1:
        return False
    shorter, longer = sorted((word, meant), key=len)
    if len(shorter) < len(longer):
        inflected = longer[:-1] == shorter and longer.endswith(_ENDINGS)
    else:
        changed = [pair for pair in zip(word, meant, strict=True) if pair[0] != pair[1]]
        # A far key was chosen ("grey", "gray"), and so was a new first letter ("past", "last").
        if len(changed) == 1 and (word[0] != meant[0] or not are_neighbours(*changed[0])):
            return False
        inflected = word[:-1] == meant[:-1] and {word[-1], meant[-1]} <= {*_ENDINGS, "t"}
    if inflected or not (word + meant).isalpha():
        return False
    return meant not in americanised(word) and word not in americanised(meant)


def swapped_words(
    folded: Sequence[str], wording: Wording, lexicon: Lexicon
) -> Iterator[tuple[int, str, int]]:
    """Index, the prompt's word that stood in that place, and how many neighbours agree."""
    padded = [EDGE, *folded, EDGE]
    for index, word in enumerate(folded):
        if word in wording.vocabulary:
            continue
        from_left = wording.after.get(padded[index], ())
        from_right = wording.before.get(padded[index + 2], ())
        for meant in sorted({*from_left, *from_right}):
            if is_slip_for(word, meant) and meant not in folded and lexicon.knows(meant):
                yield index, meant, (meant in from_left) + (meant in from_right)
                break
