"""What the worker is told. A rule is stated; advice may be wrong, so it is asked as a question."""

from paragate.checks.quick.spelling import SURE, Slip
from paragate.checks.results import Hint
from paragate_workers.work import Accept

_QUOTED_CHARACTERS = 60
_WORTH_A_MENTION = 0.0

EMPTY = Hint(kind="empty", severity="block", message="Write a paraphrase here.")
REPEATS_PROMPT = Hint(
    kind="repeat",
    severity="block",
    message="This is the same as the original. Say it in other words.",
)
OFF_SUBJECT: dict[Accept, Hint] = {
    "meaning": Hint(
        kind="meaning", severity="warn", message="Does this still mean the same as the original?"
    ),
    "intent": Hint(
        kind="meaning",
        severity="warn",
        message="Does this still ask for the same thing as the original?",
    ),
}


def quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= _QUOTED_CHARACTERS else f"“{text[:_QUOTED_CHARACTERS]}…”"


def not_in(language: str) -> Hint:
    message = f"Is this in {language}? Please use the language of the original."
    return Hint(kind="language", severity="warn", message=message)


def mashed(text: str, start: int, end: int) -> Hint:
    message = f"Did you mean to type {quoted(text[start:end])}?"
    return Hint(kind="gibberish", severity="warn", message=message, start=start, end=end)


def repeats_sibling(index: int) -> Hint:
    message = f"This is the same as your paraphrase {index + 1}. Try another way to say it."
    return Hint(kind="repeat", severity="block", message=message)


def missing_slot(value: str) -> Hint:
    message = f"Keep {quoted(value)} in your paraphrase."
    return Hint(kind="missing_slot", severity="block", message=message)


def changed_slot(value: str, start: int, end: int) -> Hint:
    return Hint(
        kind="missing_slot",
        severity="block",
        message=f"Write {quoted(value)} exactly as in the original.",
        start=start,
        end=end,
        suggestions=(value,),
    )


def about_slip(slip: Slip, text: str) -> Hint | None:
    typed = quoted(text[slip.start : slip.end])
    if slip.cause == "mashed":
        return mashed(text, slip.start, slip.end)
    if slip.evidence < _WORTH_A_MENTION:
        return None
    return Hint(
        kind="misspelling",
        severity="warn" if slip.evidence >= SURE else "info",
        message=f"Did you mean {quoted(slip.suggestions[0])} instead of {typed}?",
        start=slip.start,
        end=slip.end,
        suggestions=slip.suggestions,
    )
