"""Who does what to whom. Particles say it, and the encoders hardly notice them."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from paragate.checks.japanese.words import Word

_SUBJECT, _OBJECT, _GOAL = "が", "を", "に"
_CASES = {"は": _SUBJECT, "へ": _GOAL} | {
    one: one for one in ("が", "を", "に", "から", "まで", "より")
}
_PASSIVE = frozenset({"れる", "られる"})
# Each of these changes who acts, so that the particles may fairly change with it.
_TURNS_THE_VERB = frozenset({"せる", "させる", "貰う", "頂く", "ない", "ず"})


def has_swapped_roles(prompt: Sequence[Word], text: Sequence[Word]) -> bool:
    """Whether the same words are said with two of them in each other's roles."""
    if _said(prompt) != _said(text):
        return False
    before, after = _cases(prompt), _cases(text)
    moves = {(case, after[noun]) for noun, case in before.items() if noun in after}
    if _is_passive(prompt) == _is_passive(text):
        return any(one == other[::-1] for one, other in combinations(moves, 2))
    to_agent = (_OBJECT, _GOAL) if _is_passive(text) else (_GOAL, _OBJECT)
    return {(_SUBJECT, _SUBJECT), to_agent} <= moves


def _said(words: Sequence[Word]) -> set[str]:
    return {word.lemma for word in words if word.is_content or word.lemma in _TURNS_THE_VERB}


def _is_passive(words: Sequence[Word]) -> bool:
    return any(word.lemma in _PASSIVE for word in words)


def _cases(words: Sequence[Word]) -> dict[str, str]:
    """For each word that has one case, that case."""
    marked = [
        (host.lemma, _CASES[particle.key])
        for host, particle in pairwise(words)
        if particle.part == "助詞" and particle.key in _CASES and host.part != "助詞"
    ]
    cases = dict(marked)
    unclear = {noun for noun, case in marked if cases[noun] != case}
    return {noun: case for noun, case in cases.items() if noun not in unclear}
