"""What a user can say about a file, where the file itself is unclear."""

from dataclasses import dataclass
from typing import Literal

DateOrder = Literal["dmy", "mdy", "ymd"]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    source_columns: tuple[str, ...] = ()
    paraphrase_columns: tuple[str, ...] = ()
    worker_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    date_order: DateOrder | None = None
