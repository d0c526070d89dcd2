"""What a worker sees of one text's quick and deep hints together."""

from paragate.checks.results import Hint


def merged(quick: list[Hint], deep: list[Hint]) -> list[Hint]:
    if any(hint.kind in ("empty", "repeat", "gibberish", "language") for hint in quick):
        return quick  # grammar and meaning are beside the point
    warned = {hint.kind for hint in quick if hint.severity != "info"}
    deep = [hint for hint in deep if hint.severity != "info" or hint.kind not in warned]
    deeper = {hint.kind for hint in deep}
    return [hint for hint in quick if hint.kind not in deeper] + deep
