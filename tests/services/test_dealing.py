from collections import Counter

import pytest

from paragate.errors import InvalidInputError
from tests.support.office import PROMPTS, dropping, honest


def texts(admission):
    return [deal.text for deal in admission.session.deals]


async def test_each_prompt_gets_its_wanted_sets_and_no_more(office):
    await office.new_project(PROMPTS[:4], sets_per_prompt=2, prompts_per_task=3)
    dealt = [texts(await office.admit(f"w{n}", f"s{n}")) for n in range(4)]
    assert Counter(text for task in dealt for text in task) == dict.fromkeys(PROMPTS[:4], 2)
    assert dealt[3] == []


async def test_no_worker_sees_a_prompt_twice(office):
    await office.new_project(PROMPTS[:2])
    dealt = [texts(await office.admit("ann", f"s{n}")) for n in range(3)]
    assert dealt == [[PROMPTS[0]], [PROMPTS[1]], []]


async def test_abandoned_prompts_are_dealt_again(office):
    await office.new_project(PROMPTS[:1], sets_per_prompt=1)
    await office.admit("ann", "s1")
    assert texts(await office.admit("bob", "s2")) == []
    await office.run_jobs(hours=3)
    assert texts(await office.admit("bob", "s2")) == PROMPTS[:1]


async def test_held_prompts_are_dealt_again_and_paid_ones_are_not(office):
    await office.new_project(PROMPTS[:3], sets_per_prompt=1, prompts_per_task=3)
    await office.send(await office.admit("cal", "s1"), dropping)
    await office.run_jobs()
    second = await office.admit("ann", "s2")
    assert texts(second) == PROMPTS[:3]
    await office.send(second, honest)
    await office.run_jobs(days=1)
    assert texts(await office.admit("bob", "s3")) == []


async def test_a_preview_uses_up_nothing(office):
    await office.new_project(PROMPTS[:1], sets_per_prompt=1)
    assert texts(await office.claim(None, None, preview=True)) == PROMPTS[:1]
    assert texts(await office.admit("ann", "s1")) == PROMPTS[:1]


async def test_rejoining_resumes_the_same_session(office):
    first, again = await office.admit("ann", "s1"), await office.admit("ann", "s1")
    assert again.session.submission.id == first.session.submission.id
    assert texts(again) == texts(first)


async def test_an_unknown_prompt_is_named(office):
    with pytest.raises(InvalidInputError, match="Unknown prompt 'nope'"):
        await office.admit("ann", "s1", prompt_ids=["nope"])


async def test_a_strangers_junk_does_not_use_up_the_prompts(office):
    await office.new_project(PROMPTS[:3], sets_per_prompt=1, prompts_per_task=3)
    await office.send(await office.claim(None, None), dropping)
    await office.run_jobs()
    assert texts(await office.admit("ann", "s1")) == PROMPTS[:3]


async def test_opening_pages_spreads_the_prompts_and_uses_none_up(office):
    await office.new_project(PROMPTS[:20], sets_per_prompt=3, prompts_per_task=5)
    opened = [texts(await office.claim(None, None)) for _ in range(12)]
    assert Counter(text for task in opened for text in task) == dict.fromkeys(PROMPTS[:20], 3)
    dealt = [len(texts(await office.admit(f"w{n}", f"s{n}"))) for n in range(12)]
    assert dealt == [5] * 12


async def test_good_unverified_work_counts_towards_the_wanted_sets(office):
    await office.new_project(PROMPTS[:1], sets_per_prompt=1)
    await office.send(await office.claim("ann", "s1"), honest)
    await office.run_jobs()
    assert texts(await office.claim("bob", "s2")) == []
