"""The fit of texts to intents, with the real encoder."""

import numpy as np
import pytest

from paragate.checks.intents import lessons as sampling
from paragate.checks.intents.chances import Fit
from paragate.checks.intents.learnt import Intents
from paragate.checks.intents.lessons import REQUESTER, Intent, Lessons
from paragate.checks.intents.nearness import nearness
from paragate.checks.intents.verdicts import with_fits, with_hint
from paragate.checks.results import SCORES, Hint, TextAssessment
from paragate.checks.steps import finished
from paragate_workers.filters import Filter
from paragate_workers.work import Prompt, WrittenSet
from tests.support.requests import ABOUT_NOTHING, ABOUT_RAIN, REQUESTS

PROMPTS = {name: Prompt(text=texts[0], intent=name) for name, texts in REQUESTS.items()}
CLEAN = TextAssessment(incorrect=False, labels=(), scores=dict.fromkeys(SCORES, 0.01))


def written(intent, *texts, worker=None):
    return WrittenSet(prompt=PROMPTS[intent], texts=texts, worker=worker)


CROWD = [
    written(name, text, worker=f"w{number}")
    for name, texts in REQUESTS.items()
    for number, text in enumerate(texts[1:])
]


def lessons_of(work, prompts=None):
    lessons = Lessons()
    for prompt in PROMPTS.values() if prompts is None else prompts:
        lessons.add_prompt(prompt)
    for one in work:
        lessons.add_work(one, 0, [True] * len(one.texts))
    return lessons


@pytest.fixture
def fits(vectors):
    def of(sets, work=(), prompts=None):
        intents = finished(Intents.learn(lessons_of(work, prompts), vectors))
        return [fit for own in finished(intents.fits(sets)) for fit in own]

    return of


def is_left_out(fit):
    texts, _ = with_fits([CLEAN], [], [fit])
    return Filter().apply([*map(vars, texts)], [])[0].incorrect


@pytest.mark.parametrize("work", [(), CROWD], ids=["prompts alone", "a crowd"])
def test_a_text_of_another_intent_or_of_none_is_left_out(fits, work):
    sets = [written("book_table", "Reserve us a table for brunch", ABOUT_RAIN, ABOUT_NOTHING)]
    right, misfiled, stray = fits(sets, work)
    assert [is_left_out(one) for one in (right, misfiled, stray)] == [False, True, True]
    assert (misfiled.better.name, stray.better) == ("weather", None)


def test_a_crowd_is_kept_whole(fits):
    assert not any(map(is_left_out, fits(CROWD, CROWD)))


@pytest.mark.parametrize("prompts", [[PROMPTS["weather"]], []], ids=["one intent", "none learnt"])
def test_it_needs_no_other_intent(fits, prompts):
    right, stray = fits([written("weather", ABOUT_RAIN, ABOUT_NOTHING)], prompts=prompts)
    assert (is_left_out(right), is_left_out(stray)) == (False, True)


def test_a_prompt_with_no_intent_is_one_of_its_own(fits):
    prompts = [Prompt(text=one.text) for one in PROMPTS.values()]
    found = fits([WrittenSet(prompt=prompts[0], texts=(ABOUT_RAIN,))], prompts=prompts)
    (finding,) = with_fits([CLEAN], [], found)[1]
    assert (
        finding.message == "This seems to fit the prompt “What is the weather like today?” better."
    )


def test_one_worker_can_neither_vouch_for_themselves_nor_get_others_left_out(fits):
    rain = [f"{text} {n}" for text in REQUESTS["weather"] for n in range(6)]
    junk = [f"Who won the cup in {year}?" for year in range(1950, 2000)]
    poison = [written("book_table", *rain, worker="eve"), written("weather", *junk, worker="eve")]
    honest = [written("weather", *REQUESTS["weather"][1:], worker="ann")]
    for before, after in zip(fits(honest), fits(honest, poison), strict=True):
        assert after.chance <= before.chance + 1e-4
    own = [written("book_table", ABOUT_RAIN, worker="eve")]
    assert fits(own, poison)[0].chance == pytest.approx(fits(own)[0].chance, abs=1e-4)


def test_nearness_lies_around_that_without_any_one_worker():
    random = np.random.default_rng(0)
    texts, examples = (random.random((rows, 8), np.float32) for rows in (5, 12))
    voices = np.array([REQUESTER, *random.integers(1, 4, 11)])
    whole = nearness(texts, [9] * 5, examples, voices)
    for voice in (1, 2, 3):
        alone = nearness(texts, [9] * 5, examples[voices != voice], voices[voices != voice])
        as_writer = nearness(texts, [voice] * 5, examples, voices)
        assert np.allclose(alone, as_writer)
        assert (whole.least <= alone.most + 1e-5).all()
        assert (whole.most >= alone.least - 1e-5).all()


def test_the_sample_is_bounded_and_the_same_in_any_order(monkeypatch):
    monkeypatch.setattr(sampling, "_MOST_FOR_AN_INTENT", 30)
    work = [written("weather", f"Rain {n}?", worker=f"w{n % 40}") for n in range(200)]
    work += [written("weather", f"Snow {n}?", worker="eve") for n in range(2_000)]
    chosen = dict(lessons_of(work))
    assert chosen == dict(lessons_of(work[::-1]))
    texts = [one.text for one in chosen[Intent.of(PROMPTS["weather"])]]
    assert (len(texts), sum("Snow" in text for text in texts)) == (31, 20)


def test_what_the_encoder_cannot_read_is_not_doubted(fits):
    french = Prompt(text="Réserve une table pour ce soir dans un restaurant")
    sets = [written("weather", "", "?!"), WrittenSet(prompt=french, texts=("Où dîner ?",))]
    assert fits(sets) == [Fit()] * 3


@pytest.mark.parametrize(
    ("chance", "left_out", "unsure"), [(0.1, False, False), (0.2, False, True), (0.34, True, False)]
)
def test_a_doubtful_fit_is_kept_and_marked(chance, left_out, unsure):
    texts, findings = with_fits([CLEAN], [], [Fit(chance, Intent("weather", False))])
    (filtered,) = Filter().apply([*map(vars, texts)], map(vars, findings))
    assert (filtered.incorrect, filtered.unsure) == (left_out, unsure)
    assert with_fits([CLEAN], findings, [Fit()]) == ((CLEAN,), ())


def test_a_hint_is_quiet_when_unsure_and_asks_a_question():
    music, reply = Intent("play_music", False), Hint(kind="answering", severity="warn", message="")
    assert with_hint([], Fit(0.3, music)) == []
    assert with_hint([reply], Fit(0.9, music)) == [reply]
    (hint,) = with_hint([], Fit(0.9, music))
    assert hint.message.endswith("? It reads more like “play music”.")
