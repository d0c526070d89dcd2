"""Adds the corpus analysis to an assessment, in the model process, from the same readings."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from paragate.checks.languages.language import Assesses, Language
from paragate.checks.results import EarlierSet, SetAssessment
from paragate.checks.steps import Steps, chunks, pairs_of
from paragate.logs import log_failure
from paragate_workers.work import WrittenSet


def assess_and_rate(
    sets: Sequence[WrittenSet],
    earlier: Sequence[EarlierSet],
    language: Language,
    assessor: Assesses,
) -> Steps[list[SetAssessment]]:
    results = assessor.assess(sets, earlier)  # lazy, and goes by the same chunks
    rated: list[SetAssessment] = []
    for chunk in chunks(sets):
        if rated:
            yield
        yield from assessor.read_ahead(assessor.pairs_to_read(chunk))
        assessments = list(islice(results, len(chunk)))
        rated += yield from with_ratings(assessments, chunk, language, assessor)
    return rated


def with_ratings(
    assessments: list[SetAssessment],
    sets: Sequence[WrittenSet],
    language: Language,
    assessor: Assesses,
) -> Steps[list[SetAssessment]]:
    # This brings in the encoders' libraries, which only the model process may hold.
    from paragate.corpus.analysis.raters import rate_in_steps

    pairs = [pair for written in sets for pair in pairs_of(written)]
    try:
        ratings = iter((yield from rate_in_steps(pairs, language, assessor)))
    except Exception as error:  # nobody's pay waits for a plot
        log_failure("rating_failed", error)
        if len(sets) == 1:
            return assessments
        rated = []
        for one, written in zip(assessments, sets, strict=True):  # lose only the faulty set's
            yield
            rated += yield from with_ratings([one], [written], language, assessor)
        return rated
    return [replace(one, ratings=tuple(islice(ratings, len(one.texts)))) for one in assessments]
