"""From the head's chance and the patterns to labels, findings and hints."""

from collections.abc import Sequence

from paragate.checks.japanese.script import is_foreign
from paragate.checks.quick import messages
from paragate.checks.quick.slots import enforced_slots, missing_slots
from paragate.checks.results import LABELS, Hint, TextAssessment
from paragate_workers.patterns import PATTERNS, filler, unrelated_text, word_dropping
from paragate_workers.text import words
from paragate_workers.wording import quoted
from paragate_workers.work import Accept, Finding, WrittenSet

# The head learnt from as many wrong pairs as right ones, and a crowd writes more right ones.
_SAID = 0.7
_WARN = 0.85

# No Japanese cheating is labelled, so these are stated, not fitted. Without a pattern a set has
# the benefit of the doubt, however wrong its meaning.
_HONEST, _LIKELY, _SURE = 0.02, 0.8, 0.95
_CHANCE_OF_KIND = {filler.KIND: 0.35, word_dropping.KIND: _LIKELY, unrelated_text.KIND: _LIKELY}

_LOOKED_UNRELATED = (1.0,)  # a set's summary


def summary_of(patterns: Sequence[Finding]) -> tuple[float, ...]:
    return _LOOKED_UNRELATED if any(one.kind == unrelated_text.KIND for one in patterns) else ()


def without_idioms(
    patterns: Sequence[Finding], history: Sequence[tuple[float, ...]]
) -> list[Finding]:
    """To the encoder an idiom is unrelated text, so that counts only in two sets running."""
    is_habit = bool(history) and history[-1] == _LOOKED_UNRELATED
    return [one for one in patterns if is_habit or one.kind != unrelated_text.KIND]


def judge_text(
    written: WrittenSet, place: int, changed: float, patterns: Sequence[Finding]
) -> tuple[TextAssessment, list[Finding]]:
    """`changed` is the chance that the text means something other than the prompt."""
    text = written.texts[place]
    scores = dict.fromkeys(LABELS, 0.0) | {"semantic": changed}
    reasons = []
    if not words(text):
        scores["semantic"] = 1.0
        reasons.append(("empty", "This has no words."))
    elif missing := missing_slots(enforced_slots(written.prompt), text):
        scores["semantic"] = max(changed, _LIKELY)
        reasons += [("missing_slot", f"{quoted(slot.value)} is missing.") for slot in missing]
    elif changed >= _SAID:
        reasons.append(("meaning", "This seems to mean something other than the prompt."))
    if is_foreign(text, written.prompt.text):
        scores["translation"] = _SURE
        reasons.append(("language", "Not in Japanese."))
    on_text = [one for one in patterns if one.text_index in (None, place)]
    for finding in on_text:
        if label := PATTERNS[finding.kind].left_out_as:
            scores[label] = _SURE
    cheating = _chance_from(on_text)
    incorrect = max(*scores.values(), cheating if cheating >= _SAID else 0.0)
    scores["cheating"] = cheating
    assessment = TextAssessment(
        incorrect=incorrect >= _SAID,
        labels=tuple(label for label in LABELS if scores[label] >= _SAID),
        scores={
            name: round(score, 6) for name, score in {"incorrect": incorrect, **scores}.items()
        },
    )
    return assessment, [Finding(kind=kind, message=why, text_index=place) for kind, why in reasons]


def chance_cheated(written: WrittenSet, patterns: Sequence[Finding]) -> float:
    # A blank beside real work may be an optional field. Nothing at all is no work.
    if written.texts and not any(map(words, written.texts)):
        return _SURE
    # Different tricks in most of the texts add up. One alone may be a slip.
    slips = {one.text_index for one in patterns if _chance_of(one) > _HONEST} - {None}
    is_most = 2 * len(slips) > len(written.texts)
    return _chance_from([one for one in patterns if is_most or one.text_index is None])


def _chance_from(patterns: Sequence[Finding]) -> float:
    return max(map(_chance_of, patterns), default=_HONEST)


def _chance_of(finding: Finding) -> float:
    is_blatant = PATTERNS[finding.kind].severity in ("blatant", "certain")
    return _CHANCE_OF_KIND.get(finding.kind, _SURE if is_blatant else _HONEST)


def meaning_hints(changed: float, accept: Accept) -> list[Hint]:
    return [messages.OFF_SUBJECT[accept]] if changed >= _WARN else []
