"""The running counts equal a count from scratch, whatever has happened to the work."""

from collections import Counter
from decimal import Decimal
from random import Random

from paragate.services.insight.overview import OverviewQuery, overview_of
from paragate.services.insight.prompt_views import PromptQuery, list_prompts
from paragate.services.insight.submission_views import submission_detail
from paragate.services.privacy import erase_worker, export_worker
from paragate.services.review.bulk_review import BulkReview, review_many
from paragate.services.review.labelling import Labelling, label_texts, undo_labelling
from paragate.store.tables import Counted, ProjectPrompt, StoredSet, Submission, Tally, Worker
from tests.support.office import dropping, honest, unclear
from tests.support.site import settle


async def overview(office, **query):
    async with office.backend.read() as tx:
        return await overview_of(tx, office.project, OverviewQuery(**query))


async def label(office, submission, labels, actor="first"):
    sets = await office.rows(StoredSet, submission_id=submission.id)
    texts = [
        {"set": one.id, "index": n, "labels": labels} for one in sets for n in range(len(one.texts))
    ]
    await label_texts(office.backend, submission.id, Labelling(texts=texts), actor)


async def assert_exact(office):
    states, combinations, by_prompt, by_worker = Counter(), Counter(), Counter(), Counter()
    for row in await office.rows(Submission):
        async with office.backend.read() as tx:
            detail = await submission_detail(tx, row)
        states[detail.state] += 1
        by_worker[row.worker_id, "held"] += detail.state == "hold"
        for one in detail.sets:
            by_prompt[one.prompt_id, "paid_sets"] += detail.decision == "pay"
            for text in one.labels:
                combinations[tuple(sorted(text.standing))] += 1
                for counts, owner in ((by_prompt, one.prompt_id), (by_worker, row.worker_id)):
                    counts[owner, "paraphrases"] += 1
                    counts[owner, "incorrect"] += bool(text.standing)
    found = await overview(office, scale="days")
    assert {
        state: one.submissions for state, one in found.payments.items() if one.submissions
    } == states
    assert found.progress.paraphrases == combinations.total()
    assert sum(one.correct for one in found.periods) == combinations.pop((), 0)
    assert {tuple(one.labels): one.paraphrases for one in found.combinations} == combinations
    for table, counts, column in (
        (ProjectPrompt, by_prompt, "paid_sets"),
        (Worker, by_worker, "held"),
    ):
        for row in await office.rows(table):
            for name in (column, "paraphrases", "incorrect"):
                assert getattr(row, name) == counts[row.id, name]


async def test_counts_stay_exact_through_verifying_labels_decisions_and_erasure(office):
    random = Random(1)
    for step in range(14):
        write = random.choice([honest, honest, dropping, unclear])
        worker = f"w{random.randrange(5)}"
        sent = await office.send(await office.claim(worker, f"s{step}"), write)
        await settle(office, hours=5)
        if step % 4:  # verifying has it assessed again
            await office.name(f"s{step}", worker, sent.receipt)
        chosen = random.choice(await office.rows(Submission))
        await label(office, chosen, random.sample(["cheating", "semantic", "answering"], step % 3))
        if step % 5 == 0:
            await undo_labelling(office.backend, chosen.id, "first")
        action = random.choice(["pay", "hold", "reject"])
        await review_many(
            office.backend, BulkReview(submissions=[chosen.id], action=action), "first"
        )
        if step % 6 == 5:
            await erase_worker(office.backend, worker, even_unpaid=True, actor="admin")
        await settle(office)
        await assert_exact(office)

    for worker in {one.claimed_worker for one in await office.rows(Submission)}:
        assert (await export_worker(office.backend, worker))["counted"]
        await erase_worker(office.backend, worker, even_unpaid=True, actor="admin")
    assert await office.rows(Tally) == await office.rows(Counted) == []


async def test_the_overview_shows_money_progress_and_holds_near_their_deadline(office):
    await office.new_project(
        [
            "Please order a large box of green tea for the office",
            "Switch off all of the lights in the hall",
        ],
        pay_per_submission="0.35",
        currency="EUR",
        sets_per_prompt=2,
        deadline_days=15,
        at_deadline="return",
    )
    for n in range(3):
        await office.send(
            await office.admit(f"w{n}", f"s{n}", prompt_ids=office.prompt_ids[:1]), honest
        )
    await office.work("dropper", "old", dropping, sets=2)
    await settle(office)
    await settle(office, days=5)
    await office.work("other", "young", dropping, sets=2)
    await settle(office)
    assert (await overview(office)).holds_near_deadline == []

    await settle(office, days=2)
    found = await overview(office)
    assert (found.payments["hold"].money, found.currency) == (Decimal("0.70"), "EUR")
    # The third set on the first prompt does nothing for the second.
    assert (found.progress.paid_sets, found.progress.wanted_sets) == (2, 4)
    assert [one.submission for one in found.holds_near_deadline] == ["old"]
    assert (found.scale, [one.correct for one in found.periods]) == ("days", [12, 0, 0, 0, 0, 6])


async def test_a_prompt_looks_ambiguous_when_sincere_workers_misread_it_but_not_when_they_cheat(
    office,
):
    misread, cheated, fine = office.prompt_ids[:3]
    for n in range(5):
        for prompt, labels in (
            (misread, ["semantic"]),
            (cheated, ["cheating", "semantic"]),
            (fine, []),
        ):
            admission = await office.admit(f"{prompt}{n}", f"{prompt}{n}", prompt_ids=[prompt])
            sent = await office.send(admission, honest)
            await office.assess_all()
            await label(office, sent, labels)
    async with office.backend.read() as tx:
        page = await list_prompts(tx, office.project.id, PromptQuery(show="ambiguous"))
    assert [(one.id, one.error_rate) for one in page.items] == [(misread, 1.0)]


async def test_work_keeps_the_pay_that_it_was_done_for(office):
    await office.work("ann", "before any pay was set", honest)
    for changes in ({"pay_per_submission": "1"}, {"pay_per_submission": "5"}, {"currency": "EUR"}):
        await office.change(**changes)
        await office.work("ann", str(changes), honest)
    await settle(office)
    paid = (await overview(office)).payments["pay"]
    assert (paid.submissions, paid.money, paid.other_currencies) == (4, 5, {"USD": 7})
