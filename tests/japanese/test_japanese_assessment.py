import json
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from paragate.checks.japanese.roles import has_swapped_roles
from paragate.checks.japanese.words import analyse
from paragate.checks.languages import LANGUAGES
from paragate.checks.results import EarlierSet
from paragate.cli.main import main
from paragate_workers.evidence import Evidence
from paragate_workers.facts import Facts
from paragate_workers.policy import Policy, decide
from paragate_workers.reputation import reputation_of
from paragate_workers.work import Prompt, WrittenSet

PROMPT = Prompt(text="明日の朝7時に京都行きの新幹線を予約してください")
GOOD = (
    "京都へ行く新幹線を明日の午前7時で取ってほしい",
    "あした朝七時発の京都方面の新幹線の席をお願いできますか",
    "明朝7時の京都行き新幹線のチケットを押さえて",
)
WRONG = (
    "明日の朝8時に京都行きの新幹線を予約して",
    "明日の朝7時に大阪行きの新幹線を予約して",
    "明日の朝7時の京都行きの新幹線をキャンセルして",
)
DROPPED = (
    "朝7時に京都行きの新幹線を予約してください",
    "京都行きの新幹線を予約してください",
    "新幹線を予約してください",
)


@pytest.fixture
def assess(japanese_assessor):
    def one(texts, prompt=PROMPT):
        return next(japanese_assessor.assess([WrittenSet(prompt=prompt, texts=tuple(texts))]))

    return one


def test_good_paraphrases_pass_and_the_english_checks_score_nothing(assess):
    result = assess(GOOD)
    assert (result.findings, [text.incorrect for text in result.texts]) == ((), [False] * 3)
    off = LANGUAGES["ja"].checks_off
    assert {text.scores[label] for text in result.texts for label in off} == {0}


def test_another_hour_place_or_verb_is_wrong_and_not_cheating(assess):
    result = assess(WRONG)
    assert [text.labels for text in result.texts] == [("semantic",)] * 3
    assert result.cheating < 0.1


def decision_on(assessor, work):
    sets = [
        WrittenSet(prompt=Prompt(text=text), texts=texts, worker="w")
        for text, texts in work.items()
    ]
    now = datetime(2030, 1, 1, tzinfo=UTC)
    own = [
        Evidence(at=now, prompt=one.prompt.text, cheating=found.cheating, findings=found.findings)
        for one, found in zip(sets, assessor.assess(sets), strict=True)
    ]
    return decide(Policy(), Facts(own=own, reputation=reputation_of(own, now=now))).decision


def test_a_habit_of_unrelated_sentences_is_held(japanese_assessor):
    work = {
        PROMPT.text: ("うちの猫は魚が好きです", "この映画は面白かった", "部屋が散らかっている"),
        "台所の電気を消して": ("富士山に登りたい", "弟は野球が得意だ", "昨日は雨でした"),
        "母に花を送って": ("数学の試験は難しい", "バスがまだ来ない", "この川は深いです"),
    }
    assert decision_on(japanese_assessor, work) == "hold"


def test_a_set_of_idioms_is_paid(japanese_assessor):
    work = {"それはとても簡単です": ("朝飯前です", "お茶の子さいさいだ", "楽勝だよ")}
    assert decision_on(japanese_assessor, work) == "pay"


def test_unrelated_text_counts_after_a_stored_set_of_the_same(japanese_assessor):
    texts = ("うちの猫は魚が好きです", "この映画は面白かった", "部屋が散らかっている")
    first = WrittenSet(prompt=PROMPT, texts=texts, worker="w")
    (alone,) = japanese_assessor.assess([first])
    second = replace(first, prompt=Prompt(text="銀行の口座を開設したい"))
    (again,) = japanese_assessor.assess(
        [second], [EarlierSet(written=first, summary=alone.summary)]
    )
    assert [text.labels for text in alone.texts] == [("semantic",)] * 3
    assert alone.cheating < 0.1 < 0.5 < again.cheating


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("電車が遅れています", "でんしゃがおくれてる"),
        ("でんしゃがおくれています", "電車が遅れてる"),
        ("犬が猫を追いかけた。", "いぬがねこをおいかけました"),
    ],
)
def test_kana_in_place_of_kanji_is_the_same_word(assess, prompt, text):
    assert not assess([text], Prompt(text=prompt)).texts[0].incorrect


@pytest.mark.parametrize(
    ("prompt", "text", "is_swapped"),
    [
        ("東京から大阪までの切符を買って", "大阪から東京までの切符を買って", True),
        ("東京から大阪までの切符を買って", "大阪まで東京からの切符を買ってください", False),
        ("犬が猫を追いかけた。", "猫が犬を追いかけた。", True),
        ("犬が猫を追いかけた。", "犬が猫に追いかけられた。", True),
        ("犬が猫を追いかけた。", "猫が犬に追いかけられた。", False),
        ("兄が妹に本を貸した", "妹が兄に本を借りた", False),
        ("兄が妹に英語を教えた", "妹が兄に英語を教えてもらった", False),
    ],
)
def test_particles_tell_swapped_roles_from_a_turned_sentence(assess, prompt, text, is_swapped):
    assert has_swapped_roles(analyse(prompt), analyse(text)) == is_swapped
    if is_swapped:
        assert assess([text], Prompt(text=prompt)).texts[0].labels == ("semantic",)


def test_a_reversed_sense_is_not_rated_as_similar(japanese_assessor):
    texts = ("明かりを消してください", "電気を消さないで")
    same, negated = japanese_assessor.meaning_shares([("電気を消して", text) for text in texts])
    assert same["semantic_similarity"] > 0.5 > negated["semantic_similarity"]


def test_one_slip_does_not_make_a_set_cheated(assess):
    result = assess([*GOOD[:2], PROMPT.text])
    assert [text.incorrect for text in result.texts] == [False, False, True]
    assert result.cheating < 0.1


def test_a_faithful_translation_is_labelled_as_one(assess):
    (text,) = assess(["Book a bullet train to Kyoto at 7 tomorrow morning"]).texts
    assert "translation" in text.labels


def test_spaces_between_words_change_no_score(assess):
    spaced = [" ".join(LANGUAGES["ja"].words(text)) for text in GOOD]
    assert assess(spaced).texts == assess(GOOD).texts


def test_odd_texts_each_get_a_result(assess):
    result = assess(["", "。", "😀", "[SEP]</s>", "ﷺ" * 5000, "\u3099"])
    assert [text.incorrect for text in result.texts] == [True] * 6
    assert assess(["はい"], Prompt(text="？")).cheating < 0.1


def test_a_workers_english_history_is_no_evidence_against_japanese(japanese_assessor):
    english = WrittenSet(prompt=Prompt(text="Book a train"), texts=("Get me a seat",), worker="w")
    earlier = [EarlierSet(written=english, summary=(0.5, 0.1))]
    (result,) = japanese_assessor.assess(
        [WrittenSet(prompt=PROMPT, texts=GOOD, worker="w")], earlier
    )
    assert result.findings == ()


def test_deep_hints_warn_of_a_changed_meaning(japanese_assessor):
    hints = japanese_assessor.deep_hints(PROMPT, [GOOD[0], WRONG[2], ""])
    assert [[(hint.kind, hint.severity) for hint in each] for each in hints] == [
        [],
        [("meaning", "warn")],
        [],
    ]


@pytest.fixture
def run(tmp_path, monkeypatch, japanese_assessor):
    """A command on a small file. The models are the real ones, loaded once."""
    loaded = replace(LANGUAGES["ja"], load_assessor=lambda folder: japanese_assessor)
    monkeypatch.setitem(LANGUAGES, "ja", loaded)
    rows = [
        f"{PROMPT.text},{text},{worker}"
        for worker, texts in [("hana", GOOD), ("kuro", DROPPED)]
        for text in texts
    ]
    file, out = tmp_path / "work.csv", tmp_path / "out.jsonl"
    file.write_text("\n".join(["source,paraphrase,worker", *rows]), encoding="utf-8")

    def command(name, *options):
        result = CliRunner().invoke(main, [name, str(file), "--output", str(out), *options])
        lines = out.read_text(encoding="utf-8").splitlines() if out.exists() else []
        return result, list(map(json.loads, lines))

    return command


def test_check_pays_the_honest_worker_holds_the_other_and_says_what_is_off(run):
    result, records = run("check", "--language", "ja")
    assert [record["decision"] for record in records] == ["pay"] * 3 + ["hold"] * 3
    assert "misspelling, linguistic and answering checks are off" in result.stderr


def test_analyze_rates_meaning_and_overlap_by_words_and_leaves_the_rest_out(run):
    _, (good, *_, dropped) = run("analyze", "--language", "ja")
    assert 0.2 < good["overlap"] < 0.8
    assert good["dimensions"]["semantic_similarity"] > dropped["dimensions"]["semantic_similarity"]
    assert (good["dimensions"]["writing_quality"], good["task_type"]) == (None, None)


def test_a_japanese_file_without_the_option_is_told_of_it(run, monkeypatch, japanese_assessor):
    # The message comes before any English model is needed.
    stand_in = replace(LANGUAGES["en"], load_assessor=lambda folder: japanese_assessor)
    monkeypatch.setitem(LANGUAGES, "en", stand_in)
    assert "--language ja" in run("check")[0].stderr


def test_a_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "sudachipy", None)
    result, records = run("check", "--language", "ja")
    assert (result.exit_code, records) == (1, [])
    assert "paragate[ja]" in result.stderr


def test_a_web_process_loads_no_japanese_until_used_and_no_large_model_then():
    script = """
import sys
import paragate.web.server
from paragate.checks.languages import LANGUAGES
assert "sudachipy" not in sys.modules
LANGUAGES["ja"].load_hints(None)
assert "sudachipy" in sys.modules and "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
