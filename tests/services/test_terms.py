"""Work is judged by the task as it was shown."""

import pytest

from paragate.services.core.fields import NewPrompt
from paragate.services.intake.sessions import read_session, ticket_for
from paragate.services.projects.prompts import add_prompts
from tests.support.office import PROMPTS
from tests.support.transfer import exported, import_rows

ONE_FIELD = [{"prompt": {"text": PROMPTS[0]}, "texts": ["We need tea"]}]


async def test_asking_for_more_later_does_not_reach_an_open_session(office):
    await office.change(completion_code="DONE", paraphrases_per_prompt=1)
    before = await office.admit("ann", "before")
    await office.change(paraphrases_per_prompt=5, prompts_per_task=1)
    reloaded = await read_session(office.backend, ticket_for(office.backend, before.token))
    await office.send(await office.admit("ann", "before"), lambda _: ["We need tea"])
    await office.send(await office.admit("bob", "after"), lambda _: ["Get some sencha"])
    await office.run_jobs()
    assert reloaded.submission.fields == 1
    assert await office.announced() == [("before", "pay"), ("after", "hold")]


@pytest.mark.parametrize(
    ("vouched_by", "decision"),
    [("link", "pay"), ("receipt", "pay"), ("file", "pay"), ("code", "hold")],
)
async def test_a_page_with_one_field_owes_one_unless_only_a_code_vouches(
    office, vouched_by, decision
):
    await office.change(
        completion_code="DONE", prompts_per_task=5, trust_url_ids=vouched_by == "link"
    )
    sent = await office.send_sets(await office.claim("ann", "s1", prompts=[]), ONE_FIELD)
    if vouched_by == "receipt":
        await office.name("s1", "ann", sent.receipt)
    elif vouched_by == "file":
        header = ("submission", "worker", "source", "paraphrase")
        await import_rows(office, header, ("s1", "ann", PROMPTS[0], "We need tea"))
    elif vouched_by == "code":
        header = ("Submission id", "Participant id", "Status")
        await import_rows(office, header, ("s1", "ann", "AWAITING REVIEW"))
    await office.run_jobs()
    assert await office.decision("s1") == decision


async def test_a_file_with_one_text_a_row_is_whole_in_a_project_with_a_code(office):
    await office.change(completion_code="DONE", prompts_per_task=5)
    await import_rows(office, ("worker", "source", "paraphrase"), ("ann", PROMPTS[0], "Get tea"))
    await office.run_jobs()
    assert [decision for _, decision in await office.announced()] == ["pay"]


@pytest.mark.parametrize("shown", [[], ["green tea"]])
async def test_the_export_has_the_slots_that_the_worker_was_shown(office, shown):
    async def set_slots(slots):
        await add_prompts(
            office.backend, office.project.id, [NewPrompt(text=PROMPTS[0], slots=slots)]
        )

    await set_slots(shown)
    admission = await office.admit("ann", "s1", prompt_ids=office.prompt_ids[:1])
    await set_slots(["office"])
    await office.send_sets(admission, ONE_FIELD)
    await office.run_jobs()
    assert [list(row.slots) for row in await exported(office)] == [shown]


async def test_work_is_assessed_in_the_language_that_it_was_asked_in(office):
    admission = await office.admit("ann", "s1")
    await office.change(language="ja")
    await office.send(admission, lambda _: ["We need tea"])
    assert (await office.lease()).language == "en"
