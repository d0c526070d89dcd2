"""A file's bytes, and their text."""

import math
from pathlib import Path

from charset_normalizer import from_bytes

from paragate.errors import InvalidInputError, MalformedInputError

# Left open, the choice misreads short French text.
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from error


def decode(data: bytes, encoding: str | None = None) -> str:
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise MalformedInputError(f"Cannot read the file as {encoding}: {error}.") from error
    # Crowd text can look like noise, so looks neither rule an encoding out nor rank it.
    matches = from_bytes(
        data, cp_isolation=_USUAL_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise MalformedInputError(
            "The file is not text in UTF-8, UTF-16 or Windows-1252. "
            "Name its encoding with --encoding."
        )
    return str(min(matches, key=lambda match: _USUAL_ENCODINGS.index(match.encoding)))
