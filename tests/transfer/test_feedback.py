import asyncio
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.special import expit

from paragate.checks.assessor import Assessor
from paragate.checks.correction import Correction
from paragate.checks.deep.model import Model
from paragate.checks.deep.reader import Reader
from paragate.checks.results import SCORES
from paragate.cli.database_option import run_on_database
from paragate.cli.main import main
from paragate.errors import ConflictError, InvalidInputError
from paragate.services.assessment import model_versions
from paragate.services.core.backend import open_backend
from paragate.services.review.labelling import Labelling, label_texts
from paragate.services.review.reviewed_sets import read_reviews
from paragate.settings import Settings
from paragate.store.tables import StoredSet, Submission
from paragate.training.feedback import experiment, from_database
from paragate.training.feedback.fit_correction import scores_with
from paragate.training.feedback.learning import learn
from paragate.training.feedback.reviewed import Reviewed
from paragate_workers.work import Prompt, WrittenSet
from tests.support.office import Office
from tests.support.transfer import as_csv, everything, import_rows

TOWNS = [
    "Leeds",
    "York",
    "Bath",
    "Derby",
    "Dover",
    "Exeter",
    "Oxford",
    "Bristol",
    "Glasgow",
    "Cardiff",
]
WORDY = "I would be ever so grateful if you could possibly find me a hotel in {} when you can"
WAYS = ("Look for a hotel in {}", "Where can I stay in {}?", "Search for {} hotels", WORDY)


def paragate(*arguments):
    return CliRunner().invoke(main, list(arguments), env={"COLUMNS": "120"}).output


def made_up(shift, rows=600, seed=0):
    """Labels that follow the model's odds, moved by `shift` for each unit of the first column."""
    random = np.random.default_rng(seed)
    values, odds = random.normal(size=(rows, 4)), random.normal(-6, 1, (rows, len(SCORES)))
    odds[:, 0] = random.normal(-0.5, 1.5, rows)
    truths = np.zeros(odds.shape, bool)
    truths[:, 0] = random.random(rows) < expit(odds[:, 0] + shift * values[:, 0])
    return Reviewed(
        names=list("abcd"),
        values=values,
        prompts=np.array([f"Prompt {row % 20}" for row in range(rows)], dtype=object),
        suspect=odds[:, 0] > 0.5,
        odds=odds,
        thresholds=np.full(odds.shape, 0.4),
        floors=np.zeros(odds.shape),
        truths=truths,
    )


def test_a_standard_that_the_model_lacks_is_learnt_and_not_installed_twice():
    rows, fresh = made_up(shift=2), made_up(shift=2, seed=1)

    learnt = learn(rows, 0.25, "base")

    def errors(correction):
        return ((scores_with(correction, fresh)[:, 0] > 0.5) != fresh.truths[:, 0]).mean()

    assert learnt.is_better
    assert errors(learnt.correction) < errors(None) - 0.05
    assert not learn(rows, 0.25, "base", learnt.by_fold).is_better


def test_a_sample_of_mostly_holds_does_not_make_the_model_harsher():
    rows = made_up(shift=0, rows=3000)
    # Held for reasons that the columns do not show, such as the worker's record.
    held = rows.truths[:, 0] & (np.arange(3000) % 2 == 0)
    sample = replace(rows, suspect=held).only(held | (np.arange(3000) % 7 == 0))

    learnt = learn(sample, held.mean(), "base")

    assert sample.truths[:, 0].mean() > 0.6
    corrected = scores_with(learnt.correction, rows)[:, 0].mean()
    assert corrected == pytest.approx(rows.truths[:, 0].mean(), abs=0.04)


def test_labels_on_holds_alone_are_not_enough():
    rows = made_up(shift=2)
    with pytest.raises(InvalidInputError, match="sample of paid work"):
        learn(rows.only(rows.suspect), 0.25, "base")


def test_the_experiment_scores_a_fold_without_its_labels():
    rows, numbers = made_up(shift=2), np.arange(600)
    project = experiment.Project(rows=rows, sets=numbers, folds=numbers % 2)
    flipped = replace(rows, truths=rows.truths ^ (project.folds == 0)[:, None])

    scores, installed = experiment.trial(project, numbers >= 0)
    other_scores, _ = experiment.trial(replace(project, rows=flipped), numbers >= 0)

    assert installed == [True, True]
    assert np.array_equal(scores[::2], other_scores[::2])
    assert not np.allclose(scores[1::2], other_scores[1::2])


async def label_all(office, label):
    for one in await office.rows(StoredSet):
        texts = [{"set": one.id, "index": n, "labels": label(t)} for n, t in enumerate(one.texts)]
        await label_texts(office.backend, one.submission_id, Labelling(texts=texts), "reviewer")


async def test_too_few_labels_are_counted_and_one_version_is_in_use_at_a_time(office):
    await import_rows(office, ("worker", "source", "paraphrase"), ("ann", "Get me tea", "Buy tea"))
    await office.run_jobs()
    await label_all(office, lambda _: [])
    reviews = await read_reviews(office.backend)
    with pytest.raises(InvalidInputError, match="Too few labels to learn from: 1 on 1 "):
        await from_database.train_on_reviews(office.backend, reviews, actor="test")

    one = Correction(base="old", columns=[], slopes={}, weights={}, biases={})
    await model_versions.install(office.backend, one, {}, beats=0, actor="test")
    await model_versions.install(office.backend, one, {}, beats=1, actor="test")
    with pytest.raises(ConflictError, match="meanwhile"):
        await model_versions.install(office.backend, one, {}, beats=1, actor="test")
    with pytest.raises(ConflictError, match="another release"):
        await model_versions.use_version(office.backend, 1, base="new", actor="test")
    await model_versions.use_version(office.backend, 1, base="old", actor="test")
    assert [v.in_use for v in await model_versions.all_versions(office.backend)] == [True, False]


def test_train_learns_a_requesters_standard_and_leaves_pay_alone(tmp_path, monkeypatch):
    database = f"sqlite:///{tmp_path}/paragate.db"
    rows = [
        (f"w{worker}", f"Find a hotel in {town}", way.format(town))
        for town in TOWNS
        for worker in range(3)
        for way in WAYS
    ]

    async def review():
        async with open_backend(Settings(database=database)) as backend:
            office = Office(backend)
            await office.new_project(prompts=[])
            await import_rows(office, ("worker", "source", "paraphrase"), *rows)
            await office.assess_all()
            await label_all(office, lambda _: ["semantic"])
            with pytest.raises(InvalidInputError, match="only corrections"):
                await from_database.train_on_reviews(
                    backend, await read_reviews(backend), actor="t"
                )
            await label_all(office, lambda text: ["linguistic"] if len(text) > 50 else [])
            await office.run_jobs()
            assert len(await office.rows(Submission, decision="pay")) == 30
            return await everything(office)

    async def installed(backend):
        async with backend.read() as tx:
            return await model_versions.correction_for(tx, "en")

    before = asyncio.run(review())
    reader, model = Reader(Settings().models_folder), Model.load()
    monkeypatch.setattr(from_database, "Reader", lambda _: reader)  # loaded once, not twice

    assert "Installed version 1." in paragate("train", "--database", database)

    after = run_on_database(database, lambda backend: everything(Office(backend)))
    assert {name for name in after if after[name] != before[name]} == {"model_versions", "audit"}
    correction = run_on_database(database, installed)
    texts = tuple(way.format("Perth") for way in WAYS)
    written = [WrittenSet(prompt=Prompt(text="Find a hotel in Perth"), texts=texts)]
    shipped = Assessor(reader, model)
    (old,), (new,) = shipped.assess(written), shipped.taught(correction).assess(written)
    assert [text.labels for text in new.texts] == [(), (), (), ("linguistic",)]
    assert (new.cheating, new.summary) == (old.cheating, old.summary)
    (table,) = shipped.tables(written, ())
    expected = scores_with(
        correction, Reviewed.of(model, table, [dict.fromkeys(range(4), ())], [0])
    )
    scores = [[text.scores[name] for name in SCORES] for text in new.texts]
    assert np.allclose(scores, expected, atol=1e-4)
    assert new.model_version in paragate("train", "--list", "--database", database)
    assert shipped.taught(replace(correction, base="another release")) is shipped


def test_a_running_server_follows_an_install_and_a_rollback(server):
    database = server.database
    project = server.create_project(settle_seconds=0)
    calls = f"/api/v1/projects/{project['id']}"
    strict = Correction(
        base=Model.load().version,
        columns=["siblings.present"],
        slopes=dict.fromkeys(SCORES, 1.0),
        weights={name: [0.0] for name in SCORES},
        biases=dict.fromkeys(SCORES, 0.0) | {"linguistic": 20.0},
    )

    def labels_of(name):
        row = (name, name, f"Find a hotel in {name}", f"Look for a hotel in {name}")
        file = as_csv(("submission", "worker", "source", "paraphrase"), row)
        server.api("POST", f"{calls}/import", file)
        server.decision(project, name)
        answer = server.request("GET", f"{calls}/export?include=all", token=server.key)
        return [b"linguistic" in line for line in answer.body.splitlines()[1:]]

    run_on_database(database, lambda b: model_versions.install(b, strict, {}, beats=0, actor="t"))
    try:
        assert labels_of("Leeds") == [True]
    finally:
        assert "Version 0 is in use" in paragate("train", "--use", "0", "--database", database)
    assert labels_of("York") == [True, False]
