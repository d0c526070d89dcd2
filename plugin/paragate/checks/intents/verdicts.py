"""What a text's fit to the intents adds to its scores, labels, findings and hints."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from paragate.checks.intents.chances import Fit
from paragate.checks.intents.lessons import Intent
from paragate.checks.results import LABELS, Hint, Severity, TextAssessment
from paragate_workers.filters import SURE
from paragate_workers.wording import quoted
from paragate_workers.work import INTENT_FINDING, Finding

_LABELLED = 0.15
# A text under the wrong intent teaches a bot something false, while a lost one only teaches it
# less. Of the texts above this chance, about three in four are wrong.
_LEFT_OUT = 1 / 3
_WARN = 0.75
_DIGITS = 4


def with_fits(
    texts: Sequence[TextAssessment], findings: Iterable[Finding], fits: Sequence[Fit]
) -> tuple[tuple[TextAssessment, ...], tuple[Finding, ...]]:
    """`texts` are as the detector gave them. Findings from an earlier fit are replaced."""
    amended, found = [], [one for one in findings if one.kind != INTENT_FINDING]
    for index, (text, fit) in enumerate(zip(texts, fits, strict=True)):
        chance = 0.0 if "translation" in text.labels else fit.chance
        amended.append(_amended(text, chance))
        if chance >= _LABELLED:
            found.append(Finding(kind=INTENT_FINDING, message=_reason(fit), text_index=index))
    return tuple(amended), tuple(found)


def with_hint(hints: list[Hint], fit: Fit) -> list[Hint]:
    """Adds to a draft's deep hints, unless they say already that it answers or negates."""
    if fit.chance < _LEFT_OUT or any(one.kind not in ("grammar", "meaning") for one in hints):
        return hints
    message = "Does this still ask for the same thing?"
    if fit.better:
        message += f" It reads more like {quoted(_in_words(fit.better))}."
    severity: Severity = "warn" if fit.chance >= _WARN else "info"
    others = [one for one in hints if one.kind != "meaning"]
    return [*others, Hint(kind="meaning", severity=severity, message=message)]


def _amended(text: TextAssessment, chance: float) -> TextAssessment:
    labels = tuple(
        one for one in LABELS if one in text.labels or (one == "semantic" and chance >= _LABELLED)
    )
    if chance >= _LEFT_OUT:  # into the range that the default filter leaves out, in the same order
        chance = 1 - (1 - chance) * (1 - SURE) / (1 - _LEFT_OUT)
    either = {
        name: round(1 - (1 - text.scores[name]) * (1 - chance), _DIGITS)
        for name in ("incorrect", "semantic")
    }
    return replace(text, incorrect=bool(labels), labels=labels, scores=text.scores | either)


def _reason(fit: Fit) -> str:
    verb = "seems to" if fit.chance >= _LEFT_OUT else "may"
    if not fit.better:
        return f"This {verb} fit none of the project's intents."
    if fit.better.is_prompt:
        return f"This {verb} fit the prompt {quoted(fit.better.name)} better."
    return f"This {verb} fit the intent “{fit.better.name}” better."


def _in_words(intent: Intent) -> str:
    return intent.name if intent.is_prompt else intent.name.replace("_", " ")
