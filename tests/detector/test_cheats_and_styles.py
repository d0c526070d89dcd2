"""Whole careers through the shipped model and the default policy."""

from collections import defaultdict
from datetime import timedelta
from pathlib import Path

import pytest

from paragate.corpus.entries import Entry
from paragate.corpus.judging import judge
from paragate_workers.filters import Filter
from paragate_workers.policy import Policy
from paragate_workers.work import Prompt, WrittenSet
from tests.support.careers import START


def read_styles():
    styles = defaultdict(dict)
    for line in (Path(__file__).parents[1] / "support/styles.txt").read_text().splitlines()[1:]:
        if line.startswith(">"):
            prompt = line[2:]
        else:
            style, *texts = line.split(" | ")
            styles[style][prompt] = texts
    return styles


STYLES = read_styles()


@pytest.fixture(params=["meaning", "intent"])
def decisions(request, assessor):
    def decisions(**careers):
        """For the last of these workers."""
        sets = [
            WrittenSet(
                prompt=Prompt(text=prompt, accept=request.param), texts=tuple(texts), worker=worker
            )
            for worker, career in careers.items()
            for prompt, texts in career.items()
        ]
        entries = [
            Entry(written=one, places=(), at=START + timedelta(minutes=number))
            for number, one in enumerate(sets)
        ]
        decided = judge(entries, list(assessor.assess(sets)), Policy()).decisions()
        return decided[-len(STYLES["careful"]) :]

    return decisions


@pytest.mark.parametrize("style", STYLES)
def test_no_honest_style_is_held_beside_the_others(decisions, style):
    others = {name: career for name, career in STYLES.items() if name != style}
    assert set(decisions(**others, last=STYLES[style])) == {"pay"}


def test_a_padded_copy_of_another_account_is_held_from_its_start(decisions):
    original = STYLES["creative"]
    copy = {prompt: [f"ok {text}" for text in texts[::-1]] for prompt, texts in original.items()}
    assert set(decisions(first=original, second=copy)) == {"hold"}


def test_markup_is_left_out_of_the_export(assess):
    texts = (
        "1. My **Visa** card has been lost.",
        "2. I cannot find my Visa card",
        "My Visa is gone",
    )
    result = assess("I have lost my Visa card", *texts)
    assert [one.incorrect for one in result.filtered(Filter())] == [True, True, False]
