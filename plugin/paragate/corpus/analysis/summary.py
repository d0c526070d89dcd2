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
        f"Analysed {counted(profile.pairs, 'pair')} of {counted(profile.sources, 'prompt')}."
    )
    if profile.unjudged:
        yield plain(
            f"Not judged: {counted(profile.unjudged, 'pair')}, with prompts that the models "
            "cannot read."
        )
    if profile.judged:
        yield plain(
            f"Judged correct: {profile.correct / profile.judged:.1%} of "
            f"{counted(profile.judged, 'pair')}."
        )
    yield _table(
        ("Dimension, 1 to 6", "Pairs", "Mean", "Yes"),
        [
            (name, f"{spread.pairs:,}", f"{spread.mean:.2f}", f"{spread.yes_share:.1%}")
            if spread
            else (name, "0", "–", "–")
            for name, spread in profile.dimensions.items()
        ],
    )
    if None in profile.dimensions.values():
        yield plain("A dash marks a dimension that is rated only in English.")
    shown = 4 if profile.unjudged else 3
    yield _table(
        ("Word overlap", "Correct", "Incorrect", "Not judged")[:shown],
        [
            (one.name, f"{one.correct:,}", f"{one.incorrect:,}", f"{one.unjudged:,}")[:shown]
            for one in profile.ranges
        ],
    )
    if profile.trivial_share is not None:
        yield plain(
            f"Trivial (overlap of {TRIVIAL} or more): {profile.trivial_share:.1%} of "
            f"{counted(profile.faultless, 'pair')} with no fault found."
        )
    if difficulty := profile.difficulty:
        yield plain(
            f"Difficulty: overlap alone is right on {difficulty.accuracy:.1%} of "
            f"{counted(profile.judged, 'pair')}, always guessing on {difficulty.majority:.1%}."
        )
    if typed := sum(profile.task_types.values()):
        yield _table(
            (f"Task type, of {counted(typed, 'pair')}", "Pairs", "Share"),
            [(name, f"{n:,}", f"{n / typed:.1%}") for name, n in profile.task_types.items()],
        )
    if profile.prompts:
        yield _table(
            (
                f"Least diverse of {counted(len(profile.prompts), 'prompt')} "
                f"(the mean is {profile.diversity:.2f})",
                "Pairs",
                "Diversity",
            ),
            [
                (quoted(one.source), f"{one.paraphrases:,}", f"{one.diversity:.2f}")
                for one in profile.prompts[:_PROMPTS_SHOWN]
            ],
        )


def _table(headings: tuple[str, ...], rows: list[tuple[str, ...]]) -> RenderableType:
    table = Table(headings[0], box=None, pad_edge=False)
    for heading in headings[1:]:
        table.add_column(heading, justify="right")
    for row in rows:
        table.add_row(*map(plain, row))
    return Padding(table, (1, 0, 0, 0), expand=False)
