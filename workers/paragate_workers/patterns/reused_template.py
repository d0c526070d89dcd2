"""The same wording handed in for one prompt after another, whatever they say."""

from collections.abc import Iterator
from itertools import groupby

from paragate_workers.patterns.case import Case, Words, around, differ
from paragate_workers.patterns.pattern import Advice, Pattern
from paragate_workers.wording import listed, quoted
from paragate_workers.work import Finding

KIND = "reused_template"

_EARLIER_TEXTS = 6  # two sets of three; where a set is one text, it takes six prompts
_OWN_WORDS = 3  # fewer is an opening such as "Can you"
_SAME_MEANING = 0.6


def find(case: Case) -> Iterator[Finding]:
    by_text = [
        _templates(case.prompt, text)
        for index, text in case.texts.items()
        # Prompts that mean the same in other words fairly get the same paraphrase.
        if around(case.prompt, text)
        or case.similarities is None
        or case.similarities[index] < _SAME_MEANING
    ]
    if not by_text or not _is_nearly_all(sum(map(bool, by_text)), case):
        return
    used_on: dict[str, list[Words]] = {one: [case.prompt] for each in by_text for one in each}
    for earlier in case.history:
        theirs = {
            one for text in earlier.texts.values() for one in _templates(earlier.prompt, text)
        }
        for template in theirs & used_on.keys():
            if all(differ(earlier.prompt, prompt) for prompt in used_on[template]):
                used_on[template].append(earlier.prompt)
    prompts = max(2, _EARLIER_TEXTS // len(case.texts))
    reused = [
        matches[0]
        for each in by_text
        if (matches := [one for one in each if len(used_on[one]) > prompts])
    ]
    if _is_nearly_all(len(reused), case):
        wording = listed(map(quoted, dict.fromkeys(reused)))
        message = f"The wording {wording} was also used for {prompts} or more other prompts."
        yield Finding(kind=KIND, message=message)


def _is_nearly_all(count: int, case: Case) -> bool:
    return count >= 0.75 * len(case.texts)


def _templates(prompt: Words, text: Words) -> tuple[str, ...]:
    """The text whole, and with blanks for the prompt's words. Nothing if it rewords the prompt."""
    if frame := around(prompt, text):
        return (" … ".join(frame).strip(),)
    given = set(prompt)
    # In a script without spaces, a sentence is a word or two, and shared words tell nothing.
    if len(given) < 3 or 2 * len(given.intersection(text)) >= len(given):
        return ()
    if sum(word not in given for word in text) < _OWN_WORDS:
        return (" ".join(text),)
    runs = groupby(text, key=given.__contains__)
    return " ".join(text), " ".join("…" if is_given else " ".join(run) for is_given, run in runs)


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="blatant",
    rule="Keep to what each sentence says; do not use the same wording for them all.",
    advice=Advice(
        "own_words", "You used this wording for other sentences too. How would you say this one?"
    ),
    any_language=True,
)
