import pytest

from paragate.checks.context import Context
from paragate.checks.japanese.patterns import SplitSet, patterns_of
from paragate_workers.work import Prompt, WrittenSet

PROMPT = "明日の朝に駅の近くで安いホテルを予約してください"


def split(texts, prompt=PROMPT, worker="w"):
    return SplitSet(WrittenSet(prompt=Prompt(text=prompt), texts=tuple(texts), worker=worker))


def kinds(texts, prompt=PROMPT, **context):
    found = patterns_of(split(texts, prompt), Context(**context), [0.8] * len(texts))
    return {finding.kind for finding in found}


CHEATED = {
    "word_dropping": [
        "朝に駅の近くで安いホテルを予約してください",
        "駅の近くで安いホテルを予約してください",
        "安いホテルを予約してください",
    ],
    "shuffled_words": [
        "をホテル安いで近くの駅に朝の明日ください予約して",
        "予約の駅を朝で明日にホテルの安いください近くして",
        "くださいてし予約をホテル安いで近くの駅に朝の明日",
    ],
    "filler": [f"{PROMPT}バナナ", f"猫{PROMPT}", f"{PROMPT}。今日は晴れ"],
    "copied_prompt": [f"{PROMPT}。", PROMPT.replace("に", "に、"), " ".join(PROMPT)],
    "repeated_text": ["宿を取って", "宿を、取って。", "宿 を 取って"],
    "keyboard_mashing": ["あｓｄふぁｓｄｆじゃｌｋ", "ああああああああ", "ｊｋぁｓｄｆｇｈ"],
    "random_characters": [
        PROMPT.replace("ホテル", "ホテぬル"),
        PROMPT.replace("予約", "予あ約"),
        PROMPT.replace("明日", "明ｋ日"),
    ],
}


@pytest.mark.parametrize("kind", CHEATED)
def test_a_trick_is_found_in_text_without_spaces(kind):
    assert kind in kinds(CHEATED[kind])


def test_a_stray_letter_after_the_prompt_is_random_characters():
    assert kinds([PROMPT + tail for tail in ("あ", "ぬぬぬ", "を")]) == {"random_characters"}


def test_a_finding_quotes_japanese_without_the_tokeniser_s_spaces():
    texts = ["うちの猫は魚が好きです", "部屋が散らかっている"]
    (finding,) = patterns_of(split(texts), Context(), [0.0, 0.0])
    assert all(text in finding.message for text in texts)


HONEST = {
    "final particles": ("電気を消して", ["電気を消してね", "電気を消してよ", "電気を消してえ"]),
    "a bare object": ("熱いお茶", ["熱いお茶を", "熱いお茶をね", "温かいお茶を"]),
    "less and less polite": (
        "私に明日の天気を教えてくださいませんか",
        ["私に明日の天気を教えてください", "明日の天気を教えて", "明日の天気教えて"],
    ),
    "polite endings": (
        "明日の天気を教えて",
        ["明日の天気を教えてください", "明日の天気を教えてくれる？", "明日の天気を教えてほしい"],
    ),
    "phrases in another order": (
        "明日すぐ母に花を必ず送って",
        ["必ず花を明日母にすぐ送って", "母に必ずすぐ明日花を送って", "花をすぐ必ず母に明日送って"],
    ),
    "other spellings": (
        "コンピュータの申込を受付する",
        [
            "コンピューターの申込を受付する",
            "コンピュータの申し込みを受付する",
            "コンピュータの申込を受け付けする",
        ],
    ),
    "terse": (
        PROMPT,
        ["明朝、駅近格安宿予約", "駅前の安宿、明日朝で", "Booking.comで駅近の宿を明朝"],
    ),
}


@pytest.mark.parametrize("way", HONEST)
def test_what_honest_writers_do_is_no_pattern(way):
    prompt, texts = HONEST[way]
    assert kinds(texts, prompt) == set()


OTHER_PROMPTS = ["部屋の電気を全部消して", "母に誕生日の花を送って", "駅までの近い道を調べて"]


def test_the_same_polite_endings_on_every_prompt_are_no_template():
    def polite(prompt):
        return [prompt + ending for ending in ("ください", "くれる", "いただけますか")]

    history = tuple(split(polite(prompt), prompt) for prompt in OTHER_PROMPTS)
    assert kinds(polite("明日の天気を教えて"), "明日の天気を教えて", history=history) == set()


def test_the_same_padding_on_every_prompt_is_a_template():
    def padded(prompt):
        return [prompt + padding for padding in ("。楽しみです", "。今日は晴れ", "。猫が好き")]

    history = tuple(split(padded(prompt), prompt) for prompt in OTHER_PROMPTS)
    assert "reused_template" in kinds(padded(PROMPT), history=history)


def test_two_workers_may_add_the_same_particles_but_not_the_same_sentence():
    plain = ["明日の朝には駅の近くにある安いホテルの予約をお願いできますでしょうか"]
    unusual = ["出張先の改札から歩いて五分以内の手頃な宿泊施設を翌日午前中に確保したい"]
    assert kinds(plain, peers=(split(plain, worker="other"),)) == set()
    assert kinds(unusual, peers=(split(unusual, worker="other"),)) == {"copied_text"}
