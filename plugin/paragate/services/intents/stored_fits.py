"""A stored set's results, with its texts' fit to the intents."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from paragate.checks.intents.chances import Fit
from paragate.checks.intents.verdicts import with_fits
from paragate.checks.results import TextAssessment
from paragate_workers.work import Finding


def fitted_columns(
    before_fit: Sequence[Mapping[str, Any]],
    findings: Iterable[Mapping[str, Any]],
    fits: Sequence[Fit],
) -> dict[str, Any]:
    texts, found = with_fits(
        [TextAssessment(**one) for one in before_fit], [Finding(**one) for one in findings], fits
    )
    return {"text_results": [*map(vars, texts)], "findings": [*map(vars, found)]}
