import asyncio
from datetime import UTC, datetime

import pytest
from sqlalchemy import delete

from paragate.errors import InvalidInputError
from paragate.services.intake import importing
from paragate.services.privacy import erase_worker
from paragate.store.tables import AuditEntry, Batch, Delivery, ProjectPrompt, StoredSet, Submission
from tests.support.office import PROMPTS, dropping, honest
from tests.support.transfer import TURKLE, everything, exported, import_rows, turkle_row

TEA = PROMPTS[0]
PLAIN = ("worker", "source", "paraphrase")
PROLIFIC = ("Submission id", "Participant id", "Status", "Completed at")


async def through_widget(office, worker, submission, texts, prompt=TEA):
    admission = await office.claim(worker, submission, prompts=[])
    sets = [{"prompt": {"text": prompt}, "texts": texts}]
    return (await office.send_sets(admission, sets)).receipt


async def stored_texts(office):
    return [one.texts for one in await office.rows(StoredSet)]


async def test_a_receipt_verifies_the_widgets_work_and_a_second_import_changes_nothing(office):
    receipt = await through_widget(office, "ann", "a1", [" We need\ntea ", "Cafe\u0301 tea please"])
    row = turkle_row("a1", "ann", TEA, ["We need\r\ntea", "Café tea please"], receipt)

    report = await import_rows(office, TURKLE, row)
    await office.run_jobs()

    assert (report.verified, report.replaced, report.added) == (1, 0, 0)
    assert await office.announced() == [("a1", "pay")]
    before = await everything(office)
    assert (await import_rows(office, TURKLE, row)).unchanged == 1
    assert await everything(office) == before


async def test_a_file_without_ids_gives_the_same_webhook_id_after_a_restore(office):
    texts = honest(TEA)
    row = ["ann", TEA, *texts, await through_widget(office, "ann", "from-the-page", texts)]
    header = ("worker", "source", "paraphrase1", "paraphrase2", "paragate_receipt")

    async def import_and_pay():
        await import_rows(office, header, row)
        await office.run_jobs()
        (paid,) = await office.rows(Delivery, type="submission.decided")
        return paid

    before = await import_and_pay()
    async with office.backend.write() as tx:  # back to before the session opened
        await tx.db.execute(delete(Submission))
    after = await import_and_pay()

    assert before.data["submission"] == "from-the-page" != after.data["submission"]
    assert before.message_id == after.message_id


async def test_the_files_text_wins_even_over_an_assessment_under_way(office):
    await office.change(trust_url_ids=True)
    sent = honest(TEA)
    receipt = await through_widget(office, "ann", "a1", sent)
    batch = await office.lease()
    header = (*TURKLE[:-1], "Answer.p3", TURKLE[-1])

    report = await import_rows(office, header, turkle_row("a1", "ann", TEA, dropping(TEA), receipt))
    await office.assess(batch)
    await office.run_jobs()

    assert report.replaced == 1
    assert await stored_texts(office) == [dropping(TEA)]
    assert await office.announced() == [("a1", "hold")]
    assert sent[0] in (await office.rows(AuditEntry, action="replace_text"))[0].note


async def test_other_text_releases_a_hold_and_never_reopens_a_payment(office):
    await office.change(trust_url_ids=True)
    await through_widget(office, "ann", "a1", dropping(TEA))
    await through_widget(office, "bob", "b1", honest(TEA))
    await office.run_jobs()

    await import_rows(
        office,
        TURKLE,
        turkle_row("a1", "ann", TEA, honest(TEA)),
        turkle_row("b1", "bob", TEA, ["Tea maybe", "Boxes maybe"]),
    )
    await office.run_jobs()

    assert await office.announced() == [("a1", "hold"), ("b1", "pay"), ("a1", "pay")]
    assert await office.alerts() == ["text_differs"]


async def test_the_file_confirms_its_prompts_and_drops_one_that_only_the_page_named(office):
    new = "Book a table for two in Leith"
    texts = honest(new)
    first = await through_widget(office, "ann", "a1", texts, prompt=new)
    second = await through_widget(office, "bob", "b1", ["Hi there"], prompt="Say hello")

    report = await import_rows(
        office,
        TURKLE,
        turkle_row("a1", "ann", new, texts, first),
        turkle_row("b1", "bob", TEA, ["", ""], second),
    )
    await office.run_jobs()

    assert report.prompts == 1
    assert [one.text for one in await office.rows(ProjectPrompt, confirmed=False)] == ["Say hello"]
    assert await office.announced() == [("a1", "pay"), ("b1", "hold")]


async def test_a_set_that_is_mostly_blank_is_missing(office):
    header = ("submission", "worker", "source", "paraphrase1", "paraphrase2", "paraphrase3")
    rows = [("a1", "ann", TEA, "Get tea", "", ""), ("b1", "bob", TEA, "Get tea", "Buy tea", "")]

    await import_rows(office, header, *rows)
    await office.run_jobs()

    assert await office.announced() == [("a1", "hold"), ("b1", "pay")]


async def test_what_the_platform_settled_is_final_and_delivers_nothing(office):
    await office.change(trust_url_ids=True)
    paid, waiting = honest(TEA), honest(TEA)
    await through_widget(office, "cat", "c1", paid)
    await office.run_jobs()
    await through_widget(office, "dan", "d1", waiting)

    await import_rows(
        office,
        TURKLE,
        turkle_row("a1", "ann", TEA, ["Tea maybe", "Boxes maybe"], status="Approved"),
        turkle_row("b1", "bob", TEA, honest(TEA), status="Rejected"),
        turkle_row("c1", "cat", TEA, paid, status="Approved"),
        turkle_row("d1", "dan", TEA, waiting, status="Approved"),
    )
    await office.run_jobs()

    decisions = [await office.decision(one) for one in ("a1", "b1", "c1", "d1")]
    assert decisions == ["pay", "reject", "pay", "pay"]
    sent = await office.rows(Delivery, type="submission.decided")
    assert [(one.data["submission"], one.state) for one in sent] == [("c1", "superseded")]
    before = await everything(office)
    await import_rows(office, TURKLE, turkle_row("d1", "dan", TEA, waiting))  # an older download
    assert await everything(office) == before


async def test_a_longer_download_without_ids_pays_only_the_new_work(office):
    header = (*PLAIN, "submitted_at")
    first = [("ann", TEA, "We need tea", "2029-05-01 10:00"), ("bob", TEA, "Get sencha", "")]
    more = [("ann", TEA, "Restock the sencha", "2029-05-01 10:01"), ("ann", PROMPTS[1], "Tea", "")]
    await import_rows(office, header, *first)
    await office.run_jobs()

    report = await import_rows(office, header, *more, *reversed(first))
    await office.run_jobs()

    assert (report.added, report.replaced, report.unchanged) == (1, 1, 1)
    assert len(await office.announced()) == 3
    assert (await office.rows(Submission))[0].submitted_at == datetime(2029, 5, 1, 10, tzinfo=UTC)
    assert len(await exported(office)) == 4
    before = await everything(office)
    await import_rows(office, header, *first)
    await import_rows(office, header, *first, *more)
    await import_rows(office, PLAIN, ("bob", f"“{TEA}”", "Get\xa0sencha"))  # saved once more
    assert await everything(office) == before


async def test_two_imports_of_one_file_at_once_store_it_once(office):
    rows = [(f"w{n}", "Book a cab", f"Order taxi {n}") for n in range(3)]

    reports = await asyncio.gather(*(import_rows(office, PLAIN, *rows) for _ in range(2)))
    await office.run_jobs()

    assert sorted(report.added for report in reports) == [0, 3]
    assert len(await office.announced()) == 3


async def test_the_same_words_are_another_submission_only_at_another_time(office):
    header = ("worker", "source", "paraphrase1", "paraphrase2", "submitted_at")
    times = ("2029-05-01 10:00:20", "2029-05-01 10:00:00", "2029-05-02 09:00:00")
    rows = [("ann", TEA, "We need tea", "Get sencha", at) for at in times]

    assert (await import_rows(office, header, *rows)).added == 2
    assert (await import_rows(office, header, *reversed(rows))).unchanged == 3


async def test_the_same_work_is_paid_once_whether_or_not_a_file_has_its_id(office):
    keyed = await office.admit("ann", "a1", prompt_ids=office.prompt_ids[:1])
    await office.send(keyed, lambda _: ["We need tea"])
    receipt = await through_widget(office, "cat", "c1", ["Buy matcha"])
    rows = [("ann", TEA, "We need tea"), ("bob", TEA, "Get sencha"), ("cat", TEA, "Buy matcha")]

    await import_rows(office, PLAIN, *rows)
    await office.run_jobs()
    await import_rows(office, ("submission", *PLAIN), ("b1", *rows[1]))
    await office.name("c1", "cat", receipt)
    await office.run_jobs()

    assert len(await office.rows(Submission)) == len(await office.announced()) == 3
    assert await office.decision("c1") == "pay"


async def test_erased_work_that_was_paid_does_not_come_back(office):
    receipt = await through_widget(office, "ann", "a1", ["We need tea"])
    await office.change(webhook_url=None)
    rows = [("ann", TEA, "We need tea", receipt), ("ann", PROMPTS[1], "Get sencha", "")]
    await import_rows(office, (*PLAIN, "paragate_receipt"), *rows)
    await office.run_jobs()
    await erase_worker(office.backend, "ann", even_unpaid=False, actor="test")

    report = await import_rows(office, (*PLAIN, "paragate_receipt"), *rows)

    assert report.erased == 2
    assert await office.rows(Submission) == []


async def test_a_stolen_or_broken_receipt_takes_nothing_and_stops_nothing(office):
    texts = honest(TEA)
    receipt = await through_widget(office, "ann", "a1", texts)
    unknown = "r" * 30

    report = await import_rows(
        office,
        TURKLE,
        turkle_row("b1", "bob", TEA, ["Tea maybe", "Boxes maybe"], receipt),
        turkle_row("a1", "ann", TEA, texts, receipt),
        turkle_row("c1", "cat", TEA, honest(TEA), "=1+1" * 5000),
        turkle_row("d1", "dan", TEA, honest(TEA), unknown),
        turkle_row("e1", "eve", TEA, honest(TEA), unknown),
    )
    await office.run_jobs()

    assert (report.verified, report.added, report.foreign_receipts) == (1, 4, 2)
    assert (await office.submission("a1")).receipt == receipt
    assert [await office.decision(one) for one in ("a1", "b1")] == ["pay", "hold"]


async def test_the_file_fills_in_work_that_an_outage_lost_and_the_widget_may_still_send_it(office):
    texts, receipt = honest(TEA), "r" * 30
    await office.admit("old", "a1")  # abandoned, and handed to the next worker
    await office.name("b1", "bob", None)

    await import_rows(
        office,
        TURKLE,
        turkle_row("a1", "ann", TEA, texts, receipt),
        turkle_row("b1", "bob", TEA, honest(TEA)),
    )
    late = await office.claim("ann", "a1", receipt=receipt, prompts=[])
    await office.send_sets(late, [{"prompt": {"text": TEA}, "texts": texts}])
    await office.run_jobs()

    assert sorted(await office.announced()) == [("a1", "pay"), ("b1", "pay")]
    assert await office.alerts() == []


async def test_a_prolific_export_only_confirms_who_submitted(office):
    await through_widget(office, "ann", "s1", honest(TEA))
    await through_widget(office, "bob", "s2", honest(TEA))
    await through_widget(office, "mallory", "s3", honest(TEA))
    rows = [
        ("s1", "ann", "AWAITING REVIEW", "2029-05-01T10:00:00Z"),
        ("s2", "bob", "APPROVED", "2029-05-01T10:00:00Z"),
        ("s3", "cat", "AWAITING REVIEW", "2029-05-01T10:00:00Z"),
        ("s4", "dan", "RETURNED", ""),
    ]

    report = await import_rows(office, PROLIFIC, *rows)
    await office.run_jobs()

    assert (report.verified, report.never_received, report.unfinished) == (2, 1, 1)
    assert await office.announced() == [("s1", "pay")]
    assert [await office.decision(one) for one in ("s2", "s3")] == ["pay", "pending"]
    assert await office.alerts() == ["never_received"]
    before = await everything(office)
    await import_rows(office, PROLIFIC, *rows)
    assert await everything(office) == before


async def test_a_row_that_conflicts_is_named_by_its_line_and_nothing_is_imported(office):
    await office.work("ann", "a1", honest)
    before = await everything(office)

    with pytest.raises(InvalidInputError, match=r"(?s)Line 3: .*'a1'.*Line 4: line 2"):
        await import_rows(
            office,
            TURKLE,
            turkle_row("b1", "bob", "A new prompt", honest(TEA)),
            turkle_row("a1", "cat", TEA, honest(TEA)),
            turkle_row("b1", "dan", TEA, honest(TEA)),
        )

    assert await everything(office) == before


async def test_nothing_of_a_large_import_is_decided_until_a_rerun_finishes_it(office, monkeypatch):
    await office.change(trust_url_ids=True)
    texts = honest(TEA)
    await through_widget(office, "ann", "a1", texts)
    rows = [turkle_row(f"s{n}", f"w{n % 5}", TEA, honest(TEA), status="") for n in range(102)]
    rows.append(turkle_row("a1", "ann", TEA, texts, status="Approved"))

    store = importing.store_matches

    async def die_at_the_last_row(tx, project, identities, matches, *more):
        if matches[-1].named.external_id == "a1":
            raise RuntimeError
        await store(tx, project, identities, matches, *more)

    with monkeypatch.context() as broken:
        broken.setattr(importing, "store_matches", die_at_the_last_row)
        with pytest.raises(RuntimeError):
            await import_rows(office, TURKLE, *rows)
    await office.work("zoe", "live", honest)
    await office.run_jobs()
    assert await office.announced() == [("live", "pay")]
    assert await office.alerts() == ["import_unfinished"]

    report = await import_rows(office, TURKLE, *rows)

    assert (report.unchanged, report.added, report.settled) == (100, 2, 1)
    assert await office.rows(Batch) == []
    assert await office.alerts() == []
