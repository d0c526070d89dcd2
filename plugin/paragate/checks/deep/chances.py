"""Each text's chances of being wrong, from the heads that suit its task and its company."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from paragate.checks.deep.explanations import explain_reversal
from paragate.checks.deep.model import Model, combine
from paragate.checks.deep.observing import LEARNT_PATTERNS, Columns, Observed, ObservedText
from paragate.checks.deep.table import Table
from paragate.checks.results import SCORES

_COMPANY = ("siblings.present", "history.weight", "peers.present")
_CHEATING = SCORES.index("cheating")
_BRIEF, _READ_WHOLE = 4, 90  # words
_ON_SUBJECT, _NOT_UNRELATED = 0.3, 0.08  # cosines with the prompt
_BENEFIT_OF_DOUBT = 0.15


@dataclass(frozen=True, kw_only=True)
class Scored:
    """For each text that was read."""

    scores: np.ndarray
    thresholds: np.ndarray
    set_odds: np.ndarray  # that its set is cheated


def has_company(columns: Columns) -> np.ndarray:
    found: np.ndarray = np.any([columns[name] > 0 for name in _COMPANY], axis=0)
    return found


def score(model: Model, table: Table) -> Scored:
    columns = table.columns
    if not columns:
        return Scored(scores=np.empty(0), thresholds=np.empty(0), set_odds=np.empty(0))
    company = has_company(columns)[:, None]
    alone = 0 if company.all() else model.alone.scores(columns)
    in_company = model.in_company.scores(columns) if company.any() else 0
    scores = np.where(company, in_company, alone)
    set_odds = model.cheated_set.log_odds(columns)
    by_intent = np.array([text.accept == "intent" for text in table.observed.texts])
    if by_intent.any():
        odds = model.cheating_by_intent.log_odds(columns)
        set_odds = np.where(by_intent, odds, set_odds)
        scores = np.where(by_intent[:, None], _apart_from_meaning(scores, expit(odds)), scores)
    siblings = _vouching_siblings(table.observed)
    scores[:, _CHEATING] = _within_evidence(siblings, scores[:, _CHEATING])
    return Scored(
        scores=scores,
        thresholds=np.where(company, model.in_company.thresholds, model.alone.thresholds),
        set_odds=logit(_within_evidence(siblings, expit(set_odds))),
    )


def _apart_from_meaning(scores: np.ndarray, cheating: np.ndarray) -> np.ndarray:
    """Whether a text fits its intent is judged later, beside the project's other intents."""
    chances = dict(zip(SCORES, scores.T, strict=True))
    return combine(
        chances | {"incorrect": cheating, "cheating": cheating, "semantic": 0 * cheating}
    )


def _vouching_siblings(observed: Observed) -> dict[int, list[int]]:
    """For each text that shows little by itself: its row, and its siblings' rows."""
    return {
        row: [*text.window[1:]] for row, text in enumerate(observed.texts) if _shows_little(text)
    }


def _within_evidence(siblings: dict[int, list[int]], cheating: np.ndarray) -> np.ndarray:
    """A text that shows little is no more suspect than its most suspect sibling."""
    capped = cheating.copy()
    for row, others in siblings.items():
        capped[row] = min(cheating[row], cheating[others].max(initial=_BENEFIT_OF_DOUBT))
    return capped


def _shows_little(text: ObservedText) -> bool:
    measures, changes = text.measures, text.changes
    has_pattern = any(measures[f"pattern.{kind}"] for kind in LEARNT_PATTERNS)
    if has_pattern or measures["proof.mashed_share"]:
        return False
    if changes.swapped or explain_reversal(text):  # one slip, which anyone may make
        return True
    if text.accept == "intent":  # it may differ from its prompt in everything but the subject
        return measures["meaning.similarity"] >= _NOT_UNRELATED
    is_little = len(changes.text.words) <= _BRIEF or len(changes.prompt.words) > _READ_WHOLE
    is_own = not measures["wording.only_drops"]
    return is_little and is_own and measures["meaning.similarity"] >= _ON_SUBJECT
