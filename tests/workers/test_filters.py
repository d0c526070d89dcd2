from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paragate_workers.filters import Filter, Filtered, Label

LABELS = get_args(Label)
SURE, STRICT = Filter(), Filter(name="strict")


def result(**chances):
    """Each label that is named is one of the strict filter's."""
    incorrect = max(chances.values(), default=0.05)
    return {
        "labels": [*chances],
        "scores": dict.fromkeys(LABELS, 0.05) | chances | {"incorrect": incorrect},
    }


def verdict(text_filter, text, *kinds):
    return text_filter.apply([text], [{"kind": kind, "text_index": 0} for kind in kinds])[0]


@pytest.mark.parametrize("text_filter", [SURE, STRICT])
def test_both_filters_keep_the_clearly_right_and_leave_out_the_clearly_wrong(text_filter):
    assert verdict(text_filter, result()) == Filtered((), False, False)
    assert verdict(text_filter, result(semantic=0.97)) == Filtered(("semantic",), True, False)


def test_a_doubtful_text_is_unsure_under_both_and_only_strict_leaves_it_out():
    assert verdict(SURE, result(semantic=0.5)) == Filtered((), False, True)
    assert verdict(STRICT, result(semantic=0.5)) == Filtered(("semantic",), True, True)


def test_a_lost_slot_leaves_out_its_own_text_only():
    lost = [{"kind": "missing_slot", "text_index": 1}]
    first, second = SURE.apply([result(semantic=0.5)] * 2, lost)
    assert (first.incorrect, second.incorrect) == (False, True)


@pytest.mark.parametrize("name", ["sure", "strict"])
def test_a_kept_label_stays_on_its_text_and_does_not_excuse_another(name):
    lenient = Filter(name=name, keep_labels=frozenset({"misspelling"}))
    assert verdict(lenient, result(misspelling=0.97)) == Filtered(("misspelling",), False, False)
    assert not verdict(lenient, result(misspelling=0.5)).unsure
    assert verdict(lenient, result(misspelling=0.97, semantic=0.97)).incorrect


@settings(derandomize=True, deadline=None)
@given(
    st.dictionaries(st.sampled_from(LABELS), st.sampled_from([0.05, 0.5, 0.97])),
    st.sampled_from([0.05, 0.5, 0.97]),
    st.frozensets(st.sampled_from(LABELS)),
    st.lists(st.just("missing_slot"), max_size=1),
)
def test_sure_keeps_all_that_strict_keeps_and_the_difference_is_unsure(
    chances, incorrect, kept, kinds
):
    text = result(**chances)
    text["scores"]["incorrect"] = incorrect
    sure, strict = (
        verdict(Filter(name=name, keep_labels=kept), text, *kinds) for name in ("sure", "strict")
    )
    assert strict.incorrect or not sure.incorrect
    assert sure.unsure == strict.unsure == (strict.incorrect != sure.incorrect)


@pytest.mark.parametrize("name", ["sure", "strict"])
def test_a_kept_label_does_not_excuse_a_lost_slot(name):
    lenient = Filter(name=name, keep_labels=frozenset({"linguistic"}))
    assert verdict(lenient, result(linguistic=0.5), "missing_slot").incorrect
