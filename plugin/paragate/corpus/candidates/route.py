"""The languages that candidates pass through."""

from dataclasses import dataclass

from babel import Locale

from paragate.errors import InvalidInputError


@dataclass(frozen=True, kw_only=True)
class Route:
    """The file is in `source`. It is translated into `target`, and back."""

    source: str
    target: str
    is_round_trip: bool  # the candidates are what comes back; otherwise, what went out

    def __post_init__(self) -> None:
        if language_name(self.source) == language_name(self.target):
            raise InvalidInputError(
                f"There is nothing to translate from {language_name(self.source)} into itself."
            )

    @property
    def language(self) -> str:
        """Of the candidates."""
        return self.source if self.is_round_trip else self.target


def language_name(code: str) -> str:
    if name := Locale("en").languages.get(code):
        return str(name)
    raise InvalidInputError(f"{code!r} is no language code. Give one such as de, fr or ja.")
