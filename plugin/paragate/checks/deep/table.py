"""The heads' inputs: a text's own columns, beside its siblings' and its worker's history."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paragate.checks.deep.observing import WINDOW, Columns, Numbered, Observed

Summary = tuple[float, ...]

# What one text tells of another. A set's summary is the mean of each.
SHARED = (
    *("probe.incorrect", "probe.cheating", "probe.semantic", "probe.linguistic"),
    *("form.cheating", "form.linguistic", "form.answering"),
    *("meaning.forward_for", "meaning.backward_for", "meaning.similarity"),
    *("meaning.lost_share", "meaning.added_share"),
    *("wording.word_distance", "wording.letter_edits", "wording.length_ratio"),
    *("wording.only_drops", "wording.only_adds", "wording.new_words"),
    *("proof.looks_misspelt", "siblings.word_distance", "siblings.similarity"),
)
_HISTORY_FADING = 0.9
_HISTORY_PRIOR = 1.0  # a blank set is averaged in, so that a short record says little


@dataclass(frozen=True, kw_only=True)
class Table:
    observed: Observed
    columns: Columns
    summaries: list[Summary]  # one for each set


def tabulate(observed: Observed, probed: Columns, earlier: Sequence[Summary]) -> Table:
    """The observed sets are numbered on from those whose summaries are `earlier`."""
    if not observed.texts:
        return Table(observed=observed, columns={}, summaries=[()] * len(observed.sets))
    columns = observed.columns | probed
    shared = np.column_stack([columns[name] for name in SHARED])
    rows = [list(one.rows.values()) for one in observed.sets]
    summaries = [tuple(shared[own].mean(axis=0).round(5).tolist()) if own else () for own in rows]

    def average(context: Sequence[Numbered]) -> np.ndarray:
        numbers = (item.number - len(earlier) for item in context)
        known = [summaries[number] if number >= 0 else earlier[number] for number in numbers]
        return _faded_mean([one for one in known if len(one) == len(SHARED)])

    history = np.zeros((len(shared), len(SHARED) + 1))
    for one, own in zip(observed.sets, rows, strict=True):
        # Far from its prompt is normal for work accepted by intent, and suspect for other work.
        accept = one.written.prompt.accept
        history[own] = average(
            [s for s in one.context.history if s.written.prompt.accept == accept]
        )
    columns |= _sibling_columns(observed, shared)
    columns |= _named("history", (*SHARED, "weight"), history)
    return Table(observed=observed, columns=columns, summaries=summaries)


def _faded_mean(summaries: Sequence[Summary]) -> np.ndarray:
    """The mean of each value, and last the weight that the summaries have beside the prior."""
    weights = _HISTORY_FADING ** np.arange(len(summaries))[::-1]
    totals = weights @ np.array(summaries).reshape(-1, len(SHARED))
    mean: np.ndarray = np.append(totals, weights.sum()) / (weights.sum() + _HISTORY_PRIOR)
    return mean


def _sibling_columns(observed: Observed, shared: np.ndarray) -> Columns:
    # A short window is filled up with its last sibling; a lone text has none, and gets zeros.
    windows = np.array(
        [(text.window + text.window[-1:] * WINDOW)[:WINDOW] for text in observed.texts]
    )
    means = shared[windows[:, 1:]].mean(axis=1) * observed.columns["siblings.present"][:, None]
    return _named("siblings", SHARED, means)


def _named(group: str, names: Sequence[str], values: np.ndarray) -> Columns:
    return {f"{group}.{name}": column for name, column in zip(names, values.T, strict=True)}
