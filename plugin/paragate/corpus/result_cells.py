"""The cells that only an import reads: a platform's status, and the widget's receipt."""

import re
from collections.abc import Sequence

from paragate.corpus import names
from paragate.corpus.cells import Cell, CellError, quoted, read_optional
from paragate.corpus.layout import column_named, export_of
from paragate.corpus.table import Column
from paragate.platforms.statuses import STATUSES

_RECEIPT = re.compile(r"[A-Za-z0-9_-]{22,64}")
_STATUS_BY_KEY = {names.key(status): status for status in STATUSES}


def status_column(columns: Sequence[Column]) -> Column | None:
    if column_named(columns, ["ResponseId"]):  # Qualtrics' Status is the kind of response
        return None
    return column_named(columns, [*export_of(columns).status, "status"])


def read_status(cell: Cell) -> str | None:
    """Money rests on it, so an unknown word is not taken for any other."""
    text = read_optional(cell)
    if text and names.key(text) not in _STATUS_BY_KEY:
        raise CellError(
            f"{quoted(text)} is not a known status, such as Submitted, Approved or Rejected."
            " If the column is not about payment, rename it"
        )
    return text and _STATUS_BY_KEY[names.key(text)]


def holds_receipts(column: Column) -> bool:
    return names.key(column.name).endswith("paragatereceipt")


def read_receipt(cell: Cell) -> str | None:
    """A worker can write anything into this field, and must not stop the import with it."""
    found = _RECEIPT.fullmatch(cell.strip()) if isinstance(cell, str) else None
    return found[0] if found else None
