"""With the smallest real models: T5 translates only out of English, and Flan-T5 both ways."""

import csv
import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from paragate.cli.main import main
from paragate.corpus.candidates.bleu import bleu
from paragate.corpus.candidates.fluency import LanguageModel
from paragate.corpus.candidates.generating import Generator
from paragate.corpus.candidates.route import Route
from paragate.corpus.candidates.translators import load_systems
from paragate.corpus.candidates.writing import write_candidates
from paragate.errors import InvalidInputError, UnavailableError
from paragate_workers.work import Prompt

T5, FLAN = "google-t5/t5-small", "google/flan-t5-small"
ROUND_TRIP = Route(source="en", target="de", is_round_trip=True)
INTO_GERMAN = Route(source="en", target="de", is_round_trip=False)
PROMPT = Prompt(text="The train to Berlin leaves in the morning.")


@pytest.fixture(scope="module")
def generate():
    systems = load_systems([f"{T5},{FLAN}", FLAN], "en", "de", None)
    model = LanguageModel("distilbert/distilgpt2", "en", None)

    def run(route, prompts, least_bleu=0.0, most_perplexity=1e9, fault_of=None):
        generator = Generator(
            route=route,
            systems=systems,
            language_model=model,
            least_bleu=least_bleu,
            most_perplexity=most_perplexity,
            fault_of=fault_of,
        )
        return list(generator.candidates(prompts, lambda done: None)), dict(generator.dropped)

    return run


@pytest.fixture(scope="module")
def round_trips(generate):
    return generate(ROUND_TRIP, [PROMPT])[0]


def test_bleu_runs_from_nothing_shared_to_the_same_words_in_any_script():
    assert bleu("Open the door, please.", "open the door please") == bleu("Hi", "hi!") == 1
    assert bleu("Open the door", "Feed my cat") == bleu("Open the door", "") == 0
    assert 0.3 < bleu("ドアを開けてください", "ドアを開けて") < 1


def test_a_round_trip_says_the_prompt_in_other_words(generate):
    prompt = Prompt(text="I would like to buy a new car.")
    (made, *_), _ = generate(ROUND_TRIP, [prompt], least_bleu=0.2, most_perplexity=2000)
    assert (made.source, made.original) == (prompt.text, None)
    assert "new car" in made.paraphrase
    assert made.bleu < 1


def test_each_filter_drops_what_falls_short_of_it(generate, round_trips):
    best = max(made.bleu for made in round_trips)
    assert generate(ROUND_TRIP, [PROMPT], least_bleu=best + 0.01) == ([], {"low BLEU": 2})
    lowest = min(made.perplexity for made in round_trips)
    assert generate(ROUND_TRIP, [PROMPT], most_perplexity=lowest - 1) == ([], {"improbable": 2})


def test_what_the_checks_fault_is_dropped_and_counted(generate):
    found = generate(ROUND_TRIP, [PROMPT], fault_of=lambda prompt, made: "changed meaning")
    assert found == ([], {"changed meaning": 2})


def test_a_candidate_must_keep_the_slots(generate):
    all_slot = Prompt(text=PROMPT.text, slots=(PROMPT.text,))
    assert generate(ROUND_TRIP, [all_slot]) == ([], {"lost a slot": 2})


def test_two_translations_of_a_probable_sentence_make_a_pair(generate):
    salad = Prompt(text="leaves to morning The in train the of")
    (made,), dropped = generate(INTO_GERMAN, [salad, PROMPT], most_perplexity=1000)
    assert dropped == {"improbable source": 1}
    assert made.original == PROMPT.text
    assert made.source != made.paraphrase
    assert "Berlin" in made.source
    assert "Berlin" in made.paraphrase


def test_a_sentence_too_long_to_translate_whole_gives_no_candidate(generate):
    assert generate(ROUND_TRIP, [Prompt(text="word " * 900)]) == ([], {"not translated": 2})


def test_the_files_mark_their_rows_and_run_no_formula(tmp_path, round_trips):
    made = [replace(round_trips[0], paraphrase="=1+1")]
    write_candidates(tmp_path / "out.jsonl", made)
    write_candidates(tmp_path / "out.csv", made)
    line = json.loads((tmp_path / "out.jsonl").read_text(encoding="utf-8"))
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (line["origin"], line["paraphrase"]) == ("machine", "=1+1")
    assert (row["origin"], row["paraphrase"]) == ("machine", "'=1+1")


def test_a_name_takes_its_direction_and_a_missing_model_is_named(tmp_path):
    with pytest.raises(UnavailableError, match="owner/mt-en-de is not in"):
        load_systems(["owner/mt-{from}-{to}"], "en", "de", tmp_path)


def test_a_model_that_does_not_translate_is_refused():
    with pytest.raises(InvalidInputError, match="distilgpt2 cannot do this job"):
        load_systems(["distilbert/distilgpt2"], "en", "de", None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--from", "de", "--via", "fr"], "not both"),
        (["--via", "klingon"], "no language code"),
        (["--via", "en"], "into itself"),
        (["--via", "ja"], "give --model twice"),
        (["--model", T5], "Give --model twice"),
        (["--language", "ja", "--via", "de", "--model", T5, "--model", FLAN], "--lm-language"),
        (["--source-column", "nowhere"], "which column"),
        (["--project", "prj_none", "--database", "sqlite:///new.db"], "new.db"),
    ],
)
def test_a_mistake_is_told_before_any_model_loads(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("prompt\nOpen the door\n", encoding="utf-8")
    result = CliRunner().invoke(main, ["candidates", "in.csv", "--output", "out.csv", *options])
    assert result.exit_code == 1
    assert message in result.stderr
    assert not (tmp_path / "out.csv").exists()
