"""The three families of features in table 6 of the ParaQuality paper, for its random forest.

MiniLM and the entailment model stand in for the sentence encoders of 2019, and pyspellchecker
for LanguageTool.
"""

from collections import Counter
from collections.abc import Sequence
from math import exp, log, log2, pi, sin
from statistics import fmean

from rapidfuzz.distance import LCSseq, Levenshtein, Prefix

from paragate.checks.deep.reading import Pair, Reading
from paragate_workers.text import words

_QUESTION_WORDS = {"what", "which", "who", "where", "when", "why", "how"}
_AUXILIARIES = {"is", "are", "do", "does", "can", "could", "would", "will", "should", "may"}
_PRONOUNS = ({"i", "me", "my", "we", "our"}, {"you", "your"}, {"he", "she", "it", "they"})
_PAST = {"was", "were", "did", "had"}


def paper_features(
    pair: Pair, reading: Reading, unknown_words: int, seconds: float | None
) -> list[float]:
    prompt, text = map(words, pair)
    return [
        *_ngram_features(prompt, text),
        *_semantic_features(pair, reading),
        unknown_words,
        seconds or 0,
        Levenshtein.distance(*pair),
        Levenshtein.normalized_distance(*pair),
        Levenshtein.distance(prompt, text),
        len(pair[1]) - len(pair[0]),
        len(text) - len(prompt),
        *_sentence_type(prompt),
        *_sentence_type(text),
    ]


def _shared(prompt: Sequence[str], text: Sequence[str], size: int) -> tuple[float, float]:
    """The precision and recall of the text's n-grams."""
    theirs, ours = (
        Counter(tuple(items[at : at + size]) for at in range(len(items) - size + 1))
        for items in (prompt, text)
    )
    both = (theirs & ours).total()
    return both / max(1, ours.total()), both / max(1, theirs.total())


def _ngram_features(prompt: list[str], text: list[str]) -> list[float]:
    precisions, recalls = zip(*(_shared(prompt, text, size) for size in (1, 2, 3, 4)), strict=True)
    letters = [_shared(" ".join(prompt), " ".join(text), size) for size in range(1, 7)]
    letter_precision, letter_recall = map(fmean, zip(*letters, strict=True))
    links = (precisions[0] * recalls[0]) ** 0.5
    brevity = min(1, exp(1 - len(prompt) / len(text)))
    return [
        fmean(map(max, precisions, recalls)),  # n-gram overlap
        Prefix.similarity(prompt, text) / min(len(prompt), len(text)),
        -log2(max(links, 0.01)),  # SUMO
        exp(-((links - 0.5) ** 2) / 0.18),  # Gaussian
        4 * links * (1 - links),  # parabolic
        sin(pi * links),  # trigonometric
        1 - fmean(precisions),  # PINC
        brevity * exp(fmean(log(value + 0.01) for value in precisions)),  # BLEU
        min(fmean(precisions), fmean(recalls)),  # GLEU
        brevity * sum(precisions),  # NIST, with equal weights
        5 * letter_precision * letter_recall / max(1e-9, 4 * letter_precision + letter_recall),
        LCSseq.similarity(prompt, text),
    ]


def _semantic_features(pair: Pair, reading: Reading) -> list[float]:
    prompt, text = (set(words(side)) for side in pair)
    names = {word.casefold() for word in pair[0].split()[1:] if word.isalnum() and word.istitle()}
    return [
        float(reading.similarity),
        *reading.entailment.ravel().tolist(),
        # The relaxed word mover's distance, each way.
        *(float((1 - side).sum() / max(1, len(side))) for side in (reading.kept, reading.grounded)),
        bool(text & _PAST) - bool(prompt & _PAST),
        ("will" in text) - ("will" in prompt),
        *(bool(text & person) for person in _PRONOUNS),
        len(names - text),
    ]


def _sentence_type(sentence: list[str]) -> list[float]:
    asks = sentence[0] in _QUESTION_WORDS | _AUXILIARIES
    states = not asks and not _AUXILIARIES.isdisjoint(sentence[1:])
    return [asks, states, not (asks or states)]
