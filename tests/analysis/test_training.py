from random import Random

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from paragate.corpus.analysis import heads
from paragate.corpus.analysis.analyst import Analyst
from paragate.corpus.analysis.pairs import read_pairs
from paragate.corpus.analysis.task_type import task_inputs
from paragate.errors import UnavailableError
from paragate.training.analysis import lessons, samples
from paragate.training.analysis.fit import TaskExample, fit_regression, fit_task_classifier
from paragate.training.analysis.perturbations import negated, roles_swapped
from paragate.training.analysis.task_baseline import baseline_features, baseline_predictions
from paragate_workers.text import normalise


def test_a_perturbation_changes_what_it_says_or_declines():
    random = Random(1)
    assert roles_swapped("The cat chased a mouse.", random) == "The mouse chased a cat."
    assert negated("The door is open.", random) in ("The door is not open.", "The door isn't open.")
    assert negated("The door is not open.", random) is roles_swapped("Run!", random) is None


def test_no_source_sentence_of_the_tasks_is_on_both_sides_of_the_split(shared_data):
    def sources(split):
        names = ("simplification_turkcorpus", "simplification_simplewiki")  # these share sources
        pairs = (samples.task_pairs(shared_data, name, split, whole=True) for name in names)
        return [{normalise(source) for source, _ in its} for its in pairs]

    train, test = sources("train"), sources("test")
    assert train[0] & train[1]
    assert not (train[0] | train[1]) & (test[0] | test[1])


def test_nothing_is_learnt_from_the_prompts_that_measure(shared_data):
    learnt = {one.source for one in lessons.faithfulness_lesson(shared_data, 0)}
    for measured in (
        samples.paraquality(shared_data, "test"),
        samples.parabank(shared_data, "test", "meaning"),
        samples.paws(shared_data, "test"),
    ):
        assert not learnt & {one.source for one in measured}


@pytest.mark.parametrize(
    ("sample", "dimension", "figure", "least"),
    [
        (samples.stsb, "semantic_similarity", lambda *both: spearmanr(*both)[0], 0.85),
        (samples.sick, "entailment", roc_auc_score, 0.9),
    ],
)
def test_the_shipped_heads_still_fit_the_encoders(
    shared_data, assessor, sample, dimension, figure, least
):
    rated = sample(shared_data, "dev")[:60]
    ratings = Analyst(assessor.read).rate([one.pair for one in rated])
    values = [one.dimensions[dimension] for one in ratings]
    assert figure([one.value for one in rated], values) > least


def test_fitted_heads_give_back_what_they_were_taught(shared_data, assessor):
    examples = [
        TaskExample(task=task, pair=pair, measures=measures, terms=terms)
        for name, task in samples.TASK_SETS.items()
        for pair in read_pairs(samples.task_pairs(shared_data, name, "train")[:6], assessor.read)
        for measures, terms in [task_inputs(pair)]
    ]
    tasks = np.array([one.task for one in examples])
    classifier = fit_task_classifier(examples)
    assert (
        np.mean([classifier.classify(one.measures, one.terms) for one in examples] == tasks) > 0.8
    )
    features = [baseline_features(one.pair) for one in examples]
    assert np.mean(baseline_predictions(features, tasks, features) == tasks) > 0.9

    pairs = [one.pair for one in examples]
    lesson = [samples.Rated(source="", text="", value=pair.cosine) for pair in pairs]
    head = fit_regression(pairs, lesson, of_form=False)
    values = [head.value(pair.measures, pair.states) for pair in pairs]
    taught = [one.value for one in lesson]
    assert np.corrcoef(values, taught)[0, 1] > 0.9
    assert np.mean(values) == pytest.approx(np.mean(taught), abs=0.001)


def test_heads_are_refused_beside_other_encoders(tmp_path, monkeypatch):
    path = tmp_path / "heads.npz"
    heads.shipped_heads().save(path)
    assert (heads.Heads.load(path).grammar.weights == heads.shipped_heads().grammar.weights).all()
    monkeypatch.setattr(heads, "ENCODERS", "another model")
    with pytest.raises(UnavailableError, match="other encoders"):
        heads.Heads.load(path)
