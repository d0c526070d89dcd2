"""The rater that goes with a language's assessor, and shares its readings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol, cast

from paragate.checks.assessor import Assessor
from paragate.checks.deep.reading import Pair
from paragate.checks.languages.language import Assesses, Language
from paragate.checks.ratings import Ratings
from paragate.checks.steps import Steps
from paragate.corpus.analysis.analyst import Analyst, Rate, mend, rate_by_words
from paragate.corpus.analysis.dimensions import on_scale
from paragate.corpus.analysis.pairs import both_forms


class _RatesMeaning(Protocol):
    def meaning_shares(self, pairs: Sequence[Pair]) -> list[dict[str, float]]:
        """For each pair, 0 to 1 on those dimensions that its encoders can tell."""


def rate_in_steps(
    pairs: Sequence[Pair], language: Language, assessor: Assesses
) -> Steps[list[Ratings]]:
    """For pairs that were just assessed. Only English then has more to read: its mended texts."""
    if not isinstance(assessor, Assessor):
        return rater_for(language, assessor)(pairs)
    mended = mend(pairs)
    yield from assessor.read_ahead(both_forms(mended))
    return Analyst(assessor.read).rate_mended(pairs, mended)


def rater_for(language: Language, assessor: Assesses) -> Rate:
    if isinstance(assessor, Assessor):
        return Analyst(assessor.read).rate

    def rated(pair: Pair, shares: dict[str, float]) -> Ratings:
        by_words = rate_by_words(*pair, language.words)
        meaning = {name: value for name, value in on_scale(shares).items() if name in shares}
        return replace(by_words, dimensions=by_words.dimensions | meaning)

    return lambda pairs: list(
        map(rated, pairs, cast(_RatesMeaning, assessor).meaning_shares(pairs))
    )
