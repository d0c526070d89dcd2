"""Plain measurements of a paraphrase: against its prompt, its siblings and other workers' texts.

A name's first part says which. Every function gives the same names for any input, and those for
siblings and peers give zeros where there are none.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import log, log1p

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein

from paragate.checks.deep.changes import Changes, Side
from paragate.checks.deep.reading import CHARACTERS_READ, Reading
from paragate_workers.text import words
from paragate_workers.work import WrittenSet

_FEWEST_PEERS = 3
_PEER_TEXTS = 3
_CHANCES = [
    f"meaning.{order}_{verdict}"
    for order in ("forward", "backward")
    for verdict in ("against", "for", "neutral")
]


def wording_measures(changes: Changes) -> dict[str, float]:
    prompt, text = changes.prompt.words, changes.text.words
    ours, theirs = set(text), set(prompt)
    joined = " ".join(prompt), " ".join(text)
    return {
        "wording.prompt_share": len(ours & theirs) / max(1, len(theirs)),
        "wording.text_share": len(ours & theirs) / max(1, len(ours)),
        "wording.rare_words_kept": _weight_share(changes.prompt, ours),
        "wording.rare_words_new": 1 - _weight_share(changes.text, theirs),
        "wording.new_words": log1p(min(12, len(ours - theirs))),
        "wording.length": log1p(min(20, len(text))),
        "wording.length_ratio": max(-2, min(2, log((len(text) + 1) / (len(prompt) + 1)))),
        "wording.letter_edits": log1p(min(60, Levenshtein.distance(*joined))),
        "wording.letter_distance": Levenshtein.normalized_distance(*joined),
        "wording.word_distance": Levenshtein.normalized_distance(prompt, text),
        "wording.order_kept": LCSseq.similarity(prompt, text) / max(1, len(prompt)),
        "wording.only_drops": ours <= theirs,
        "wording.only_adds": ours >= theirs,
        "wording.repetition": min(4, max(0, _repeats(text) - _repeats(prompt))),
    }


def meaning_measures(changes: Changes, reading: Reading) -> dict[str, float]:
    return {
        **dict(zip(_CHANCES, reading.entailment.ravel().tolist(), strict=True)),
        "meaning.similarity": float(reading.similarity),
        "meaning.negation": changes.negation_differs,
        "meaning.swapped": changes.swapped is not None,
        **_gap_measures("meaning.lost", changes.prompt),
        **_gap_measures("meaning.added", changes.text),
    }


def sibling_measures(
    own: tuple[Changes, Reading], siblings: Sequence[tuple[Changes, Reading]], place: int
) -> dict[str, float]:
    text, embedding = own[0].text.words, own[1].embedding
    texts = [changes.text.words for changes, _ in siblings]
    cosines = [float(embedding @ reading.embedding) for _, reading in siblings]
    by_word = [Levenshtein.normalized_distance(text, other) for other in texts]
    by_letter = [Levenshtein.distance(" ".join(text), " ".join(other)) for other in texts]
    return {
        "siblings.present": bool(siblings),
        "siblings.place": place,
        "siblings.similarity": sum(cosines) / max(1, len(cosines)),
        "siblings.word_distance": min(by_word, default=0),
        "siblings.letter_edits": log1p(min(40, min(by_letter, default=0))),
    }


def peer_vocabulary(peer: WrittenSet) -> frozenset[str]:
    return frozenset(words(" ".join(peer.texts[:_PEER_TEXTS])[:CHARACTERS_READ]))


class PeerWords:
    """How many other workers used each word for this prompt."""

    def __init__(self, peers: Sequence[frozenset[str]]) -> None:
        self._sets = len(peers) if len(peers) >= _FEWEST_PEERS else 0
        self._uses = Counter(chain.from_iterable(peers))

    def measures(self, changes: Changes) -> dict[str, float]:
        prompt, text = changes.prompt, changes.text
        theirs = set(prompt.words)
        unusual = text.gaps * [not (self._uses[word] or word in theirs) for word in text.words]
        shares = np.array([self._uses[word] for word in prompt.words]) / max(1, self._sets)
        measures = {
            "peers.present": 1.0,
            "peers.count": log1p(self._sets),
            "peers.unusual_words": log1p(unusual.sum()),
            "peers.lost_what_others_keep": float((prompt.gaps * shares).max(initial=0)),
        }
        return measures if self._sets else dict.fromkeys(measures, 0.0)


def _gap_measures(name: str, side: Side) -> dict[str, float]:
    gaps = np.sort(side.gaps)
    return {
        f"{name}_share": float(gaps.sum() / max(1e-9, side.weights.sum())),
        f"{name}_most": float(gaps[-2:].sum()),
        f"{name}_outright": log1p((np.maximum(0, side.distances - 0.45) * side.weights).sum()),
    }


def _weight_share(side: Side, others: set[str]) -> float:
    shared = side.weights[np.array([word in others for word in side.words], bool)]
    return float((shared**2).sum() / max(1e-9, (side.weights**2).sum()))


def _repeats(sequence: Sequence[str]) -> int:
    return len(sequence) - len(set(sequence))
