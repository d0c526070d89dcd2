import csv
import json
from collections import Counter

import pytest
from click.testing import CliRunner

from paragate.checks.assessor import Assessor
from paragate.checks.deep.model import Model
from paragate.checks.languages import LANGUAGES
from paragate.checks.ratings import DIMENSIONS, TASK_TYPES
from paragate.cli.language_option import tell_about_language
from paragate.cli.main import main
from paragate.corpus.analysis.analyst import Analyst
from paragate.corpus.analysis.run import analyse
from paragate.corpus.reading import read_corpus
from paragate_workers.filters import Filter

MARKUP = "<img src=x onerror=alert(1)> Find a [bold]cheap[/] hotel in Oslo"
ROWS = [
    ("Turn the hall light on", "Switch on the light in the hall", "ann"),
    (MARKUP, "Find a cheap hotel in Oslo for me", "bob"),
    ("Turn the hall light on", "Please light up the hallway", "ann"),
    ("Turn the hall light off", "", "cy"),
    ("Turn the hall light off", "sdkfjh qwrtzp", "cy"),
    (MARKUP, MARKUP.replace("cheap", "budget"), "di"),
    (MARKUP, MARKUP.replace("Find", "Look for"), "ed"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("analyze")
    with (folder / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("source", "paraphrase", "worker"), *ROWS])
    return folder


@pytest.fixture(scope="module")
def run(folder, assessor):
    def run(command, *arguments):
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            patch.setattr(Assessor, "load", lambda _: assessor)  # loaded once for all the tests
            return CliRunner().invoke(main, [command, "in.csv", *arguments])

    return run


@pytest.fixture(scope="module")
def outputs(folder, run):
    names = {"output": "o.jsonl", "report": "o.html", "figures": "o.json"}
    names |= {"balanced": "b.jsonl", "hard-negatives": "n.jsonl"}
    result = run("analyze", *(f"--{option}={name}" for option, name in names.items()))
    assert result.exit_code == 0, result.output
    return {option: folder / name for option, name in names.items()}


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_records_are_those_of_check_with_three_more_fields(outputs, folder, run):
    run("check", "--output", "c.jsonl")
    records = lines(outputs["output"])
    assert [(one["source"], one["paraphrase"], one["worker"]) for one in records] == ROWS
    assert [one["dimensions"]["garbage"] for one in records] == [1, 1, 1, 6, 6, 1, 1]
    assert records[0]["overlap"] == pytest.approx(4 / 7, abs=1e-4)
    assert records[0]["task_type"] in TASK_TYPES
    for record in records:
        assert tuple(record.pop("dimensions")) == DIMENSIONS
        del record["overlap"], record["task_type"]
    assert records == lines(folder / "c.jsonl")


def test_a_csv_has_a_column_for_each_measure(outputs, folder, run):
    run("analyze", "--output", "o.csv")
    with (folder / "o.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row, record in zip(rows, lines(outputs["output"]), strict=True):
        assert {name: float(row[name]) for name in DIMENSIONS} == record["dimensions"]
        assert row["task_type"] == (record["task_type"] or "")


def test_the_other_outputs_agree_with_the_records(outputs):
    records, drawn = lines(outputs["output"]), lines(outputs["balanced"])
    assert drawn
    assert all(one in records and not one["incorrect"] for one in drawn)
    assert set(Counter(int(one["overlap"] * 10) for one in drawn).values()) == {1}
    [negative] = lines(outputs["hard-negatives"])
    assert {negative["source"], negative["non_paraphrase"]} == {ROWS[0][0], ROWS[3][0]}
    figures = json.loads(outputs["figures"].read_text(encoding="utf-8"))
    assert figures["correct"] == sum(not one["incorrect"] for one in records)


def test_without_an_output_it_prints_a_summary(run):
    printed = run("analyze").stdout
    for part in (
        "Analysed 7 pairs of 3 prompts",
        "% of 7 pairs",
        "paraphrase_quality",
        "[0.5, 0.6)",
        "Task type",
    ):
        assert part in printed


def test_the_report_draws_its_plots_and_keeps_text_as_text(outputs, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(outputs["report"].as_uri())
    assert requests == [outputs["report"].as_uri()]
    assert page.locator("svg.plot").count() == len(DIMENSIONS) + 2
    assert page.locator("img").count() == 0
    assert page.get_by_role("cell", name=MARKUP).count() == 1
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    diversity = page.get_by_role("columnheader", name="Diversity").bounding_box()
    assert diversity["x"] + diversity["width"] <= 360


@pytest.fixture
def analyze_rows(tmp_path, assessor, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Assessor, "load", lambda _: assessor)

    def analyze(rows, *arguments):
        with (tmp_path / "in.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("source", "paraphrase", "worker"), *rows])
        result = CliRunner().invoke(main, ["analyze", "in.csv", *arguments])
        assert result.exit_code == 0, result.output
        return result

    return analyze


def test_pairs_in_another_language_are_not_called_correct(analyze_rows, tmp_path):
    texts = ("窓を閉めて", "窓を開けないで", "Please open the window")
    rows = [("窓を開けてください", text, f"w{n}") for n, text in enumerate(texts)]

    printed = analyze_rows(rows, "--report", "o.html", "--figures", "o.json").stdout

    assert "Not judged: 3 pairs" in printed
    assert "Judged correct" not in printed
    assert "Task type, of 1 pair" in printed
    figures = json.loads((tmp_path / "o.json").read_text(encoding="utf-8"))
    assert (figures["judged"], figures["correct"]) == (0, 0)
    assert figures["dimensions"]["entailment"]["pairs"] == 1
    assert figures["dimensions"]["lexical_similarity"]["pairs"] == 3
    report = (tmp_path / "o.html").read_text(encoding="utf-8")
    for part in ("Not judged: 3 of 3 pairs", "--language ja", "0 of 0 judged", "of 1 pair<"):
        assert part in report


def test_english_prompts_read_as_japanese_are_warned_of(capsys):
    prompts = ["Open the window", "窓を開けて", "YouTubeでjazz musicを再生", "東京駅", "Wi-Fi"]
    [warning] = tell_about_language(LANGUAGES["ja"], prompts)
    assert warning.startswith("1 of 5 prompts are in English")
    assert "--language en" in capsys.readouterr().err


def test_a_workers_near_miss_is_a_hard_negative_and_a_trick_or_a_typo_is_not(
    analyze_rows, tmp_path
):
    prompt = "The old farmer sold a brown horse to the young doctor."
    swapped = "The young doctor sold a brown horse to the old farmer."
    negated = "The old farmer never sold a brown horse to the young doctor."
    others = [
        "The old farmer sold a brown hrose to the young doctor.",
        "The old farmer sold a brown sdkfjhqw to the young doctor.",
        "doctor the to horse The sold young brown farmer a old",
        "A brown horse was sold to the young doctor by the old farmer.",
    ]
    rows = [(prompt, text, f"w{n}") for n, text in enumerate([swapped, negated, negated, *others])]

    analyze_rows(rows, "--hard-negatives", "n.jsonl")

    found = [(one["source"], one["non_paraphrase"]) for one in lines(tmp_path / "n.jsonl")]
    assert found == [(prompt, swapped), (prompt, negated)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--report", "o.pdf"], "must end in .html"),
        (["--balanced", "in.csv"], "it is the input"),
        (["--output", "x.jsonl", "--balanced", "x.jsonl"], "its own name"),
        (["--report", "absent/o.html"], "Cannot write"),
        (["--per-range", "5"], "needs --balanced"),
    ],
)
def test_a_mistake_in_the_options_is_told_before_any_work(run, arguments, message):
    result = run("analyze", *arguments)
    assert result.exit_code == 1
    assert message in result.stderr
    assert "Analysing" not in result.stderr


def test_each_pair_is_read_once(assessor, folder):
    read = Counter()

    class Counting:
        def read(self, pairs):
            read.update(pairs)
            return assessor.read(pairs)

    fresh = Assessor(Counting(), Model.load())
    entries = read_corpus(folder / "in.csv").entries
    analyse(entries, fresh.assess, Analyst(fresh.read).rate, lambda _: None, Filter())
    assert read == {(source, text): 1 for source, text, _ in ROWS if text}
