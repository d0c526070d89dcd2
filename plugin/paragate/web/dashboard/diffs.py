"""A paraphrase against its prompt, word by word, and letter by letter inside a touched word."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

import regex
from rapidfuzz.distance import Indel, LCSseq

Kind = Literal["kept", "new", "moved", "dropped", "new-letters", "dropped-letters"]

# Scripts that write no spaces are compared by character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"(?=[{_UNSPACED}])\X\s*|[^\s{_UNSPACED}]+\s*")
_EDGE_PUNCTUATION = ".,;:!?\"'“”‘’()。、？！"
_SAME_WORD_ABOVE = 0.7
_MOSTLY_COPIED = 0.7


class Piece(NamedTuple):
    kind: Kind
    text: str


def diff(prompt: str, text: str) -> list[Piece]:
    """Without the dropped pieces, these spell the text.

    Dropped words are shown only in a near copy: in a real rewording they would bury the text.
    """
    old, new = _WORD.findall(prompt), _WORD.findall(text)
    old_keys = list(map(_key, old))
    new_keys = list(map(_key, new))
    in_prompt = set(old_keys)
    pieces: list[Piece] = []
    old_at = new_at = 0
    for block in LCSseq.opcodes(old_keys, new_keys).as_matching_blocks():
        pieces += _between(old[old_at : block.a], new[new_at : block.b], in_prompt)
        old_at, new_at = block.a + block.size, block.b + block.size
        pieces += (Piece("kept", word) for word in new[block.b : new_at])
    fresh = sum(piece.kind == "new" for piece in pieces)
    near_copy = bool(new) and 1 - fresh / len(new) >= _MOSTLY_COPIED
    moved = {_key(piece.text) for piece in pieces if piece.kind == "moved"}
    pieces = [
        piece
        for piece in pieces
        if piece.kind != "dropped" or (near_copy and _key(piece.text) not in moved)
    ]
    runs = groupby(pieces, key=lambda piece: piece.kind)
    return [Piece(kind, "".join(piece.text for piece in run)) for kind, run in runs]


def marked_slots(prompt: str, slots: Sequence[str]) -> list[tuple[bool, str]]:
    """The prompt in pieces, each with whether it is a slot."""
    if not slots:
        return [(False, prompt)]
    any_slot = "|".join(map(regex.escape, sorted(slots, key=len, reverse=True)))
    alone = rf"(?<!\p{{Latin}})({any_slot})(?!\p{{Latin}})"
    parts = regex.split(alone, prompt, flags=regex.IGNORECASE)
    return [(index % 2 == 1, part) for index, part in enumerate(parts) if part]


def _key(word: str) -> str:
    return word.strip().strip(_EDGE_PUNCTUATION).casefold() or word.strip()


def _between(old: Sequence[str], new: Sequence[str], in_prompt: set[str]) -> Iterator[Piece]:
    """Where the two differ. A new word may be one of the next few old ones, touched up."""
    start = 0
    waiting: list[Piece] = []  # they follow the words that they replace
    for word in new:
        near = range(start, min(start + 3, len(old)))
        origin = next((index for index in near if _is_touched_up(old[index], word)), None)
        if origin is None:
            waiting.append(Piece("moved" if _key(word) in in_prompt else "new", word))
        else:
            yield from (Piece("dropped", gone) for gone in old[start:origin])
            yield from waiting
            yield from _letters(old[origin].rstrip(), word)
            start, waiting = origin + 1, []
    yield from (Piece("dropped", gone) for gone in old[start:])
    yield from waiting


def _is_touched_up(old: str, new: str) -> bool:
    return Indel.normalized_similarity(_key(old), _key(new)) > _SAME_WORD_ABOVE


def _letters(old: str, word: str) -> Iterator[Piece]:
    # By what a reader takes for one character, so that no accent is cut from its letter.
    before, after = regex.findall(r"\X", old), regex.findall(r"\X", word.rstrip())
    folded = [[letter.casefold() for letter in letters] for letters in (before, after)]
    for change in LCSseq.opcodes(folded[0], folded[1]):
        if change.tag == "delete":
            yield Piece("dropped-letters", "".join(before[change.src_start : change.src_end]))
        else:
            kind: Kind = "kept" if change.tag == "equal" else "new-letters"
            yield Piece(kind, "".join(after[change.dest_start : change.dest_end]))
    yield Piece("kept", word[len(word.rstrip()) :])
