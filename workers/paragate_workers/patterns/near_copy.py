"""Another account's texts for the same prompt, in any order, padded or with a word changed.

Obvious paraphrases coincide, so one set says little. The same two accounts on several prompts, or
one account on nearly every prompt, is no coincidence.
"""

from collections.abc import Iterator

from paragate_workers.patterns import copied_text
from paragate_workers.patterns.case import Case, differ
from paragate_workers.patterns.pattern import Habit, Pattern
from paragate_workers.wording import counted
from paragate_workers.work import Finding

KIND = "near_copy"

_NEW_WORDS = 4  # that the two share, and the prompt lacks
_IF_ALL_THREE = 2  # whole sets coincide far less than two of their texts
_WORDS_ADDED = 2  # beside the padding
_LONG_TEXT = 5  # words; from here, one may also be missing
_ACCOUNTS_NAMED = 3


def find(case: Case) -> Iterator[Finding]:
    if case.written.worker is None or not case.peers:
        return
    # Wording that the worker used before, on a prompt like this one, is their own.
    fresh = case.new_words.difference(
        *(earlier.new_words for earlier in case.history if not differ(earlier.prompt, case.prompt))
    )
    copied: dict[str, int] = {}  # by account, the first to write it first
    for peer in case.peers:
        account = peer.written.worker
        if account in (None, case.written.worker) or len(fresh & peer.new_words) < _IF_ALL_THREE:
            continue
        shared = [common for text in case.bags if (common := _taken_from(peer, text, fresh))]
        needed = _IF_ALL_THREE if len(shared) == len(case.texts) >= 3 else _NEW_WORDS
        if 2 * len(shared) > len(case.texts) and len(frozenset().union(*shared)) >= needed:
            copied[account or ""] = len(shared)
    for account, count in list(copied.items())[:_ACCOUNTS_NAMED]:
        message = f"Another account had already written {counted(count, 'paraphrase')} much like"
        yield Finding(kind=KIND, message=f"{message} those here.", other_account=account)
    if not copied and len(fresh) >= _NEW_WORDS and _is_patchwork(case):
        yield Finding(
            kind=KIND, message="Each paraphrase had already come from some other account."
        )


def _is_patchwork(case: Case) -> bool:
    return len(case.texts) >= 3 and all(
        any(core in peer.cores.values() for peer in case.peers) for core in case.cores.values()
    )


def _taken_from(peer: Case, text: frozenset[str], fresh: frozenset[str]) -> frozenset[str]:
    """The new words that the text shares with one of the peer's, if it is nearly that text."""
    for theirs in peer.bags:
        is_near = len(text - theirs) <= _WORDS_ADDED and len(theirs - text) <= (
            len(theirs) >= _LONG_TEXT
        )
        if is_near and (common := fresh & text & theirs):
            return common
    return frozenset()


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="holds",
    # Apart from the usual habit: plain writers both change little and coincide.
    habit=Habit(sets=5, within=6),
    habit_of_pair=Habit(sets=3, within=10),
    rule=copied_text.PATTERN.rule,
    advice=copied_text.PATTERN.advice,
    mechanical=False,  # on a prompt that misleads, honest workers go wrong in the same way
)
