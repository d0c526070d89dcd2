"""Unusual text that another account had already handed in for the same prompt."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from paragate_workers.patterns.case import Case, Words
from paragate_workers.patterns.pattern import Advice, Pattern
from paragate_workers.work import Finding

KIND = "copied_text"

# Plain paraphrases coincide all the time. They are short, and stay near the prompt's words.
_NEW_WORDS = 10


def find(case: Case) -> Iterator[Finding]:
    if case.written.worker is None:
        return
    # What this worker wrote before may be the very original that the others copied.
    own = {text for earlier in case.history for text in earlier.texts.values()}
    place = {text: index for index, text in case.texts.items() if text not in own}
    if _new_words(place, case) < _NEW_WORDS:
        return
    shared: defaultdict[str, set[Words]] = defaultdict(set)
    for peer in case.peers:
        same = place.keys() & peer.texts.values()
        if same and peer.written.worker not in (None, case.written.worker):
            shared[peer.written.worker or ""] |= same
    copies: set[Words] = set()
    for texts in shared.values():
        if _new_words(texts, case) >= _NEW_WORDS:
            copies |= texts
    messages = {
        index: f"Paraphrase {index + 1} is word for word what another account wrote earlier."
        for index in sorted(place[text] for text in copies)
    }
    yield from case.report(KIND, messages)


def _new_words(texts: Iterable[Words], case: Case) -> int:
    return len({word for text in texts for word in text}.difference(case.prompt))


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="blatant",
    rule="Work alone: do not use anyone else’s answers, even with small changes.",
    advice=Advice(
        "already_collected",
        "We already have versions much like these. Could you find your own way to say it?",
    ),
    any_language=True,
)
