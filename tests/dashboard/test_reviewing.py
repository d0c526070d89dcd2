import json
from math import comb

import pytest
from sklearn.metrics import cohen_kappa_score
from sqlalchemy import select
from yarl import URL

from paragate.services.insight.estimates import kappa, share_interval
from paragate.services.review.appeals import file_appeal
from paragate.store.tables import SetReview, StoredSet, Submission, TextLabel
from paragate.web.dashboard.formats import LABEL_MEANINGS
from tests.support.office import dropping, honest, unclear
from tests.support.site import fill, settle
from tests.support.transfer import import_rows


async def label(admin, office, submission, labels, *, only=None, **how):
    sets = await office.rows(StoredSet, submission_id=submission.id)
    texts = [
        {"set": one.id, "index": n, "labels": labels} for one in sets for n in range(len(one.texts))
    ]
    body = {"texts": texts if only is None else [texts[only]]}
    return await admin.api("POST", f"submissions/{submission.id}/labels", body, **how)


async def new_key(admin, name, role="review"):
    return (await admin.api("POST", "keys", {"name": name, "role": role}))["key"]


async def queue(admin, office, name, **how):
    page = await admin.api("GET", f"projects/{office.project.id}/queue?queue={name}", **how)
    return [one["submission"]["submission"] for one in page["items"]]


async def test_labels_on_paid_work_move_the_reputation_but_not_the_money(admin, office):
    sent = await office.work("ann", "s1", honest)
    await settle(office)
    before = (await office.worker("ann")).reputation

    await label(admin, office, sent, ["cheating"], only=0)
    assert await office.rows(SetReview) == []  # one of two is no majority
    await label(admin, office, sent, ["cheating"], only=1)
    await settle(office)
    assert (await office.worker("ann")).reputation < before
    assert await office.announced() == [("s1", "pay")]

    undone = await admin.api("DELETE", f"submissions/{sent.id}/labels")
    assert [text["standing"] for text in undone["sets"][0]["labels"]] == [["cheating"], []]
    assert (await office.worker("ann")).reputation == before
    assert [row.verdict for row in await office.rows(SetReview)] == ["cheated", None]
    assert [row.undoes for row in await office.rows(TextLabel)] == [False, False, True]


async def test_undo_gives_the_word_back_to_whoever_had_it(admin, office):
    sent = await office.work("ann", "s1", honest)
    await settle(office)
    await label(admin, office, sent, ["semantic"])
    await label(admin, office, sent, ["cheating"], key=await new_key(admin, "second"))
    await label(admin, office, sent, [])
    (one,) = (await admin.api("DELETE", f"submissions/{sent.id}/labels"))["sets"]
    assert (one["labels"][0]["standing"], one["verdict"]) == (["cheating"], "cheated")
    await admin.api("DELETE", f"submissions/{sent.id}/labels")
    await admin.api("DELETE", f"submissions/{sent.id}/labels", status=409)


@pytest.mark.parametrize(("undo", "outcome"), [(False, "pay"), (True, "hold")])
async def test_labels_that_clear_a_hold_wait_out_the_grace_period(admin, office, undo, outcome):
    await office.change(grace_seconds=600)
    sent = await office.work("vague", "s1", unclear, sets=3)
    await settle(office)
    await label(admin, office, sent, [])
    await settle(office, minutes=9)
    assert await office.decision("s1") == "hold"
    if undo:
        await admin.api("DELETE", f"submissions/{sent.id}/labels")
    await settle(office, minutes=11)
    assert await office.decision("s1") == outcome


async def test_confirming_each_text_does_not_clear_a_pattern_across_them(admin, office):
    sent = await office.work("dropper", "s1", dropping, sets=3)
    await settle(office)
    await label(admin, office, sent, [])
    await settle(office, hours=1)
    assert await office.decision("s1") == "hold"


async def test_a_text_of_another_submission_is_refused_and_nothing_is_stored(admin, office):
    mine, _ = await office.work("ann", "s1", honest), await office.work("bo", "s2", honest)
    await settle(office)
    texts = [{"set": one.id, "index": 0, "labels": []} for one in await office.rows(StoredSet)]
    await admin.api("POST", f"submissions/{mine.id}/labels", {"texts": texts}, status=422)
    assert await office.rows(TextLabel) == []


async def test_each_queue_holds_its_own_work_and_bulk_steps_can_be_undone(admin, office):
    await office.change(grace_seconds=600)
    await fill(office)
    await office.name("lost", "late", "r" * 30)
    await file_appeal(office.backend, await office.status_token("held-2"), "Please look again.")
    ids = {row.external_id: row.id for row in await office.rows(Submission)}
    assert await queue(admin, office, "holds") == ["held-0", "held-1", "vague-0"]
    assert await queue(admin, office, "appeals") == ["held-2"]
    assert await queue(admin, office, "alerts") == ["lost"]

    chosen = [ids[name] for name in ("held-0", "held-1", "vague-0", "ann-0", "claimed-0")]
    outcome = await admin.api("POST", "reviews", {"submissions": chosen, "action": "reject"})
    assert outcome["done"] == chosen[:2]
    reasons = zip(outcome["refused"], ["needs a finding", "is final", "who sent"], strict=True)
    assert all(words in refusal["detail"] for refusal, words in reasons)
    assert await queue(admin, office, "upcoming") == ["held-0", "held-1"]
    sizes = await admin.api("GET", f"projects/{office.project.id}/queue/sizes")
    assert sizes == {name: len(await queue(admin, office, name)) for name in sizes}

    await admin.api("POST", "reviews", {"submissions": chosen[:1], "action": "undo"})
    await settle(office, minutes=11)
    assert [await office.decision(f"held-{n}") for n in (0, 1)] == ["hold", "reject"]


async def test_paying_does_not_overwrite_a_reviewers_finding_of_cheating(admin, office):
    sent = await office.work("dropper", "s1", dropping, sets=3)
    await settle(office)
    await label(admin, office, sent, ["cheating"])
    await admin.api("POST", "reviews", {"submissions": [sent.id], "action": "pay"})
    assert await office.decision("s1") == "pay"
    assert {row.verdict for row in await office.rows(SetReview)} == {"cheated"}


async def test_the_estimate_uses_only_the_random_sample_and_only_whole_submissions(admin, office):
    await office.change(sample_size=4)
    for n in range(9):
        await office.work(f"w{n}", f"s{n}", honest, sets=2)
    await settle(office)
    drawn = sorted(await office.rows(Submission), key=lambda row: row.draw)
    assert await queue(admin, office, "sample") == [row.external_id for row in drawn[:4]]

    await label(admin, office, drawn[8], ["cheating"])  # picked by hand, so no part of the sample
    for index in (0, 1):
        await label(admin, office, drawn[0], ["cheating"], only=index)
    path = f"projects/{office.project.id}/estimate"
    assert (await admin.api("GET", path))["share"] is None

    await label(admin, office, drawn[0], ["cheating"])
    for row in drawn[1:4]:
        await label(admin, office, row, ["misspelling"])
    found = await admin.api("GET", path)
    assert (found["paid"], found["checked"], found["share"]) == (9, 4, 0.25)
    assert found["low"] < 0.25 < found["high"]
    assert await queue(admin, office, "sample") == []


@pytest.mark.parametrize("paid", [60, 500, 20_000])
def test_the_interval_covers_the_truth_about_95_times_in_100(paid):
    def coverage(cheated):
        return sum(
            comb(cheated, hits) * comb(paid - cheated, 40 - hits) / comb(paid, 40)
            for hits in range(41)
            if (ends := share_interval(hits, 40, paid))[0] <= cheated / paid <= ends[1]
        )

    found = [coverage(round(paid * percent / 100)) for percent in range(2, 50)]
    assert min(found) > 0.88
    assert 0.94 < sum(found) / len(found) < 0.965


def test_kappa_is_cohens():
    table = {(True, True): 20, (True, False): 5, (False, True): 10, (False, False): 15}
    answers = [pair for pair, count in table.items() for _ in range(count)]
    assert kappa(table) == pytest.approx(cohen_kappa_score(*zip(*answers, strict=True)))
    assert kappa({(False, False): 9}) is None


async def test_a_second_opinion_is_blind_and_gives_the_reviewers_agreement(admin, office):
    sent = [await office.work(f"w{n}", f"s{n}", honest) for n in range(4)]
    await settle(office)
    second = await new_key(admin, "second")
    for row, labels in zip(sent, (["answering"], ["answering"], [], []), strict=True):
        await label(admin, office, row, labels)
    assert await queue(admin, office, "second_opinions") == []
    assert len(await queue(admin, office, "second_opinions", key=second)) == 4
    await admin.sign_in(second)
    pressed = f'title="{LABEL_MEANINGS["answering"]}" aria-pressed="true"'
    assert pressed not in await admin.read("/dashboard/review?queue=second_opinions")
    assert pressed in await admin.read(f"/dashboard/submissions/one?id={sent[0].id}")

    for row, labels in zip(sent, (["answering"], [], [], []), strict=True):
        await label(admin, office, row, labels, key=second)
    pair, *with_model = (await admin.api("GET", f"projects/{office.project.id}/agreement"))["items"]
    assert (pair["paraphrases"], pair["same"], pair["kappa"]["answering"]) == (8, 0.75, 0.5)
    assert [(one["other"], one["kappa"]["incorrect"]) for one in with_model] == [(None, 0)] * 2


@pytest.mark.parametrize("strictness", ["1-in-100", "1-in-10"])
async def test_what_if_foretells_what_the_policy_then_does(admin, office, strictness):
    await office.change(settle_seconds=3600)
    for n in range(8):
        await office.work(f"w{n}", f"s{n}", honest, sets=2)
    await settle(office)
    async with office.backend.write() as tx:
        for stored in await office.rows(StoredSet):
            (await tx.db.get(StoredSet, stored.id)).cheating = stored.submission_id / 9
    found = await admin.api("GET", f"projects/{office.project.id}/what-if")
    careful, _, strict = (one["submissions"] for one in found["held"].values())
    assert 0 < careful < strict < 8

    assert (await admin.post("/dashboard/what-if/save", strictness=strictness)).status == 200
    await settle(office, hours=1)
    foretold = {one["submission"]["id"] for one in found["items"] if strictness in one["under"]}
    assert foretold == {row.id for row in await office.rows(Submission, decision="hold")}


async def test_the_holds_are_not_all_clear_while_one_is_appealed(admin, office):
    await office.work("w", "s", dropping, sets=3)
    await settle(office)
    await file_appeal(office.backend, await office.status_token("s"), "Please look again.")
    page = await admin.read("/dashboard/review")
    assert "an appeal is waiting" in page
    assert "All clear" not in page


@pytest.mark.parametrize("route", ["one", "bulk"])
async def test_confirming_the_models_cheating_labels_outlasts_a_payment(admin, office, route):
    sent = await office.work("dropper", "s1", dropping, sets=3)
    await settle(office)
    async with office.backend.write() as tx:
        for stored in await tx.db.scalars(select(StoredSet)):
            stored.text_results = [one | {"labels": ["cheating"]} for one in stored.text_results]
    await label(admin, office, sent, ["cheating"])
    if route == "bulk":
        await admin.api("POST", "reviews", {"submissions": [sent.id], "action": "pay"})
    else:
        await office.review("s1", "pay")
    found = await admin.api("GET", f"submissions/{sent.id}")
    assert (found["decision"], {one["verdict"] for one in found["sets"]}) == ("pay", {"cheated"})


async def test_a_reviewers_labels_are_grounds_for_a_rejection(admin, office):
    await office.change(settle_seconds=3600)
    sent = await office.work("sly", "s1", honest)
    await settle(office)
    await label(admin, office, sent, ["cheating"])
    await office.review("s1", "reject")
    gate = await office.gate("s1")
    assert (gate.decision, "A reviewer read" in gate.reasons[0]) == ("reject", True)


async def test_labels_that_will_pay_say_so_and_can_be_undone(admin, office):
    await office.change(grace_seconds=600)
    sent = await office.work("vague", "s1", unclear, sets=3)
    await office.work("vague", "s2", unclear, sets=3)
    await settle(office)
    sets = await office.rows(StoredSet, submission_id=sent.id)
    labelling = json.dumps({"texts": [{"set": one.id, "index": 0, "labels": []} for one in sets]})
    answer = await admin.post("/dashboard/review/label", submission=sent.id, labelling=labelling)
    notice = (await answer.json())["notice"]
    assert "it will be paid in 10 minutes" in notice
    assert "other automatic holds (1)" in notice
    assert await queue(admin, office, "upcoming") == ["s1"]
    await label(admin, office, sent, ["cheating"])
    await settle(office, hours=1)
    assert await office.decision("s1") == "hold"


async def test_closed_work_waits_for_a_persons_choice(admin, office):
    await office.work("ann", "s1", honest)
    await import_rows(
        office, ("Submission id", "Participant id", "Status"), ("s1", "ann", "RETURNED")
    )
    await settle(office)
    assert (await queue(admin, office, "holds"), await queue(admin, office, "alerts")) == (
        [],
        ["s1"],
    )
    assert 'value="pay"' in await admin.read("/dashboard/review?queue=alerts")


@pytest.mark.parametrize("role", ["read", "review"])
async def test_staff_get_nothing_that_acts_as_the_worker(admin, office, role):
    await office.change(grace_seconds=600, trust_url_ids=True)
    sent = await office.work("dropper", "s1", dropping, sets=3)
    await settle(office)
    await office.review("s1", "reject")
    key, token = await new_key(admin, "staff", role), await office.status_token("s1")
    project = f"projects/{office.project.id}"
    paths = ["submissions", f"submissions/{sent.id}", f"{project}/submissions/s1", "deliveries"]
    paths += [
        "projects",
        f"{project}/queue?queue=upcoming",
        f"{project}/what-if",
        "workers/dropper/sets",
    ]
    seen = [json.dumps(await admin.api("GET", path, key=key)) for path in paths]
    await admin.sign_in(key)
    for page in (f"submissions/one?id={sent.id}", "deliveries", "review?queue=upcoming"):
        seen.append(await admin.read(f"/dashboard/{page}"))
    for secret in (token, sent.receipt, office.project.public_key):
        assert secret not in "".join(seen)

    view = URL((await admin.api("GET", f"submissions/{sent.id}", key=key))["status_url"]).path
    assert "Your payment is on hold" in await admin.read(view)
    assert (await admin.client.post(view, data={"message": "Unfair"})).status == 403
    assert await queue(admin, office, "upcoming") == ["s1"]

    own = URL((await admin.api("GET", f"submissions/{sent.id}"))["status_url"]).path
    await admin.client.post(own, data={"message": "Unfair"})
    trail = [one["action"] for one in (await admin.api("GET", "audit?submission=s1"))["items"]]
    assert trail == ["decision_lapsed", "appeal", "reject"]
