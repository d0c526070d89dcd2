"""Keeping and dropping decide the corpus, and nothing else."""

import asyncio
import re

import pytest

from paragate.services.privacy import erase_worker, export_worker
from paragate.services.review import choosing
from paragate.services.review.labelling import Labelling, label_texts
from paragate.services.review.reviewed_sets import read_reviews
from paragate.store.tables import Doubt, StoredSet, Submission, Tally, TextChoice
from tests.support.office import PROMPTS, dropping, judged
from tests.support.site import HOSTILE, settle
from tests.support.transfer import TURKLE, everything, exported, import_rows, turkle_row

on_one_engine = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


class Rescue:
    def __init__(self, office, admin):
        self.office, self.admin = office, admin
        self.path = f"projects/{office.project.id}/rescue"

    async def work(self, worker, *texts, prompt=0):
        ids = [self.office.prompt_ids[prompt]]
        admission = await self.office.admit(worker, worker, prompt_ids=ids)
        sent = await self.office.send(admission, lambda _: list(texts))
        await settle(self.office)
        return sent

    async def listed(self, query=""):
        return (await self.admin.api("GET", f"{self.path}/texts?{query}"))["items"]

    async def summary(self):
        return await self.admin.api("GET", self.path)

    async def choose(self, choice, *items, **how):
        seen = [{key: one[key] for key in ("set", "index", "state")} for one in items]
        return await self.send([one | {"choice": choice} for one in seen], **how)

    async def send(self, texts, **how):
        return await self.admin.api("POST", f"{self.path}/choices", {"texts": texts}, **how)

    async def in_export(self):
        rows = await exported(self.office)
        summary = await self.summary()
        assert summary["filters"][summary["filter"]]["texts"] == len(rows)
        return {row.paraphrase for row in rows}


FINE, UNSURE = judged("fine", 0.05), judged("semantic", 0.5)
WRONG, TYPO = judged("semantic", 0.97), judged("misspelling", 0.98)


@pytest.fixture
async def rescue(office, admin):
    rescue = Rescue(office, admin)
    rescue.sent = await rescue.work("ann", TYPO, WRONG, UNSURE, FINE, " ")
    return rescue


async def test_paid_doubts_are_listed_likeliest_first_with_their_reasons(rescue, office):
    await office.work("bob", "held", lambda prompt: [*dropping(prompt), WRONG], sets=3)
    await office.send(await office.claim("cat", "unverified"), lambda _: [UNSURE])
    await settle(office)
    assert [
        (one["text"], one["state"], one["kept"], one["labels"]) for one in await rescue.listed()
    ] == [
        (UNSURE, "unsure", True, ["semantic"]),
        (WRONG, "wrong", False, ["semantic"]),
        (TYPO, "wrong", False, ["misspelling"]),
    ]
    await office.review("held", "pay", verdict=None)
    await settle(office)
    late = [
        one for one in await rescue.listed("show=wrong") if one["submission_id"] != rescue.sent.id
    ]
    assert len(late) == 3
    assert all(one["reasons"] for one in late)


async def test_pages_lose_no_text_among_equal_scores(rescue):
    await rescue.work("bob", *(judged("semantic", 0.5) for _ in range(4)))
    found, query = [], "limit=2"
    while query:
        page = await rescue.admin.api("GET", f"{rescue.path}/texts?{query}")
        found += page["items"]
        query = page["next"] and f"limit=2&before={page['next']}"
    assert found == await rescue.listed()
    assert len(found) == 7


async def test_texts_are_grouped_by_their_prompts_present_intent(rescue, office, admin):
    for prompt in (1, 2):
        await rescue.work(f"w{prompt}", judged("semantic", 0.5), prompt=prompt)
    named = [{"text": PROMPTS[n], "intent": "order_tea"} for n in (0, 2)]
    await admin.api("POST", f"projects/{office.project.id}/prompts", {"prompts": named})

    assert [(one["title"], one["undecided"]) for one in (await rescue.summary())["intents"]] == [
        ("order_tea", 4),
        (PROMPTS[1], 1),
    ]
    assert [one["chance_wrong"] for one in await rescue.listed("intent=order_tea")] == [
        0.5,
        0.5,
        0.97,
        0.98,
    ]
    assert len(await rescue.listed(f"prompt={office.prompt_ids[1]}")) == 1
    other = await office.new_project()
    assert (await admin.api("GET", f"projects/{other.id}/rescue/texts?intent=order_tea"))[
        "items"
    ] == []


async def test_each_filters_errors_are_expected_from_scores_and_known_from_people(rescue, office):
    async def figures():
        filters = (await rescue.summary())["filters"]
        return [(one["texts"], round(one["error_share"], 3)) for one in filters.values()]

    assert await figures() == [(2, 0.275), (1, 0.05)]
    unsure, wrong, _ = await rescue.listed()
    await rescue.choose("keep", wrong)
    assert await figures() == [(3, 0.183), (2, 0.025)]
    right = Labelling(texts=[{"set": unsure["set"], "index": unsure["index"], "labels": []}])
    await label_texts(office.backend, rescue.sent.id, right, "reviewer")
    assert await figures() == [(3, 0.017), (3, 0.017)]

    await office.change(keep_labels=["misspelling"])  # a wanted typo is no error
    assert (await rescue.summary())["recounting"]
    await settle(office)
    assert await figures() == [(4, 0.005), (4, 0.005)]


@pytest.mark.parametrize("name", ["sure", "strict"])
async def test_a_choice_outranks_every_filter_and_can_be_undone_step_by_step(rescue, office, name):
    unsure, wrong, typo = await rescue.listed()
    first = await rescue.choose("keep", unsure, wrong)
    await rescue.choose("drop", typo)
    await office.change(filter=name, keep_labels=["misspelling"])
    await settle(office)
    assert await rescue.in_export() == {FINE, UNSURE, WRONG}
    assert await rescue.listed() == []
    rows = {
        row.paraphrase: (row.choice, row.unsure) for row in await exported(office, include="all")
    }
    assert (rows[UNSURE], rows[TYPO]) == (("keep", False), ("drop", False))

    second = await rescue.choose("drop", *await rescue.listed("show=kept"))
    assert await rescue.in_export() == {FINE}
    await rescue.send(second["undo"])
    assert await rescue.in_export() == {FINE, UNSURE, WRONG}
    await rescue.send(first["undo"])
    assert await rescue.in_export() == {FINE} | ({UNSURE} if name == "sure" else set())
    assert len(await office.rows(TextChoice)) == 9  # nothing is edited


@pytest.mark.parametrize("choice", ["keep", "drop"])
async def test_choosing_touches_no_pay_reputation_sample_agreement_or_training(
    rescue, office, choice
):
    await rescue.work("bob", *(judged("cheating", 0.97) for _ in range(3)))
    await office.work("bob", "held", dropping, sets=3)
    await settle(office)
    before, overview = await everything(office), await office.rows(Tally, kind="labels")
    await rescue.choose(choice, *await rescue.listed())
    await settle(office)

    changed = {name for name, rows in (await everything(office)).items() if rows != before[name]}
    assert changed == {"text_choices", "audit", "doubts", "counted", "tallies", "prompts"}
    assert [one.count for one in await office.rows(Tally, kind="labels")] == [
        one.count for one in overview
    ]
    assert await office.rows(Tally, kind="agreement") == []
    assert (await read_reviews(office.backend)).sets == []


async def test_a_text_that_has_changed_since_it_was_seen_is_refused_alone(rescue, office):
    unsure, wrong, typo = await rescue.listed()
    mine = await rescue.choose("drop", wrong)
    semantic = {"set": unsure["set"], "index": unsure["index"], "labels": ["semantic"]}
    await label_texts(office.backend, rescue.sent.id, Labelling(texts=[semantic]), "other")

    answer = await rescue.choose("keep", unsure, wrong, typo, typo | {"index": 9})
    assert [one["index"] for one in answer["refused"]] == [unsure["index"], wrong["index"], 9]
    assert await rescue.in_export() == {FINE, TYPO}
    await rescue.choose("keep", *await rescue.listed("show=dropped"))
    assert (await rescue.send(mine["undo"]))["refused"]


async def test_of_two_reviewers_at_once_one_wins_and_the_counts_hold(rescue, monkeypatch):
    monkeypatch.setattr(choosing, "_TEXTS_A_TURN", 2)
    seen = await rescue.listed()
    answers = await asyncio.gather(*(rescue.choose(one, *seen) for one in ("keep", "drop")))
    assert sum(len(one["undo"]) for one in answers) == 3
    states = (await rescue.summary())["states"]
    assert states["kept"] + states["dropped"] == sum(states.values()) == 3


async def test_unpaid_replaced_and_other_projects_texts_cannot_be_chosen(rescue, office, admin):
    seen, *_ = await rescue.listed()
    await office.new_project(settle_seconds=3600)
    other = Rescue(office, admin)
    assert (await other.choose("keep", seen))["refused"]

    await other.work("bob", UNSURE, WRONG)
    waiting = seen | {"set": (await office.rows(StoredSet))[-1].id, "index": 0}
    assert (await other.choose("keep", waiting))["refused"]
    texts = [judged("answering", 0.5), WRONG]
    await import_rows(office, TURKLE, turkle_row("bob", "bob", PROMPTS[0], texts))
    await settle(office, hours=2)
    assert (await other.listed())[0]["text"] == texts[0]
    assert (await other.choose("keep", waiting))["refused"]
    assert await office.rows(TextChoice) == []


@on_one_engine
async def test_roles_limit_choosing_and_the_audit_trail_names_who_chose(rescue, office, admin):
    keys = {
        role: (await admin.api("POST", "keys", {"name": role, "role": role}))["key"]
        for role in ("read", "review")
    }
    seen, page = await rescue.listed(), f"/dashboard/{rescue.path}"
    await rescue.choose("keep", *seen, key=keys["read"], status=403)
    await admin.sign_in(keys["read"])
    assert "pick-" not in await admin.read(page)
    assert (await admin.post(f"{page}/choose", choice="keep")).status == 403

    await admin.sign_in(keys["review"])
    assert "Use this filter" not in await admin.read(page)
    assert (await admin.post(f"{page}/filter", filter="strict")).status == 403
    await rescue.choose("drop", *seen, key=keys["review"])
    (entry,) = (await admin.api("GET", "audit?actor=review"))["items"]
    assert (entry["action"], entry["note"], entry["worker"]) == (
        "drop_text",
        "3 paraphrases",
        "ann",
    )


@on_one_engine
async def test_the_page_is_linked_shows_text_as_text_and_refuses_bad_forms(rescue, office, admin):
    await rescue.work("bob", f"{HOSTILE} {UNSURE}", prompt=1)
    named = {"prompts": [{"text": PROMPTS[1], "intent": HOSTILE}]}
    await admin.api("POST", f"projects/{office.project.id}/prompts", named)
    address = f"/dashboard/{rescue.path}"
    page = await admin.read(address)
    assert "<img" not in page
    assert re.search(r"about <strong>35%</strong>", page)
    for other in ("", "/files"):
        assert (await admin.read(address.removesuffix("/rescue") + other)).count(
            f'"{address}"'
        ) == 2
    for form in (
        {},
        {"pick-x": "unsure"},
        {"pick-1-0": "wrong", "choice": "pay"},
        {"choosing": "{"},
    ):
        assert (await admin.post(f"{address}/choose", **form)).status in (400, 422)
    assert (await admin.post(f"{address}/filter", filter="lax")).status == 422
    await rescue.choose("keep", (await rescue.listed())[0])
    shown = await admin.read(f"/dashboard/submissions/one?id={rescue.sent.id}")
    assert "whatever its labels" in shown


async def test_a_workers_choices_are_exported_and_erased_with_them(rescue, office):
    await rescue.choose("keep", *await rescue.listed())
    assert len((await export_worker(office.backend, "ann"))["text_choices"]) == 3
    await erase_worker(office.backend, "ann", even_unpaid=True, actor="admin")
    for table in (Submission, TextChoice, Doubt, Tally):
        assert await office.rows(table) == []
    assert (await rescue.summary())["intents"] == []
