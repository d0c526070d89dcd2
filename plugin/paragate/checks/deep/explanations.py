"""Says what is wrong with a text in words that its writer can act on, for hints and findings."""

from collections.abc import Collection
from dataclasses import dataclass
from math import log

import numpy as np

from paragate.checks.deep.changes import Changes, Side
from paragate.checks.deep.observing import ObservedText
from paragate.checks.deep.probes import Probes
from paragate.checks.deep.reading import Span, word_spans
from paragate.checks.deep.reversals import replaced_word
from paragate.checks.quick.messages import OFF_SUBJECT
from paragate_workers.wording import listed, quoted

_TELLING_GAP = 0.6  # such as a rare word whose nearest counterpart has a cosine of 0.8
_WORDS_NAMED = 3
_SAME_SUBJECT = 0.5  # cosine
_LIKELY = log(0.5)
_AGAINST, _FOR = 0, 1


@dataclass(frozen=True, kw_only=True)
class Explanation:
    kind: str
    message: str  # for a finding
    question: str = ""  # for a hint, which may be wrong and must not read as an order
    span: Span | tuple[None, None] = (None, None)


def explain_answer() -> Explanation:
    message = "This answers the original or talks about it. Please rephrase it instead."
    question = "Is this a reply to the original? The task is to say the original in your own words."
    return Explanation(kind="answering", message=message, question=question)


def explain_grammar(text: ObservedText, probes: Probes) -> Explanation:
    scores = probes.word_scores(text.reading, "linguistic")
    if not len(scores):
        return Explanation(
            kind="grammar", message="Check the grammar.", question="Is the grammar right?"
        )
    written = text.changes.text.text
    spans, worst = word_spans(written)[: len(scores)], int(scores.argmax())
    start, end = spans[max(0, worst - 1)][0], spans[min(len(spans) - 1, worst + 1)][1]
    around = quoted(written[start:end])
    return Explanation(
        kind="grammar",
        message=f"Check the grammar and the choice of words around {around}.",
        question=f"Does this read well around {around}?",
        span=(start, end),
    )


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


def _contradicts(text: ObservedText) -> bool:
    """The entailment model also calls two sentences on different subjects a contradiction."""
    against = text.reading.entailment[:, _AGAINST].min() > _LIKELY
    return bool(against and text.reading.similarity >= _SAME_SUBJECT)


def explain_reversal(text: ObservedText) -> Explanation | None:
    """A flipped negation, another number or an opposite, if the sentences do contradict."""
    if not _contradicts(text):
        return None
    changes = text.changes
    if changes.negation_differs:
        return _explain_negation(changes)
    if text.accept == "intent" or not (spans := replaced_word(changes)):
        return None
    old = quoted(changes.prompt.text[slice(*spans[0])])
    new = quoted(changes.text.text[slice(*spans[1])])
    return Explanation(
        kind="meaning",
        message=f"The original says {old}, and this says {new}.",
        question=f"Did you mean {new}? The original says {old}.",
        span=spans[1],
    )


def _explain_negation(changes: Changes) -> Explanation:
    if added := changes.text.negations:
        word = quoted(changes.text.text[slice(*added[0])])
        return Explanation(
            kind="negation",
            message=f"{word} turns the meaning of the original around.",
            question=f"Does {word} turn the meaning of the original around?",
            span=added[0],
        )
    word = quoted(changes.prompt.text[slice(*changes.prompt.negations[0])])
    return Explanation(
        kind="negation",
        message=f"The original says {word}. Without it, this means the opposite.",
        question=f"The original says {word}. Does this now mean the opposite?",
    )


def explain_meaning(text: ObservedText) -> Explanation:
    if reversal := explain_reversal(text):
        return reversal
    question = OFF_SUBJECT[text.accept].message
    if text.accept == "intent":
        message = "This may not ask for the same thing as the original."
        return Explanation(kind="meaning", message=message, question=question)
    prompt, own = text.changes.prompt, text.changes.text
    if swapped := text.changes.swapped:
        both = listed(map(quoted, swapped))
        message = f"{both} seem to have changed places."
        return Explanation(kind="meaning", message=message, question=f"Have {both} changed places?")
    # What the prompt entails adds nothing to it; what entails the prompt has lost nothing.
    adds, loses = text.reading.entailment[:, _FOR] < _LIKELY
    lost = _unmatched(prompt, own.words) if loses or not adds else []
    added = _unmatched(own, prompt.words) if adds or not loses else []
    parts = [
        f"{verb} {listed(quoted(side.text[start:end]) for start, end in spans)}"
        for verb, side, spans in (("leave out", prompt, lost), ("add", own, added))
        if spans
    ]
    change = f" It seems to {' and to '.join(parts)}." if parts else ""
    return Explanation(
        kind="meaning",
        message=f"This may not mean the same as the original.{change}",
        question=question + change,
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
