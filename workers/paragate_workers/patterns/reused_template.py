"""The same wording handed in for one prompt after another, whatever they say."""

from collections.abc import Iterator
from itertools import groupby

from paragate_workers.patterns.case import Case, Words, around
from paragate_workers.wording import listed, quoted
from paragate_workers.work import Finding

KIND = "reused_template"

_EARLIER_PROMPTS = 2
_OWN_WORDS = 3  # fewer is an opening such as "Can you"


def find(case: Case) -> Iterator[Finding]:
    templates = [_template(case.prompt, text) for text in case.texts.values()]
    if not any(templates):
        return
    used_on: dict[str, list[Words]] = {template: [] for template in templates if template}
    for earlier in case.history:
        for template in {_template(earlier.prompt, text) for text in earlier.texts.values()}:
            prompts = used_on.get(template or "")
            if prompts is not None and all(
                _differ(earlier.prompt, prompt) for prompt in (case.prompt, *prompts)
            ):
                prompts.append(earlier.prompt)
    reused = [t for t in templates if t and len(used_on[t]) >= _EARLIER_PROMPTS]
    if len(reused) >= 0.75 * len(templates):
        wording = listed(map(quoted, dict.fromkeys(reused)))
        message = (
            f"The wording {wording} was also used for {_EARLIER_PROMPTS} or more other prompts."
        )
        yield Finding(kind=KIND, message=message)


def _template(prompt: Words, text: Words) -> str | None:
    """The text with a blank for what it took from the prompt; None if it rewords the prompt."""
    if frame := around(prompt, text):
        return " … ".join(frame).strip()
    given = set(prompt)
    own = [word for word in text if word not in given]
    if len(own) < _OWN_WORDS and len(own) < len(text):
        return None
    if 2 * len(given.intersection(text)) >= len(given):
        return None
    runs = groupby(text, key=given.__contains__)
    return " ".join("…" if is_given else " ".join(run) for is_given, run in runs)


def _differ(one: Words, other: Words) -> bool:
    """Prompts that differ in little more than a slot fairly get the same wording."""
    return 2 * len(set(one) & set(other)) < min(len(set(one)), len(set(other)))
