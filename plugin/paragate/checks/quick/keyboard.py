"""Where the letters lie on a QWERTY keyboard."""

_PLACES = {
    letter: (row, column + row / 2)
    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, letter in enumerate(letters)
}
_NEIGHBOURS = frozenset(
    (first, second)
    for first, (row, column) in _PLACES.items()
    for second, (other_row, other_column) in _PLACES.items()
    if abs(row - other_row) <= 1 and abs(column - other_column) <= 1
)


def are_neighbours(first: str, second: str) -> bool:
    """Whether two letters are on one key or on keys that touch."""
    return (first, second) in _NEIGHBOURS
