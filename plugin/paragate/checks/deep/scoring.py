"""From the heads' probabilities to labels, findings and each set's assessment."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from paragate.checks.deep import explanations
from paragate.checks.deep.chances import Scored, score
from paragate.checks.deep.explanations import Explanation
from paragate.checks.deep.model import Model
from paragate.checks.deep.observing import LEARNT_PATTERNS, Observed, ObservedSet, ObservedText
from paragate.checks.deep.rules import UNREAD, chance_of_unread_set, empty_findings, least_scores
from paragate.checks.deep.table import Summary, Table
from paragate.checks.results import LABELS, SCORES, SetAssessment, TextAssessment
from paragate_workers.work import Finding

_DIGITS = 4


def assessments(model: Model, table: Table) -> Iterator[SetAssessment]:
    scored = score(model, table)
    for one, summary in zip(table.observed.sets, table.summaries, strict=True):
        yield _assess_set(model, table.observed, one, scored, summary)


def _assess_set(
    model: Model, observed: Observed, one: ObservedSet, scored: Scored, summary: Summary
) -> SetAssessment:
    texts = []
    findings = [*one.patterns, *empty_findings(one.written)]
    for place in range(len(one.written.texts)):
        row = one.rows.get(place)
        read = None if row is None else observed.texts[row]
        least = least_scores(one, place, read)
        if row is None:
            text = _labelled(np.maximum(UNREAD, least), np.full(len(SCORES), 0.5))
        else:
            text = _labelled(np.maximum(scored.scores[row], least), scored.thresholds[row])
        texts.append(text)
        findings += _findings(model, one, place, text, read)
    rows = list(one.rows.values())
    cheating = expit(scored.set_odds[rows].mean()) if rows else chance_of_unread_set(one, texts)
    return SetAssessment(
        texts=tuple(texts),
        findings=tuple(findings),
        cheating=round(float(cheating), _DIGITS),
        summary=summary,
        model_version=model.version,
    )


def _labelled(scores: np.ndarray, thresholds: np.ndarray) -> TextAssessment:
    scores = scores.round(_DIGITS)
    margins = dict(zip(SCORES, (scores / thresholds).tolist(), strict=True))
    labels = [label for label in LABELS if margins[label] >= 1]
    if margins["incorrect"] >= 1 and not labels:
        # An incorrect text always has a reason. Cheating is never given for want of a better one.
        labels = [max((name for name in LABELS if name != "cheating"), key=margins.__getitem__)]
    return TextAssessment(
        incorrect=bool(labels),
        labels=tuple(labels),
        scores=dict(zip(SCORES, scores.tolist(), strict=True)),
    )


def _findings(
    model: Model, one: ObservedSet, place: int, result: TextAssessment, text: ObservedText | None
) -> list[Finding]:
    # The proofreader also guesses, and a guess is worth showing only if the head agrees.
    findings = [
        finding
        for finding in one.proofreading[place]
        if finding.kind != "misspelling" or "misspelling" in result.labels
    ]
    if text is None:
        return findings
    kinds = {finding.kind for finding in findings}
    kinds |= {finding.kind for finding in one.patterns if finding.text_index in (None, place)}
    kinds |= {"answering"}.intersection(result.labels)
    reasons = (_reason(model, text, label, kinds) for label in result.labels)
    return findings + [
        Finding(kind=why.kind, message=why.message, text_index=place, start=start, end=end)
        for why in dict.fromkeys(reason for reason in reasons if reason)
        for start, end in [why.span]
    ]


def _reason(model: Model, text: ObservedText, label: str, shown: set[str]) -> Explanation | None:
    """The finding for a label, unless one of the kinds `shown` already accounts for it."""
    if not shown.isdisjoint({"language", "gibberish"}):
        return None
    match label:
        case "answering":
            return explanations.explain_answer()
        case "linguistic":
            return explanations.explain_grammar(text, model.probes)
        case "misspelling" if "misspelling" not in shown:
            return explanations.explain_spelling(text, model.probes)
        case "translation":
            return explanations.explain_language()
        case "semantic" if shown.isdisjoint({"missing_slot", "copied_prompt"}):
            return explanations.explain_meaning(text)
        case "cheating" if shown.isdisjoint({*LEARNT_PATTERNS, "answering"}):
            return explanations.explain_effort(text)
    return None
