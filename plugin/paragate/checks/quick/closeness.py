"""Whether a draft is the prompt again, with too little changed to be worth collecting."""

from collections.abc import Sequence, Set

from rapidfuzz.distance import Levenshtein

from paragate.checks.results import Hint

_NO_NEW_WORD = Hint(
    kind="too_close",
    severity="info",
    message="Every word here is from the original. Could you say it in your own words?",
)
_NEARLY_THE_SAME = Hint(
    kind="too_close",
    severity="info",
    message="This is very close to the original. Could you try other words or another order?",
)


def closeness_hint(folded: Sequence[str], prompt: Sequence[str], given: Set[str]) -> Hint | None:
    if given >= set(folded):
        return _NO_NEW_WORD
    if len(prompt) > 3 and Levenshtein.distance(folded, prompt, score_cutoff=1) <= 1:
        return _NEARLY_THE_SAME
    return None
