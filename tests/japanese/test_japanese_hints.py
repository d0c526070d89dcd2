import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paragate import limits
from paragate.checks.japanese.words import analyse, words
from paragate_workers.work import Prompt

PROMPT = Prompt(text="3時にパリと東京の天気を教えて", slots=("3時", "パリ", "東京"))
GOOD = "東京とパリの空模様を3時に知らせてほしい"


@pytest.fixture
def kinds(japanese_hints):
    def of_last(*texts, prompt=PROMPT):
        return [hint.kind for hint in japanese_hints.hints(prompt, texts)[-1]]

    return of_last


def test_a_sentence_is_split_the_same_with_or_without_spaces():
    expected = ["明日", "の", "天気", "を", "教え", "て"]
    assert words("明日の天気を教えて。") == words("明 日 の　天気 を教え て") == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("天気をｶﾞパ㍿ﷺ a1１、。　😀\u3099\0", max_size=30) | st.text(max_size=30))
def test_any_text_has_words_in_order_and_hints_inside_it(japanese_hints, text):
    starts = [word.start for word in analyse(text)]
    assert starts == sorted(starts)
    for hint in japanese_hints.hints(PROMPT, [text])[0]:
        assert 0 <= (hint.start or 0) <= (hint.end or 0) <= len(text)


@pytest.mark.parametrize("unit", ["ﷺ", "㍿", "ア", "あs", "s", "天 ", " "])
def test_the_longest_text_is_answered(kinds, unit):
    assert kinds((unit * limits.TEXT_CHARACTERS)[: limits.TEXT_CHARACTERS])


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        "３時、ﾊﾟﾘおよび東京の気象情報をお願いします",
        "東京・パリ午後3時天候通知希望",
        f"{GOOD}wwwwww",
    ],
)
def test_good_japanese_gets_no_hint(kinds, text):
    assert kinds(text) == []


def test_a_comma_or_a_space_does_not_make_a_repeat_new(kinds):
    assert kinds("3時に、パリと 東京の天気を教えて。") == ["repeat"]
    assert kinds(GOOD, GOOD.replace("を", "を、")) == ["repeat"]


def test_a_decimal_point_does_make_a_difference(kinds):
    assert "repeat" not in kinds("15時間後に起こして", prompt=Prompt(text="1.5時間後に起こして"))


@pytest.mark.parametrize(
    ("slot", "typed"), [("東京", "とうきょう"), ("3時", "三時"), ("パリ", "ぱり")]
)
def test_a_slot_written_another_way_is_pointed_at(japanese_hints, slot, typed):
    text = GOOD.replace(slot, typed)
    [[hint]] = japanese_hints.hints(PROMPT, [text])
    assert (hint.severity, hint.suggestions) == ("block", (slot,))
    assert text[hint.start : hint.end] == typed


@pytest.mark.parametrize(("slot", "typed"), [("パリ", "バリ"), ("パリ", "ハリ"), ("3時", "13時")])
def test_another_place_or_hour_does_not_keep_the_slot(kinds, slot, typed):
    assert kinds(GOOD.replace(slot, typed)) == ["missing_slot"]


@pytest.mark.parametrize(
    "mashed", ["あｓｄふぁｓｄｆじゃｌｋ", "ああああああああ", "あいうえおかきくけこ"]
)
def test_mashed_keys_are_pointed_at(kinds, mashed):
    assert kinds(f"{GOOD}。{mashed}") == ["gibberish"]


@pytest.mark.parametrize(
    "text", ["htmlとcssとjsとphpを学ぶ", "xとyとzとwを足して", "すごーーーーーーい"]
)
def test_abbreviations_and_long_vowels_are_not_mashing(kinds, text):
    assert kinds(text, prompt=Prompt(text="ウェブの作り方を勉強する")) == []


@pytest.mark.parametrize("text", ["Tell me the weather", "请告诉我天气", "날씨를 알려줘"])
def test_another_language_is_warned_of(kinds, text):
    assert kinds(text, prompt=Prompt(text="天気を教えて")) == ["language"]


def test_a_text_with_no_word_of_its_own_is_too_close(kinds):
    assert kinds("東京とパリの天気を3時に教えて") == ["too_close"]
