"""What a worker sees of one text's quick and deep hints together."""

from paragate.checks.results import Hint


def says_it_all(hints: list[Hint]) -> bool:
    """Any other advice on the text is then beside the point."""
    return any(hint.kind in ("empty", "repeat", "gibberish", "language") for hint in hints)


def merged(quick: list[Hint], deep: list[Hint]) -> list[Hint]:
    if says_it_all(quick):
        return quick
    warned = {hint.kind for hint in quick if hint.severity != "info"}
    deep = [hint for hint in deep if hint.severity != "info" or hint.kind not in warned]
    deeper = {hint.kind for hint in deep}
    return [hint for hint in quick if hint.kind not in deeper] + deep
