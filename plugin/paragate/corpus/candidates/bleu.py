"""Sentence BLEU between a text and its back-translation."""

import regex
from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu

from paragate_workers.text import normalise

# Scripts without spaces are compared character by character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNIT = regex.compile(f"[{_UNSPACED}]|[^ {_UNSPACED}]+")


def units(text: str) -> tuple[str, ...]:
    return tuple(_UNIT.findall(normalise(text)))


def bleu(reference: str, text: str) -> float:
    """0 to 1, ignoring case and punctuation, with Lin and Och's add-one smoothing."""
    written = units(text)
    if not (order := min(4, len(written))):
        return 0.0
    smoothing = SmoothingFunction().method2
    return float(sentence_bleu([units(reference)], written, (1 / order,) * order, smoothing))
