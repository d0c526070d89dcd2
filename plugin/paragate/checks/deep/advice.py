"""The slower hints on one draft. They show no score, and never speak of cheating."""

from collections.abc import Mapping

from paragate.checks.deep import explanations
from paragate.checks.deep.chances import score
from paragate.checks.deep.explanations import Explanation
from paragate.checks.deep.model import Model
from paragate.checks.deep.observing import ObservedText
from paragate.checks.deep.probes import Probes
from paragate.checks.deep.table import Table
from paragate.checks.results import SCORES, Hint, Severity
from paragate_workers.filters import SURE

# The chance of being incorrect from which a hint warns. Below SURE the text would be kept, and a
# hint would only push its writer back to the prompt's words.
_WARN = 0.8
_LEFT_TO_QUICK_HINTS = 0.5


def hints_for(model: Model, drafts: Table) -> list[list[Hint]]:
    """`drafts` holds each text as a set of its own."""
    rows = score(model, drafts).scores.tolist()
    hints = [
        _advise(text, dict(zip(SCORES, scores, strict=True)), model.probes)
        for text, scores in zip(drafts.observed.texts, rows, strict=True)
    ]
    return [hints[draft.rows[0]] if draft.rows else [] for draft in drafts.observed.sets]


def _advise(text: ObservedText, scores: Mapping[str, float], probes: Probes) -> list[Hint]:
    if reversal := explanations.explain_reversal(text):
        return [_hint(reversal, "warn")]
    if scores["incorrect"] < SURE or not (reason := _reason(text, scores, probes)):
        return []
    return [_hint(reason, "warn" if scores["incorrect"] >= _WARN else "info")]


def _reason(text: ObservedText, scores: Mapping[str, float], probes: Probes) -> Explanation | None:
    # A misspelt word misleads the encoders, so the rest waits until it is mended.
    misspelt = (
        scores["misspelling"] > _LEFT_TO_QUICK_HINTS and text.measures["proof.looks_misspelt"]
    )
    if misspelt or text.measures["proof.translation"]:
        return None
    off_prompt = 0 if explanations.is_barely_changed(text) else scores["cheating"]
    meaning = scores["semantic"] + off_prompt
    if scores["answering"] >= max(meaning / 3, scores["linguistic"] / 2):
        return explanations.explain_answer()
    if scores["linguistic"] > meaning:
        return explanations.explain_grammar(text, probes)
    return explanations.explain_meaning(text)


def _hint(reason: Explanation, severity: Severity) -> Hint:
    start, end = reason.span
    return Hint(kind=reason.kind, severity=severity, message=reason.question, start=start, end=end)
