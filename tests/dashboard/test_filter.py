"""A project's filter decides what is kept and counted, and nothing about pay."""

import csv
import html
import io
import json
import re

import pytest
import yaml

from paragate.services.projects import counting
from paragate.store.tables import Delivery, SetReview, StoredSet, TextLabel, Worker
from tests.dashboard.test_counts import assert_exact, overview
from tests.support.office import dropping, judged
from tests.support.site import settle
from tests.support.transfer import exported


def mixed(_prompt):
    kinds = [("fine", 0.05), ("semantic", 0.5), ("semantic", 0.97), ("misspelling", 0.97)]
    return [judged(*kind) for kind in kinds]


async def kept(office):
    await settle(office)
    await assert_exact(office)
    rows = await exported(office)
    assert (await overview(office)).progress.paid_and_correct == len(rows)
    return [(row.paraphrase.split(" is ")[1], row.unsure) for row in rows]


async def test_a_new_filter_applies_to_stored_work_and_changes_no_pay(office):
    async def untouched():
        stored = [await office.rows(table) for table in (StoredSet, Worker, Delivery)]
        columns = ("text_results", "reputation", "data")
        values = [
            [getattr(row, name) for row in rows] for rows, name in zip(stored, columns, strict=True)
        ]
        return values, await office.gate("ann"), await office.gate("bob")

    await office.work("ann", "ann", mixed)
    await office.work("bob", "bob", dropping, sets=3)
    assert await kept(office) == [("fine at 0.05", False), ("semantic at 0.5", True)]
    before = await untouched()

    await office.change(filter="strict")
    assert not await office.lease()
    assert await kept(office) == [("fine at 0.05", False)]
    assert (await overview(office)).progress.incorrect == 3

    await office.change(keep_labels=["misspelling"])
    assert await kept(office) == [("fine at 0.05", False), ("misspelling at 0.97", False)]
    assert await untouched() == before


async def test_a_second_change_in_the_middle_of_a_recount_starts_it_again(office, monkeypatch):
    monkeypatch.setattr(counting, "_BATCH", 2)
    for n in range(5):
        await office.work(f"w{n}", f"s{n}", mixed)
    await settle(office)
    await office.change(filter="strict")
    for _ in range(2):
        await counting.recount_changed(office.backend)
    await office.change(filter="sure", keep_labels=["misspelling"])
    assert len(await kept(office)) == 15


async def test_a_kept_text_comes_once_whatever_its_kept_labels(office):
    await office.change(keep_labels=["misspelling"])
    text = judged("misspelling", 0.97)
    for worker, texts in (("ann", [text]), ("bob", [f"{text}!"])):
        admission = await office.admit(worker, worker, prompt_ids=office.prompt_ids[:1])
        await office.send(admission, lambda _, texts=texts: texts)
    await settle(office)
    assert [row.worker for row in await exported(office)] == ["ann"]


async def test_every_format_carries_scores_and_unsure(office, admin):
    await office.work("ann", "ann", mixed)
    await settle(office)
    address = f"/dashboard/api/v1/projects/{office.project.id}/export?include=all&format="
    wanted = [(0.05, False), (0.5, True), (0.97, False), (0.97, False)]

    rows = csv.DictReader(io.StringIO(await admin.read(address + "csv")))
    assert [(float(row["score_incorrect"]), row["unsure"] == "true") for row in rows] == wanted
    lines = map(json.loads, (await admin.read(address + "jsonl")).splitlines())
    (intent,) = yaml.safe_load(await admin.read(address + "rasa"))["nlu"]
    for records in (lines, [one["metadata"] for one in intent["examples"]]):
        assert [(one["scores"]["incorrect"], one["unsure"]) for one in records] == wanted


async def test_settings_offer_every_label_and_the_api_refuses_an_unknown_one(office, admin):
    base, path = f"/dashboard/projects/{office.project.id}", f"projects/{office.project.id}"
    assert len(re.findall(r'name="keep_\w+"', await admin.read(f"{base}/settings"))) == 6
    form = dict.fromkeys(("settle_minutes", "grace_minutes", "abandon_minutes"), "1")
    form |= {"platform": "page", "filter": "strict", "keep_answering": "on"}
    assert (await admin.post(f"{base}/settings/save", **form)).status == 200
    project = (await admin.api("GET", path))["options"]
    assert (project["filter"], project["keep_labels"]) == ("strict", ["answering"])
    await admin.api("PATCH", path, {"keep_labels": ["typo"]}, status=422)


async def confirm(office, admin, submission):
    base = f"/dashboard/projects/{office.project.id}"
    page = await admin.read(f"{base}/submissions/one?id={submission.id}")
    shown = html.unescape(re.search(r'data-key="c" name="labelling" value="(.*?)"', page)[1])
    answer = await admin.post(f"{base}/review/label", submission=submission.id, labelling=shown)
    assert answer.status == 200
    return {row.text_index: row.labels for row in await office.rows(TextLabel)}


@pytest.mark.parametrize(("name", "unsure"), [("sure", {}), ("strict", {1: ["semantic"]})])
async def test_confirming_never_calls_an_unsure_text_correct(office, admin, name, unsure):
    await office.change(filter=name)
    sent = await office.work("ann", "ann", mixed)
    await settle(office)
    assert (
        await confirm(office, admin, sent) == {0: [], 2: ["semantic"], 3: ["misspelling"]} | unsure
    )


async def test_confirming_does_not_clear_a_set_whose_cheating_is_only_unsure(office, admin):
    def write(_prompt):
        return ["Something about boxes maybe", judged("cheating", 0.5)]

    sent = await office.work("ann", "ann", write)
    await settle(office)
    (stored,) = await office.rows(StoredSet)
    async with office.backend.write() as tx:  # the set is suspect, and neither text surely is
        results = [
            one | {"scores": one["scores"] | {"cheating": 0.5}} for one in stored.text_results
        ]
        (await tx.db.get(StoredSet, stored.id)).text_results = results
    assert await confirm(office, admin, sent) == {0: []}
    assert await office.rows(SetReview) == []
