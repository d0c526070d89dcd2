"""The arithmetic of the charts. They are drawn in templates/dashboard/charts.html."""

from math import ceil, floor, log10

_MOST_STEPS = 4


def ticks(highest: int) -> range:
    """Round whole numbers from 0 up to or beyond the highest."""
    rough = max(1.0, highest / _MOST_STEPS)
    unit = 10 ** floor(log10(rough))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough)
    return range(0, max(1, ceil(highest / step)) * step + 1, step)
