"""Copies and templates on a server: the warning before, and the reviewer's view after."""

from paragate.services.assessment import leases
from paragate.services.assessment.results import store_assessments
from tests.support.api import api_of
from tests.support.office import assessment_of

PROMPTS = ("Dim every lamp upstairs", "When does my parcel arrive", "Translate this menu today")
ORIGINALS = dict(
    zip(
        PROMPTS,
        (
            ["Lower the lights on the top floor", "Make it darker up there"],
            ["What day will the package come", "How soon is my delivery due"],
            ["Put these dishes into English today", "Say what the food list means"],
        ),
        strict=True,
    )
)


def copied(prompt):
    return [f"{text} please" for text in reversed(ORIGINALS[prompt])]


async def work(office, worker, write):
    await office.send(await office.admit(worker, worker, prompt_ids=office.prompt_ids), write)
    lease = await office.lease()
    call = await leases.call_for(office.backend, lease)
    earlier = [one.written for one in call.earlier]
    results = [
        assessment_of(one, [other for other in earlier if other.prompt == one.prompt])
        for one in call.sets
    ]
    await store_assessments(office.backend, lease, results)
    await office.run_jobs(seconds=1)


async def hints_on(api, admission, deal, texts):
    draft = {"seq": 1, "prompt_id": deal.prompt_id, "texts": texts}
    return (await api.call("POST", "drafts", draft, key=admission.token)).json["hints"]


async def test_a_copier_is_held_and_reviewers_see_whom_they_go_with(office, admin):
    await office.new_project(PROMPTS, prompts_per_task=3, paraphrases_per_prompt=2)
    await work(office, "ana", ORIGINALS.get)
    await work(office, "ben", copied)
    assert await office.decision("ana") == "pay"
    held = await office.gate("ben")
    assert held.decision == "hold"
    assert "“ana”" not in " ".join(held.reasons)
    linked = await admin.api("GET", "workers/ana/linked")
    assert linked["items"] == [{"worker": "ben", "wrote_first": 0, "wrote_later": 3}]
    page = await admin.read(f"/dashboard/projects/{office.project.id}/workers/one?id=ben")
    assert "on 3 prompts, and wrote them first on 3" in page
    await admin.api("DELETE", "workers/ana?even_unpaid=true")
    assert (await admin.api("GET", "workers/ben/linked"))["items"] == []


async def test_a_near_copy_is_warned_of_without_showing_the_other_texts(office):
    await office.new_project(PROMPTS, prompts_per_task=3, paraphrases_per_prompt=2)
    await work(office, "ana", ORIGINALS.get)
    admission = await office.claim("ben", "ben")
    deal = (await office.admit("cy", "cy")).session.deals[0]
    async with api_of(office) as api:
        for hints in await hints_on(api, admission, deal, copied(deal.text)):
            [hint] = [one for one in hints if one["kind"] == "already_collected"]
            assert hint["severity"] == "warn"
            assert not any(text in hint["message"] for text in ORIGINALS[deal.text])


async def test_a_template_is_warned_of_within_one_session(office):
    await office.new_project(PROMPTS, prompts_per_task=3)
    admission = await office.admit("ben", "ben")
    stock = ["That is a very nice sentence", "I really enjoy doing it", "Good job by everyone"]
    async with api_of(office) as api:
        answers = [await hints_on(api, admission, deal, stock) for deal in admission.session.deals]
    warned = [all("own_words" in [one["kind"] for one in own] for own in each) for each in answers]
    assert warned == [False, False, True]
