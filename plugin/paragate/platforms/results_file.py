"""A platform's results file, as a source of submissions."""

from collections.abc import Sequence
from dataclasses import dataclass

from paragate.platforms.protocol import Listing
from paragate.platforms.result_rows import ResultRow


@dataclass(frozen=True)
class ResultsFile:
    rows: Sequence[ResultRow]

    async def listing(self, expected: Sequence[str] = ()) -> Listing:
        return Listing(rows=self.rows, is_current=False)
