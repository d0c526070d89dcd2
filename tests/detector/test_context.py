from dataclasses import replace

import pytest

from paragate.checks.assessor import Assessor
from paragate.checks.context import HISTORY_SETS, PEER_SETS, Timeline
from paragate.checks.deep.model import Model
from paragate.checks.deep.reader import Reader
from paragate.checks.results import EarlierSet
from paragate_workers.work import Prompt, WrittenSet

WORK = {
    "Turn off the kitchen lights": [
        ("Switch the lights off in the kitchen", "Kitchen lights off please", "Make it dark"),
        ("The kitchen is big", "I like lights", "Lights are yellow"),
        ("Shut the kitchen lamps down for me", "Could you kill the lights in the kitchen?"),
        ("Put out the light in kitchen",),
    ],
    "Remind me to water the plants on Sunday": [
        ("On Sunday, tell me to water the plants", "Set a plant watering reminder for Sunday"),
        ("Plants are green", "Sunday is a holiday", "Water is wet"),
        ("I need a reminder on Sunday about watering my plants", "Remind me about plants"),
        ("Dont let me forgot watering plants in Sunday",),
    ],
}
SETS = [
    WrittenSet(prompt=Prompt(text=prompt), texts=texts, worker=f"w{worker}")
    for prompt, sets in WORK.items()
    for worker, texts in enumerate(sets)
]


def earlier(worker, prompt="p", summary=()):
    written = WrittenSet(prompt=Prompt(text=prompt), texts=("text",), worker=worker)
    return EarlierSet(written=written, summary=summary)


@pytest.fixture(scope="module")
def together(assessor):
    return list(assessor.assess(SETS))


def test_context_is_the_workers_latest_sets_and_others_latest_on_the_prompt():
    own = [earlier("me", f"other {number}") for number in range(HISTORY_SETS + 5)]
    others = [earlier(f"w{number}") for number in range(PEER_SETS + 5)]
    mine = earlier("me")
    context = Timeline([*own, *others, mine]).context_of(mine.written)
    assert context.history == (*own, mine)[-HISTORY_SETS:]
    assert context.peers == tuple(others[-PEER_SETS:])


def test_a_set_with_no_worker_has_no_context_and_is_nobodys():
    timeline = Timeline([earlier(None), earlier("other")])
    assert timeline.context_of(earlier(None).written).peers == ()
    assert timeline.context_of(earlier("me").written).peers == (earlier("other"),)


def test_sets_assessed_one_by_one_get_the_results_of_one_batch(together):
    fresh = Assessor(Reader(), Model.load())  # nothing is cached, so the encoders run again
    stored = []
    for written, expected in zip(SETS, together, strict=True):
        [result] = fresh.assess([written], stored)
        assert result == expected
        stored.append(EarlierSet(written=written, summary=result.summary))


def test_history_moves_the_texts_scores_but_not_the_sets_own_chance(assessor, together):
    [unknown] = assessor.assess([replace(SETS[5], worker=None)])
    assert together[5].texts != unknown.texts
    assert together[5].cheating == unknown.cheating


def test_a_summary_from_another_model_is_ignored(assessor):
    results = [
        list(assessor.assess([SETS[0]], [earlier("w0", summary=summary)]))
        for summary in ((), (9.0, 9.0, 9.0))
    ]
    assert results[0] == results[1]
