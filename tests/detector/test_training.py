import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.ensemble import HistGradientBoostingClassifier

from paragate.checks.deep.heads import Head
from paragate.checks.deep.model import Model
from paragate.cli.main import main
from paragate.corpus.paraquality import read_paraquality
from paragate.training import fit_head, fit_probes
from paragate.training.cache import CachedReader
from paragate.training.examples import Dataset, crowd_examples, pairs_of
from paragate.training.folds import folds_by, predict_fold
from paragate.training.metrics import calibration_error, f1_interval, quality, recall_at
from paragate.training.outside.examples import outside_examples
from paragate.training.outside.tables import parabank_halves

TRAIN = ("train", "shipped")
THINGS = ("garage door", "bedroom window", "garden gate")
WORK = [
    [("Please get the {} open", "Correct"), ("Could you open up the {}?", "Correct")],
    [("The {} is red", "Cheating"), ("I sold a {} once", "Cheating")],
    [("Opne the {} for me", "Misspelling"), ("I wants {} opening", "Linguistic Error")],
    [("Open the {} at noon", "Semantic Error"), ("The {} is open now", "Answering")],
]


@pytest.fixture(scope="module", autouse=True)
def _small_probes():
    """Fewer inner fits and trees: each costs its time however few the rows."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fit_probes, "_INNER_FOLDS", 2)
        patch.setattr(fit_head, "_TREES", 5)
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    entries = [
        {
            "expression": f"Open the {thing}",
            "worker_id": (worker + shift) % 2,
            "timestamp": f"2020-01-01 10:{9 - worker:02}:{shift:02}",
            "paraphrases": [
                {"paraphrase": text.format(thing), "category": [label]} for text, label in texts
            ],
        }
        for shift, thing in enumerate(THINGS)
        for worker, texts in enumerate(WORK)
    ]
    (folder / "corpus.json").write_text(json.dumps(entries))
    return folder


def run(folder, *arguments):
    arguments = [*arguments, folder / "corpus.json", "--cache", folder / "cache"]
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def test_a_folds_predictions_do_not_change_when_its_labels_are_scrambled(folder, assessor):
    examples = crowd_examples(read_paraquality(folder / "corpus.json"))
    readings = assessor.read(pairs_of(examples))
    folds = folds_by([example.written.prompt.text for example in examples])

    def predictions_with_scrambled(scrambled):
        random = Random(0)
        pool = [own for example in examples for own in example.labels]
        changed = [
            replace(example, labels=tuple(random.sample(pool, 2))) if fold == scrambled else example
            for example, fold in zip(examples, folds, strict=True)
        ]
        return predict_fold(Dataset.of(changed, readings), folds, 0, seed=0)

    untouched = predictions_with_scrambled(None)
    assert predictions_with_scrambled(0) == untouched
    assert predictions_with_scrambled(1) != untouched


def test_evaluate_prints_its_tables_and_writes_records_in_the_files_order(folder):
    output = folder / "out.jsonl"
    result = run(folder, "evaluate", "paraquality", "--predictions", output)
    assert result.exit_code == 0, result.output
    for title in ("Folds by prompt", "Random forest", "Hints", "The gate"):
        assert title in result.output
    records = [json.loads(line) for line in output.read_text().splitlines()]
    expected = [text.format(thing) for thing in THINGS for texts in WORK for text, _ in texts]
    assert [record["paraphrase"] for record in records] == expected


def test_training_twice_with_one_seed_gives_one_model(folder):
    for name in ("a.npz", "b.npz"):
        result = run(folder, *TRAIN, "--output", folder / name)
        assert result.exit_code == 0, result.output
    version = Model.load(folder / "a.npz").version
    assert version == Model.load(folder / "b.npz").version
    assert version in result.output


def test_a_folder_without_the_outside_data_is_named_in_the_error(folder):
    result = run(folder, *TRAIN, "--output", folder / "c.npz", "--outside", folder)
    assert result.exit_code == 1
    assert "clinc150.tsv" in result.output


def test_cached_readings_need_no_model(folder):
    pair = ("Open the garage door", "Please get the garage door open")
    first = CachedReader(folder / "cache").read([pair])[pair]
    again = CachedReader(folder / "cache", models_folder=folder / "none").read([pair])[pair]
    assert all(np.array_equal(vars(again)[name], value) for name, value in vars(first).items())


def test_exported_trees_give_scikit_learns_log_odds():
    values = np.random.default_rng(0).normal(size=(400, 3))
    truths = values[:, 0] * values[:, 1] > 0
    booster = HistGradientBoostingClassifier(max_iter=10).fit(values, truths)
    nodes, roots, start = fit_head.tree_arrays(booster)
    names = np.array(["a", "b", "c"])
    head = Head(names=names, weights=np.zeros(3), bias=np.array(start), nodes=nodes, roots=roots)
    odds = head.log_odds(dict(zip(names, values.T, strict=True)))
    assert odds == pytest.approx(booster.decision_function(values))


def test_metrics_on_a_small_table():
    truths = np.array([True, True, True, False, False])
    scores = np.array([0.95, 0.85, 0.15, 0.55, 0.05])
    assert quality(truths, scores > 0.5).f1 == pytest.approx(2 / 3)
    assert recall_at(0.9, truths, scores) == pytest.approx(2 / 3)
    assert calibration_error(truths, scores) == pytest.approx(1.65 / 5)
    assert f1_interval(truths, scores > 0.5, np.array([0, 0, 1, 1, 1])) == (0, 1)


def test_outside_examples_leave_out_the_sentences_that_transfer_is_measured_on(shared_data):
    measured = {row["source"] for row in parabank_halves(shared_data)[1]}
    trained = {example.written.prompt.text for example in outside_examples(shared_data)}
    assert len(measured) > 100 < len(trained)
    assert not measured & trained
