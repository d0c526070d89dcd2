"""Unusual text that another account had already handed in for the same prompt."""

from collections import defaultdict
from collections.abc import Iterator

from paragate_workers.patterns.case import Case, Words
from paragate_workers.work import Finding

KIND = "copied_text"

# Plain paraphrases coincide all the time. They are short, and stay near the prompt's words.
_NEW_WORDS = 10


def find(case: Case) -> Iterator[Finding]:
    if case.written.worker is None:
        return
    # What this worker wrote before may be the very original that the others copied.
    own = {text for earlier in case.history for text in earlier.texts.values()}
    given = set(case.prompt)
    place = {text: index for index, text in case.texts.items() if text not in own}
    shared: defaultdict[str, set[Words]] = defaultdict(set)
    for peer in case.peers:
        if peer.written.worker not in (None, case.written.worker):
            shared[peer.written.worker or ""] |= place.keys() & peer.texts.values()
    copies: set[Words] = set()
    for texts in shared.values():
        new_words = {word for text in texts for word in text} - given
        if len(new_words) >= _NEW_WORDS:
            copies |= texts
    messages = {
        index: f"Paraphrase {index + 1} is word for word what another account wrote earlier."
        for index in sorted(place[text] for text in copies)
    }
    yield from case.report(KIND, messages)
