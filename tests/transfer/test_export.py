from paragate.services.export import exporting
from paragate.services.review.labelling import Labelling, label_texts
from paragate.store.tables import StoredSet
from tests.support.office import PROMPTS, dropping
from tests.support.transfer import exported, import_rows


async def test_accepted_work_is_paid_and_correct_and_each_text_comes_once(office):
    async def work(worker, texts):
        admission = await office.admit(worker, worker, prompt_ids=office.prompt_ids[:1])
        return await office.send(admission, lambda _: texts)

    ann = await work("ann", ["We need tea", "Buy coffee", " "])
    await work("bob", ["we need TEA!", "Restock the sencha"])
    await work("cat", dropping(PROMPTS[0]))
    await work("dan", ["Fetch some matcha"])
    await office.run_jobs()
    await office.send(await office.claim("ann", "false"), lambda _: ["Nobody vouches for me"])
    first = (await office.rows(StoredSet))[0]
    wrong = Labelling(texts=[{"set": first.id, "index": 1, "labels": ["semantic"]}])
    await label_texts(office.backend, ann.id, wrong, "reviewer")
    await office.review("dan", "pay", verdict="cheated")

    assert [(row.paraphrase, row.worker) for row in await exported(office)] == [
        ("We need tea", "ann"),
        ("Restock the sencha", "bob"),
    ]
    assert len(await exported(office, keep_duplicates=True)) == 3
    rows = {row.paraphrase: row for row in await exported(office, include="all")}
    assert (rows["Buy coffee"].labels, rows["Buy coffee"].labelled_by) == (
        ("semantic",),
        "reviewer",
    )
    assert rows["Fetch some matcha"].labels == ("cheating",)
    assert rows[dropping(PROMPTS[0])[0]].decision == "hold"
    unverified = rows["Nobody vouches for me"]
    assert (unverified.worker, unverified.labelled_by, unverified.accepted) == (None, None, False)


async def test_pages_keep_the_prompts_order_and_lose_nothing(office, monkeypatch):
    monkeypatch.setattr(exporting, "PAGE", 4)
    sets = {0: 1, 1: 2, 2: 8, 7: 4, 29: 5}
    rows = [
        (f"w{n}", PROMPTS[p], f"Tea {n % 7}") for p, count in sets.items() for n in range(count)
    ]
    await import_rows(office, ("worker", "source", "paraphrase"), *reversed(rows))

    found = await exported(office, include="all", keep_duplicates=True)

    assert [row.source for row in found] == [source for _, source, _ in rows]
    assert sorted((row.worker, row.source, row.paraphrase) for row in found) == sorted(rows)
    assert len(await exported(office, include="all")) == len(rows) - 1
