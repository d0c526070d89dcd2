"""A file whose texts are accepted by intent. Each is judged against the whole file."""

from collections.abc import Sequence
from dataclasses import replace

from paragate.checks.intents.learnt import Intents
from paragate.checks.intents.lessons import TEACHING, Lessons
from paragate.checks.intents.vectors import Vectors
from paragate.checks.intents.verdicts import with_fits
from paragate.checks.results import SetAssessment
from paragate.checks.steps import finished
from paragate.corpus.entries import Entry


def fitted_to_intents(
    entries: Sequence[Entry],
    assessments: Sequence[SetAssessment],
    decisions: Sequence[str],
    vectors: Vectors,
) -> list[SetAssessment]:
    """Takes an assessment and a decision for each entry. No decision depends on the result."""
    sets = [entry.written for entry in entries]
    if len({one.worker for one in sets}) == 1:  # or nobody else's texts could be learnt from
        sets = [replace(one, worker=None) for one in sets]
    lessons = Lessons()
    for written in sets:
        lessons.add_prompt(written.prompt)
    for written, one, decision in zip(sets, assessments, decisions, strict=True):
        if decision == "pay":
            kept = (not text.incorrect for text in one.filtered(TEACHING))
            lessons.add_work(written, one.cheating, kept)
    intents = finished(Intents.learn(lessons, vectors))
    return [
        replace(one, texts=texts, findings=findings)
        for one, fits in zip(assessments, finished(intents.fits(sets)), strict=True)
        for texts, findings in [with_fits(one.texts, one.findings, fits)]
    ]
