"""Whether a draft is the prompt again, with too little changed to be worth collecting."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from paragate.checks.quick.wording import Wording
from paragate.checks.results import Hint

_NO_NEW_WORD = Hint(
    kind="too_close",
    severity="info",
    message="Every word here is from the original. Try saying it in your own words.",
)
_NEARLY_THE_SAME = Hint(
    kind="too_close",
    severity="info",
    message="This is very close to the original. Try other words or another order.",
)


def closeness_hint(folded: Sequence[str], wording: Wording) -> Hint | None:
    if wording.vocabulary.issuperset(folded):
        return _NO_NEW_WORD
    if len(wording.words) > 3 and Levenshtein.distance(folded, wording.words, score_cutoff=1) <= 1:
        return _NEARLY_THE_SAME
    return None
