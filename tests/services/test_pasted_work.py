"""Pasted work, and what it takes to be trusted."""

import pytest

from paragate.errors import ConflictError
from paragate.services.insight.set_lists import SetQuery, list_sets
from paragate.services.insight.submission_views import SubmissionQuery, list_submissions
from paragate.services.insight.worker_views import WorkerQuery, list_workers
from paragate.services.review.labelling import Labelling, label_texts
from paragate.store.tables import StoredSet, Worker
from tests.support.internals import bring_counts_up_to_date
from tests.support.office import dropping, honest, judged
from tests.support.transfer import exported, import_rows

PASTED = {"typing": {"seconds": 4, "typed": 0, "pasted": 194}}
TYPED = {"typing": {"seconds": 40, "typed": 60, "pasted": 0}}


async def send(office, worker, *summaries, write=honest, admission=None):
    """A set for each summary, under the worker's name as its submission id."""
    ids = office.prompt_ids[: len(summaries)]
    admission = admission or await office.admit(worker, worker, prompt_ids=ids)
    sets = [
        {"prompt_id": deal.prompt_id, "texts": write(deal.text), **summary}
        for deal, summary in zip(admission.session.deals, summaries, strict=True)
    ]
    await office.send_sets(admission, sets)
    await office.run_jobs()


async def stored_standing(office):
    await bring_counts_up_to_date(office.backend)
    await office.run_jobs()
    (worker,) = await office.rows(Worker)
    return worker.standing, round(worker.error_rate, 2)


@pytest.mark.parametrize(
    ("summaries", "decision"),
    [
        ([PASTED], "hold"),
        ([PASTED, PASTED, TYPED], "hold"),
        ([PASTED, TYPED, TYPED], "pay"),
        ([{}], "pay"),
        ([{"typing": {"seconds": 3}}], "pay"),
        ([{"typing": {"typed": 0, "pasted": 6}}], "pay"),
        ([{"typing": {"typed": 60, "pasted": 194}}], "pay"),
        ([PASTED | {"paste_excuse": "tool"}], "pay"),
        ([PASTED | {"paste_excuse": "unwarned"}], "pay"),
    ],
)
async def test_only_mostly_pasted_work_without_an_excuse_is_held(office, summaries, decision):
    await send(office, "ann", *summaries)
    gate = await office.gate("ann")
    assert (gate.decision, "pasted" in gate.reasons[0]) == (decision, decision == "hold")


async def test_pasted_work_is_never_rejected_automatically_nor_for_pasting_alone(office):
    await office.change(auto_reject=True)
    await send(office, "typed", *[TYPED] * 3, write=dropping)
    await send(office, "pasted", *[PASTED] * 3, write=dropping)
    await send(office, "good", PASTED)
    decisions = [await office.decision(name) for name in ("typed", "pasted", "good")]
    assert decisions == ["reject", "hold", "hold"]
    with pytest.raises(ConflictError, match="needs a finding"):
        await office.review("good", "reject")
    await office.mark("good", "trust")
    await office.run_jobs()
    assert await office.decision("good") == "pay"


@pytest.mark.parametrize(
    ("shown", "later", "decision"), [("allow", "refuse", "pay"), ("refuse", "allow", "hold")]
)
async def test_pasting_is_judged_by_the_task_as_it_was_shown(office, shown, later, decision):
    await office.change(pasting=shown)
    admission = await office.admit("ann", "ann")
    await office.change(pasting=later)
    await send(office, "ann", PASTED, admission=admission)
    assert await office.decision("ann") == decision


async def test_a_file_that_changes_the_text_does_not_hide_the_paste(office):
    await office.change(settle_seconds=60)
    admission = await office.admit("ann", "ann")
    await send(office, "ann", PASTED, admission=admission)
    row = ("ann", "ann", admission.session.deals[0].text, "Get some tea")
    await import_rows(office, ("submission", "worker", "source", "paraphrase"), row)
    await office.run_jobs(minutes=2)
    assert await office.decision("ann") == "hold"


async def test_pasted_work_earns_no_trust_and_shows_in_lists_and_exports(office):
    await send(office, "typist", *[TYPED] * 8)
    await send(office, "paster", *[PASTED | {"paste_excuse": "tool"}] * 8)
    await bring_counts_up_to_date(office.backend)
    typist, paster = await office.worker("typist"), await office.worker("paster")
    assert (typist.standing, paster.standing, paster.pasted_sets) == ("trusted", "new", 8)
    assert paster.reputation < 0.8 < typist.reputation
    assert "earns no trust" in paster.reasons[-1]
    async with office.backend.read() as tx:
        for pasted, name in ((True, "paster"), (False, "typist")):
            (one,) = (await list_submissions(tx, SubmissionQuery(pasted=pasted))).items
            (worker,) = (await list_workers(tx, WorkerQuery(pasted=pasted))).items
            assert (one.worker, one.pasted, worker.worker) == (name, pasted, name)
        sets = await list_sets(tx, StoredSet.id > 0, SetQuery(pasted=True))
        assert [one.set.mostly_pasted for one in sets.items] == ["tool"] * 8
    rows = {(row.worker, row.pasted) for row in await exported(office)}
    assert rows == {("typist", False), ("paster", True)}
    assert {row.worker for row in await exported(office, without_pasted=True)} == {"typist"}


def mistaken(chance):
    return lambda _: [judged("semantic", chance), judged("linguistic", chance)]


async def test_honest_but_wrong_work_is_paid_and_trusted_only_once_a_reviewer_clears_it(office):
    await send(office, "ann", *[TYPED] * 8, write=mistaken(0.95))
    assert (await office.worker("ann")).standing == "new"
    assert await stored_standing(office) == ("new", 1)
    assert await office.decision("ann") == "pay"

    sets = await office.rows(StoredSet)
    texts = [{"set": one.id, "index": index, "labels": []} for one in sets for index in (0, 1)]
    await label_texts(office.backend, sets[0].submission_id, Labelling(texts=texts), "reviewer")
    assert await stored_standing(office) == ("trusted", 0)


async def test_trust_follows_the_filter_as_the_error_rate_does_and_pay_does_not(office):
    await office.change(settle_seconds=60)
    await send(office, "ann", *[TYPED] * 8, write=mistaken(0.55))
    assert await stored_standing(office) == ("trusted", 0)
    await office.change(filter="strict")
    assert await stored_standing(office) == ("new", 1)
    await office.run_jobs(minutes=2)
    assert await office.announced() == [("ann", "pay")]
