"""The model process serves its callers in turns, and the turns leave no trace in the results."""

import asyncio
import secrets
import socket
from collections import Counter
from contextlib import asynccontextmanager

import pytest
from cachetools import LRUCache

from paragate.checks.assessor import Assessor
from paragate.checks.deep.model import Model
from paragate.checks.languages import DEFAULT
from paragate.checks.reading_cache import ReadingCache
from paragate.checks.steps import chunks, pairs_of, short_runs
from paragate.checks.turns import Turns
from paragate.corpus.analysis import analyst
from paragate.corpus.analysis.analyst import Analyst
from paragate.jobs.model_host import host_models
from paragate.jobs.rating import assess_and_rate
from paragate.services.assessment.model_client import (
    AssessCall,
    HintsCall,
    ModelAddress,
    ModelClient,
)
from paragate.settings import Settings
from paragate_workers.work import Prompt, WrittenSet

PROMPT = Prompt(text="Book a table for four at a quiet restaurant")
WORDINGS = {
    "en": (PROMPT, "Please find us somewhere calm to eat, party number {}, and hold a table there"),
    "ja": (
        Prompt(text="静かな店を四人で予約して"),
        "落ち着いたお店に{}番の名前で四人分の席を取って",
    ),
}


def written(*texts, worker="ana"):
    return WrittenSet(prompt=PROMPT, texts=texts, worker=worker)


@asynccontextmanager
async def model_process():
    ready, secret = asyncio.Event(), secrets.token_hex()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = ModelAddress(port=listener.getsockname()[1], secret=secret)
        host = asyncio.create_task(host_models(Settings(), listener, secret, ready.set))
        try:
            await ready.wait()
            async with ModelClient(address) as client:
                yield client
        finally:
            host.cancel()
            await asyncio.wait([host])


@pytest.mark.parametrize("language", WORDINGS)
async def test_small_calls_finish_before_one_large_set_that_came_first(language, monkeypatch):
    prompt, text = WORDINGS[language]
    loop, began, finished = asyncio.get_running_loop(), asyncio.Event(), []
    read = ReadingCache.read

    def announce(self, pairs):
        loop.call_soon_threadsafe(began.set)
        return read(self, pairs)

    async def assess(name, numbers):
        sets = [WrittenSet(prompt=prompt, texts=tuple(map(text.format, numbers)))]
        [result] = await models.assess(AssessCall(language=language, sets=sets, earlier=[]))
        finished.append(name)
        assert len(result.ratings) == len(numbers)

    async def hints():
        draft = {"language": language, "prompt": prompt, "texts": [text.format(0)]}
        await models.deep_hints(HintsCall(project_id="any", **draft))
        finished.append("hints")

    monkeypatch.setattr(ReadingCache, "read", announce)
    async with model_process() as models:
        large = asyncio.create_task(assess("large", range(100, 150)))
        await began.wait()
        await asyncio.gather(large, assess("small", [1]), hints())
    assert finished[-1] == "large"


@pytest.mark.parametrize("cache_bytes", [100_000, 64 * 2**20])
async def test_results_depend_on_neither_turns_nor_the_cache(assessor, monkeypatch, cache_bytes):
    monkeypatch.setattr("paragate.checks.assessor._CACHE_BYTES", cache_bytes)
    monkeypatch.setattr("paragate.checks.steps._CHUNK_BYTES", 400)
    monkeypatch.setattr("paragate.checks.steps._STEP_BYTES", 200)
    calls = [
        [
            written(
                f"Reserve {n} seats {where}", "Get us a quiet resturant", "", worker=f"w{n % 4}"
            )
            for n in range(6)
        ]
        for where in ("somewhere calm", "in a loud bar")
    ]
    shared, turns = Assessor(assessor, Model.load()), Turns()
    answers = await asyncio.gather(
        *(turns.run(assess_and_rate(sets, [], DEFAULT, shared)) for sets in calls)
    )
    for sets, answer in zip(calls, answers, strict=True):
        for one, got, plain in zip(sets, answer, assessor.assess(sets), strict=True):
            assert (got.texts, got.findings, got.summary) == (
                plain.texts,
                plain.findings,
                plain.summary,
            )
            assert list(got.ratings) == Analyst(assessor.read).rate(pairs_of(one))


def test_what_was_read_ahead_is_not_read_again_though_others_filled_the_cache():
    read = Counter()

    def reader(pairs):
        read.update(pairs)
        return dict.fromkeys(pairs, "reading")

    cache = ReadingCache(reader, LRUCache(60))
    pairs = [("prompt", str(number)) for number in range(60)]
    for step, _ in enumerate(cache.read_ahead(pairs), 1):
        cache.read([(f"other {step}", str(number)) for number in range(60)])
    assert ("other 1", "0") in read
    assert cache.read(pairs).keys() == set(pairs)
    assert set(read.values()) == {1}


def test_a_long_pair_is_a_step_of_its_own_and_no_set_is_lost():
    pairs = [("prompt", letter * 5_000) for letter in "abc"]
    assert list(short_runs(pairs)) == [[pair] for pair in pairs]
    sets = [written(*[str(number) * 500] * 10) for number in range(9)] + [written()]
    assert [one for chunk in chunks(sets) for one in chunk] == sets


async def test_cancelled_work_takes_no_more_steps():
    loop, turns, steps = asyncio.get_running_loop(), Turns(), Counter()

    def work(name):
        for _ in range(100):
            if not steps:
                loop.call_soon_threadsafe(abandoned.cancel)
            steps[name] += 1
            yield

    abandoned = asyncio.create_task(turns.run(work("abandoned")))
    await asyncio.wait([abandoned])
    await turns.run(work("kept"))
    assert 0 < steps["abandoned"] < steps["kept"] == 100


async def test_a_failure_to_rate_costs_only_that_sets_ratings(assessor, monkeypatch):
    def overlap_of(_source, text):
        return {"Reserve four seats": 0.1}[text]

    monkeypatch.setattr(analyst, "overlap_of", overlap_of)
    sets = [written("Get us a table"), written("Reserve four seats")]
    faulty, sound = await Turns().run(assess_and_rate(sets, [], DEFAULT, assessor))
    assert (len(faulty.texts), faulty.ratings) == (1, ())
    assert [one.overlap for one in sound.ratings] == [0.1]
