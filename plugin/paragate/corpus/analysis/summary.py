"""What `analyze` tells a person about a corpus."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table

from paragate.checks.overlap import TRIVIAL
from paragate.corpus.analysis.profile import Profile
from paragate.corpus.summary import plain
from paragate_workers.wording import counted, quoted

_PROMPTS_SHOWN = 5


def summary(profile: Profile) -> Iterator[RenderableType]:
    yield plain(
        f"Analysed {counted(profile.pairs, 'pair')} of {counted(profile.sources, 'prompt')}; "
        f"{profile.correct / profile.pairs:.1%} are judged correct."
    )
    yield _table(
        ("Dimension, 1 to 6", "Mean", "Yes"),
        [
            (name, f"{spread.mean:.2f}", f"{spread.yes_share:.1%}") if spread else (name, "–", "–")
            for name, spread in profile.dimensions.items()
        ],
    )
    if None in profile.dimensions.values():
        yield plain("A dash marks a dimension that is rated only in English.")
    yield _table(
        ("Word overlap", "Correct", "Incorrect"),
        [(one.name, f"{one.correct:,}", f"{one.incorrect:,}") for one in profile.ranges],
    )
    if profile.trivial_share is not None:
        yield plain(
            f"Trivial (overlap of {TRIVIAL} or more): {profile.trivial_share:.1%} of correct pairs."
        )
    if difficulty := profile.difficulty:
        yield plain(
            f"Difficulty: overlap alone is right on {difficulty.accuracy:.1%}, "
            f"always guessing on {difficulty.majority:.1%}."
        )
    if typed := sum(profile.task_types.values()):
        yield _table(
            ("Task type", "Pairs", "Share"),
            [(name, f"{n:,}", f"{n / typed:.1%}") for name, n in profile.task_types.items()],
        )
    if profile.prompts:
        yield _table(
            (f"Least diverse prompts (the mean is {profile.diversity:.2f})", "Diversity"),
            [(quoted(p.source), f"{p.diversity:.2f}") for p in profile.prompts[:_PROMPTS_SHOWN]],
        )


def _table(headings: tuple[str, ...], rows: list[tuple[str, ...]]) -> RenderableType:
    table = Table(headings[0], box=None, pad_edge=False)
    for heading in headings[1:]:
        table.add_column(heading, justify="right")
    for row in rows:
        table.add_row(*map(plain, row))
    return Padding(table, (1, 0, 0, 0), expand=False)
