"""Says what is wrong with a text in words that its writer can act on, for hints and findings."""

from collections.abc import Collection
from dataclasses import dataclass
from math import log

import numpy as np

from paragate.checks.deep.changes import Side
from paragate.checks.deep.observing import ObservedText
from paragate.checks.deep.probes import Probes
from paragate.checks.deep.reading import Span, word_spans
from paragate.checks.deep.reversals import replaced_word
from paragate_workers.wording import listed, quoted

_TELLING_GAP = 0.6  # such as a rare word whose nearest counterpart has a cosine of 0.8
_WORDS_NAMED = 3
_LIKELY = log(0.5)
_AGAINST, _FOR = 0, 1


@dataclass(frozen=True, kw_only=True)
class Explanation:
    kind: str
    message: str
    span: Span | tuple[None, None] = (None, None)


def explain_answer() -> Explanation:
    message = "This answers the original or talks about it. Please rephrase it instead."
    return Explanation(kind="answering", message=message)


def explain_grammar(text: ObservedText, probes: Probes) -> Explanation:
    scores = probes.word_scores(text.reading, "linguistic")
    if not len(scores):
        return Explanation(kind="grammar", message="Check the grammar.")
    written = text.changes.text.text
    spans, worst = word_spans(written)[: len(scores)], int(scores.argmax())
    start, end = spans[max(0, worst - 1)][0], spans[min(len(spans) - 1, worst + 1)][1]
    message = f"Check the grammar and the choice of words around {quoted(written[start:end])}."
    return Explanation(kind="grammar", message=message, span=(start, end))


def explain_spelling(text: ObservedText, probes: Probes) -> Explanation:
    scores = probes.word_scores(text.reading, "misspelling")
    if not len(scores):
        return Explanation(kind="misspelling", message="Check the spelling.")
    written = text.changes.text.text
    start, end = word_spans(written)[int(scores.argmax())]
    message = f"Check the spelling of {quoted(written[start:end])}."
    return Explanation(kind="misspelling", message=message, span=(start, end))


def explain_language() -> Explanation:
    return Explanation(kind="language", message="Not in English.")


def implies_prompt(text: ObservedText) -> bool:
    return bool(text.reading.entailment[1, _FOR] > _LIKELY)


def is_barely_changed(text: ObservedText) -> bool:
    same_meaning = (text.reading.entailment[:, _FOR] > _LIKELY).all()
    return bool(same_meaning and text.measures["wording.word_distance"] < 0.5)


def explain_effort(text: ObservedText) -> Explanation:
    if not is_barely_changed(text):
        return explain_meaning(text)
    message = "This changes too little to be a new way of saying it. Try your own words."
    return Explanation(kind="too_close", message=message)


def explain_negation(text: ObservedText) -> Explanation | None:
    changes = text.changes
    if not (changes.negation_differs and text.reading.entailment[:, _AGAINST].min() > _LIKELY):
        return None
    if added := changes.text.negations:
        word = quoted(changes.text.text[slice(*added[0])])
        message = f"{word} turns the meaning of the original around."
        return Explanation(kind="negation", message=message, span=added[0])
    word = quoted(changes.prompt.text[slice(*changes.prompt.negations[0])])
    message = f"The original says {word}. Without it, this means the opposite."
    return Explanation(kind="negation", message=message)


def explain_reversal(text: ObservedText) -> Explanation | None:
    """A flipped negation, another number or an opposite, if the sentences do contradict."""
    if negation := explain_negation(text):
        return negation
    changes = text.changes
    if text.reading.entailment[:, _AGAINST].min() > _LIKELY and (spans := replaced_word(changes)):
        old, new = changes.prompt.text[slice(*spans[0])], changes.text.text[slice(*spans[1])]
        message = f"The original says {quoted(old)}, and this says {quoted(new)}."
        return Explanation(kind="meaning", message=message, span=spans[1])
    return None


def explain_meaning(text: ObservedText) -> Explanation:
    if reversal := explain_reversal(text):
        return reversal
    prompt, own = text.changes.prompt, text.changes.text
    if swapped := text.changes.swapped:
        message = f"{listed(map(quoted, swapped))} seem to have changed places."
        return Explanation(kind="meaning", message=message)
    # What the prompt entails adds nothing to it; what entails the prompt has lost nothing.
    adds, loses = text.reading.entailment[:, _FOR] < _LIKELY
    lost = _unmatched(prompt, own.words) if loses or not adds else []
    added = _unmatched(own, prompt.words) if adds or not loses else []
    parts = [
        f"{verb} {listed(quoted(side.text[start:end]) for start, end in spans)}"
        for verb, side, spans in (("leave out", prompt, lost), ("add", own, added))
        if spans
    ]
    change = f"It seems to {' and to '.join(parts)}. " if parts else ""
    return Explanation(
        kind="meaning",
        message=f"This may not mean the same as the original. {change}Say all that it says, "
        "and no more.",
        span=added[0] if added else (None, None),
    )


def _unmatched(side: Side, others: Collection[str]) -> list[Span]:
    """The places of the words that have no counterpart, neighbours joined."""
    gaps = side.gaps * [word not in others for word in side.words]
    worst = [int(index) for index in np.argsort(-gaps)[:_WORDS_NAMED] if gaps[index] > _TELLING_GAP]
    spans: list[Span] = []
    for index in sorted(worst):
        start, end = side.spans[index]
        spans.append((spans.pop()[0] if index - 1 in worst else start, end))
    return spans
