import pytest

from paragate_workers.text import normalise, words


def test_case_punctuation_and_apostrophes_are_ignored():
    assert normalise("  What’s ON, at the Ｚoo?! ") == normalise("whats on at the zoo")


@pytest.mark.parametrize(("one", "other"), [("उसका घर", "उसकी घर"), ("ข้าว", "ข่าว")])
def test_words_that_differ_in_a_mark_are_different_words(one, other):
    assert normalise(one) != normalise(other)


@pytest.mark.parametrize("text", ["", "?!", "❤️ 🙂", "___"])
def test_symbols_are_not_words(text):
    assert words(text) == []
