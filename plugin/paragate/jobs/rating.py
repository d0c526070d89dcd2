"""Adds the corpus analysis to an assessment, in the model process, from the same readings."""

from dataclasses import replace

from paragate.checks.languages.language import Assesses, Language
from paragate.checks.results import SetAssessment
from paragate.logs import log_failure
from paragate_workers.work import WrittenSet


def with_ratings(
    assessment: SetAssessment, written: WrittenSet, language: Language, assessor: Assesses
) -> SetAssessment:
    # These bring in the encoders' libraries, which only the model process may hold.
    from paragate.corpus.analysis.analyst import pairs_of
    from paragate.corpus.analysis.raters import rater_for

    try:
        ratings = rater_for(language, assessor)(pairs_of(written))
    except Exception as error:  # nobody's pay waits for a plot
        log_failure("rating_failed", error)
        return assessment
    return replace(assessment, ratings=tuple(ratings))
