from collections import Counter
from random import Random

import numpy as np
import pytest

from paragate.checks.balance import balanced
from paragate.checks.overlap import RANGES, overlap_of, range_of
from paragate.checks.ratings import RatedPair
from paragate.corpus.analysis.analyst import rate_by_words
from paragate.corpus.analysis.negatives import candidates, hard_negatives
from paragate.corpus.analysis.neighbours import closest_outside_group
from paragate.corpus.analysis.profile import difficulty_of, profile_of


def pair(source, text, is_correct=True):
    ratings = rate_by_words(source, text)
    return RatedPair(source=source, text=text, is_correct=is_correct, ratings=ratings)


def test_overlap_is_jaccard_on_words_without_case_or_punctuation():
    assert overlap_of("Find a cheap hotel.", "find a HOTEL, a nice hotel") == 3 / 5
    assert overlap_of("", "") == 0


def test_every_tenth_opens_its_own_range_and_identity_has_the_eleventh():
    assert [range_of(tenths / 10) for tenths in range(11)] == list(range(len(RANGES)))
    assert [range_of(value) for value in (0.0999, 0.6999, 0.9999)] == [0, 6, 9]


def test_difficulty_is_the_accuracy_of_the_best_cut_either_way_round():
    overlaps = [0.1, 0.2, 0.5, 0.5, 0.8, 0.9]
    truths = [False, False, False, True, True, True]
    for labels in (truths, [not truth for truth in truths]):
        found = difficulty_of(overlaps, labels)
        assert (found.accuracy, found.majority) == (pytest.approx(5 / 6), 0.5)
    assert difficulty_of(overlaps, [True] * 6) is None


def test_the_profile_counts_trivial_and_diverse_pairs_among_the_correct():
    profile = profile_of(
        [
            pair("a b c d", "a b c d e"),
            pair("a b c d", "A b c d e!"),
            pair("a b c d", "x y z", is_correct=False),
            pair("p q", "p r"),
            pair("p q", "s t"),
            pair("alone", "by itself"),
        ]
    )
    assert (profile.pairs, profile.correct, profile.sources) == (6, 5, 3)
    assert profile.trivial_share == 2 / 5
    assert [(one.source, one.distinct, one.diversity) for one in profile.prompts] == [
        ("a b c d", 1, 0),
        ("p q", 2, 1),
    ]
    assert (profile.ranges[0].correct, profile.ranges[0].incorrect) == (2, 1)
    assert profile.dimensions["entailment"] is None


def test_pairs_on_an_unjudged_prompt_are_neither_correct_nor_incorrect():
    pairs = [pair("a b", "a c"), pair("p q", "p r"), pair("p q", "p s", is_correct=False)]
    profile = profile_of(pairs, unjudged={"p q"})
    assert (profile.pairs, profile.judged, profile.correct, profile.faultless) == (3, 1, 1, 2)
    assert (profile.ranges[3].correct, profile.ranges[3].incorrect) == (1, 0)
    assert profile.ranges[3].unjudged == 2
    assert profile.difficulty is None


def test_a_balanced_draw_takes_as_many_from_each_range_and_no_copies():
    overlaps = [0.15] * 40 + [0.55] * 300 + [0.85] * 90 + [0.95] * 2 + [1.0] * 50

    def drawn(**options):
        return Counter(overlaps[index] for index in balanced(overlaps, **options))

    assert drawn() == {0.15: 40, 0.55: 40, 0.85: 40, 0.95: 2}
    assert drawn(per_range=60) == {0.15: 40, 0.55: 60, 0.85: 60, 0.95: 2}
    assert balanced([]) == balanced([1.0]) == []


def test_hashing_finds_planted_neighbours_among_thousands():
    random = Random(0)
    sentences = [[f"w{n}" for n in random.sample(range(3_000), 9)] for _ in range(3_000)]
    sentences += [[*words[:-1], "changed"] for words in sentences[:100]]
    texts = [" ".join(words) for words in sentences]
    found = closest_outside_group(texts, np.arange(len(texts)), 0.6)
    assert found == {(n, 3_000 + n): 0.8 for n in range(100)}


def test_sentences_that_are_all_close_give_no_more_pairs_than_sentences():
    texts = [f"please book a table for two at restaurant {n}" for n in range(3_000)]
    assert 1_500 <= len(closest_outside_group(texts, np.arange(len(texts)), 0.6)) <= 3_000


def test_hard_negatives_are_close_in_words_and_differ_in_meaning(assessor):
    on, off = "Turn the kitchen light on now", "Turn the kitchen light off now"
    close = candidates(
        [
            pair(on, "Switch on the lamp by the cooker"),
            pair(off, "Turn the kitchen light of now", is_correct=False),
            pair("What is my account balance", "What is my account balance please"),
            pair("Please cancel my hotel booking", "Scrap my room"),
            pair("Cancel my hotel booking", ""),
            pair("", "no prompt"),
        ]
    )
    assert len(close) == 2
    assert list(hard_negatives(close, assessor.read, lambda _: None)) == [
        {"source": on, "non_paraphrase": off, "overlap": 0.7143}
    ]
