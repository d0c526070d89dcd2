"""Texts with next to nothing of the worker's own: one word changed, or only padding added.

Honest writers hand in a set like this now and then, so only a run of them counts.
"""

from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from paragate_workers.patterns.case import Case, Words, around
from paragate_workers.patterns.padding import unpadded
from paragate_workers.patterns.pattern import USUAL_WAY, Advice, Pattern
from paragate_workers.wording import in_brief
from paragate_workers.work import Finding

KIND = "small_changes"

_SHORTEST_PROMPT = 4  # words; in a shorter one, a word is much of the sentence
_ADDED_AROUND = 2  # words, beside the padding
_A_FULL_SET = 3
_TEXTS_IN_A_ROW = 8  # where sets are smaller, so that the habit takes about as many texts


def find(case: Case) -> Iterator[Finding]:
    if (changes := _changes(case)) and (
        len(case.texts) >= _A_FULL_SET or case.has_run(_changes, _TEXTS_IN_A_ROW)
    ):
        yield Finding(kind=KIND, message=in_brief(changes))


def _changes(case: Case) -> list[str]:
    """What was done to make each text, if the set as a whole shows no work."""
    prompt = unpadded(case.prompt)
    seen = {prompt: "the prompt"} | {
        core: "one sent before for this prompt"
        for earlier in case.history
        if earlier.prompt == case.prompt
        for core in earlier.cores.values()
    }
    changes, repeats = [], 0
    for index, core in case.cores.items():
        if core in seen:
            changes.append(f"Paraphrase {index + 1} is {seen[core]}, but for small words.")
            repeats += "before" not in seen[core]
        elif len(core) - len(prompt) <= _ADDED_AROUND and around(prompt, core):
            changes.append(f"Paraphrase {index + 1} is the prompt with a few words around it.")
            repeats += 1
        elif len(case.prompt) >= _SHORTEST_PROMPT and _is_one_word_off(prompt, core):
            changes.append(f"Paraphrase {index + 1} is the prompt with one word changed.")
        seen.setdefault(core, f"paraphrase {index + 1}")
    return changes if len(changes) == len(case.texts) or case.is_most(repeats) else []


def _is_one_word_off(prompt: Words, text: Words) -> bool:
    return Levenshtein.distance(prompt, text, score_cutoff=1) == 1


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="holds",
    habit=USUAL_WAY,
    rule="Do more than change one word, or add words such as “please” or “could you”.",
    advice=Advice(
        "own_words",
        "These change too little. Swapping one word or adding “please” is not enough: "
        "how would you say it yourself?",
    ),
    could_show=lambda case: len(case.texts) < _A_FULL_SET and bool(_changes(case)),
    mechanical=False,  # some prompts leave little else to say
)
