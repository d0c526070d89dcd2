import html
import re

import pytest
from aiohttp.test_utils import TestClient

from paragate.errors import ConflictError
from paragate.services.core.backend import open_backend
from paragate.services.core.links import refusal_status_path
from paragate.services.projects import keys
from paragate.services.projects.options import options_of
from paragate.services.review.appeals import file_appeal
from paragate.settings import Settings
from paragate.store.tables import Alert, Delivery, Project, ProjectPrompt, Worker
from tests.support.office import Office, honest
from tests.support.site import HOSTILE, KEY, fill, serving, settle

on_one_engine = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


async def crawl(browser):
    """Follows links from the first page: one of each kind, and any that names the markup."""
    waiting, pages, kinds = ["/dashboard"], {}, set()
    while waiting:
        address = waiting.pop()
        page = pages[address] = await browser.read(address)
        for link in map(html.unescape, re.findall(r'href="(/dashboard[^"#]*)', page)):
            path, _, query = link.partition("?")
            kind = path, *re.findall(r"queue=\w+|show=\w+|appeal=|%3Cimg|verified=false", query)
            if kind not in kinds:
                kinds.add(kind)
                waiting.append(link)
    return pages


@on_one_engine
async def test_every_page_and_its_json_opens_on_an_empty_project(admin):
    pages = await crawl(admin)
    assert sum("/api/" not in address for address in pages) >= 20


@pytest.mark.parametrize(
    ("role", "database_url"),
    [("read", "sqlite"), ("admin", "postgresql")],
    indirect=["database_url"],
)
async def test_every_link_that_a_role_is_shown_opens_and_text_stays_text(admin, office, role):
    await office.change(name=HOSTILE, pay_per_submission="1.5")
    await fill(office)
    await file_appeal(office.backend, await office.status_token("held-0"), HOSTILE)
    await office.mark("dropper-1", "block")
    (blocked,) = await office.rows(Worker, external_id="dropper-1")
    status = refusal_status_path(office.backend.signer, blocked, office.project.id)
    await file_appeal(office.backend, status.removeprefix("/status/"), "Why am I refused?")
    await admin.sign_in((await admin.api("POST", "keys", {"name": HOSTILE, "role": role}))["key"])

    pages = {
        address: page for address, page in (await crawl(admin)).items() if "/api/" not in address
    }
    everything = "".join(pages.values())
    assert "<img" not in everything
    assert "Refused new work" in everything
    assert not re.search(
        r"<script(?![^>]* src=\"/static/)|<style| style=|(src|href)=\"(https?:)?//(?!127)",
        everything,
    )
    assert (office.project.webhook_secret in everything) == (role == "admin")
    for control in (
        'name="pick-',
        'name="labelling"',
        'value="block"',
        ">Dismiss<",
        ">Send again<",
    ):
        assert (control in everything) == (role == "admin")


async def test_a_server_without_projects_invites_the_first(tmp_path):
    async with (
        open_backend(Settings(database=f"sqlite:///{tmp_path}/a.db", api_key=KEY)) as backend,
        serving(Office(backend)) as server,
        TestClient(server) as client,
    ):
        assert (await client.get("/dashboard/workers")).status == 401
        signed_in = await client.post(
            "/dashboard/sign-in", data={"key": KEY, "back": "//elsewhere"}
        )
        assert signed_in.url.path == "/dashboard"
        assert "Create a project" in await signed_in.text()
        for page in ("new", "keys", "audit", "review"):
            assert (await client.get(f"/dashboard/{page}")).status == 200


@on_one_engine
async def test_roles_limit_actions_and_revoking_ends_a_sign_in(admin, office):
    await office.work("ann", "s1", honest)
    made = await admin.api("POST", "keys", {"name": "helper", "role": "review"})
    await admin.api("POST", "keys", {"name": "helper", "role": "read"}, status=409)
    await admin.api("POST", "keys", {"name": "more", "role": "admin"}, key=made["key"], status=403)
    assert made["key"] not in str(await admin.api("GET", "keys"))
    await admin.sign_in(made["key"])

    block = {"worker": "ann", "action": "block"}
    assert (await admin.post("/dashboard/workers/mark", **block, csrf="stale")).status == 403
    assert (await admin.post("/dashboard/workers/erase", worker="ann")).status == 403
    assert (await admin.client.get("/dashboard/api/v1/workers/ann/export")).status == 403
    assert (await admin.post("/dashboard/workers/mark", **block)).status == 200
    assert (await admin.api("GET", "audit?actor=helper"))["items"][0]["action"] == "block"

    await admin.api("DELETE", f"keys/{made['id']}")
    assert (await admin.client.get("/dashboard")).status == 401


async def test_the_last_admin_key_cannot_be_revoked(database_url):
    async with open_backend(Settings(database=database_url)) as backend:
        first = await keys.issue_key(backend, keys.NewKey(name="first", role="admin"), "test")
        with pytest.raises(ConflictError, match="last admin key"):
            await keys.revoke_key(backend, first.id, "test")
        assert (await keys.requester_with_key(backend, first.key)).name == "first"
        await keys.issue_key(backend, keys.NewKey(name="second", role="admin"), "test")
        assert (await keys.revoke_key(backend, first.id, "test")).revoked_at


async def test_paging_any_list_in_any_order_gives_each_row_once(admin, office):
    await fill(office)
    project = f"projects/{office.project.id}"
    orders = (
        "newest",
        "lowest_reputation",
        "highest_reputation",
        "most_sets",
        "most_errors",
        "most_held",
    )
    for path in [
        *(f"workers?sort={order}" for order in orders),
        *(
            f"{project}/prompts?search=ORDER 1&sort={order}"
            for order in ("position", "least_covered", "most_errors")
        ),
        *(f"{project}/queue?queue={name}" for name in ("holds", "sample")),
        "workers/ann/sets?doubtful=false",
    ]:
        whole, paged, before = (await admin.api("GET", path))["items"], [], ""
        while before is not None:
            page = await admin.api("GET", f"{path}&limit=3{before}")
            paged += page["items"]
            before = page["next"] and f"&before={page['next']}"
        assert len(whole) > 3
        assert paged == whole
    await admin.api("GET", "workers?sort=most_sets&before=0.5~3", status=422)
    assert (await admin.api("GET", "workers?search=%25"))["items"] == []


async def test_confirming_a_pages_prompt_lets_its_work_be_decided(admin, office):
    page = [{"text": "Water the ferns", "slots": ["ferns"]}]
    sent = await office.send(await office.claim("ann", "s1", prompts=page), honest)
    await office.name("s1", "ann", sent.receipt)
    await settle(office)
    assert await office.decision("s1") == "pending"
    (prompt,) = await office.rows(ProjectPrompt, confirmed=False)
    await admin.post("/dashboard/prompts/confirm", **{f"pick-{prompt.id}": "on"})
    await settle(office)
    assert await office.decision("s1") == "pay"

    assert (
        await admin.post("/dashboard/prompts/slots", prompt=prompt.id, slots="roses")
    ).status == 422
    assert (await office.rows(ProjectPrompt, id=prompt.id))[0].slots == ["ferns"]
    await admin.post("/dashboard/prompts/slots", prompt=prompt.id, slots="")
    assert (await office.rows(ProjectPrompt, id=prompt.id))[0].slots == []


@on_one_engine
async def test_the_small_forms_do_what_they_say(admin, office):
    await fill(office)
    async with office.backend.write() as tx:
        (await tx.db.get(Project, office.project.id)).breaker_tripped_at = tx.now
        (delivery := await tx.db.get(Delivery, 1)).state = "failed"
    assert "Reset the breaker" in await admin.read("/dashboard")
    assert "1 delivery failed" in await admin.read("/dashboard")
    (alert,) = await office.rows(Alert)

    await admin.post("/dashboard/reset-breaker")
    await admin.post("/dashboard/deliveries/redeliver", message=delivery.message_id)
    await admin.post("/dashboard/alerts/dismiss", alert=alert.id)
    page = await admin.read("/dashboard")
    assert not re.search("Reset the breaker|delivery failed|Dismiss", page)

    assert (await admin.post("/dashboard/workers/erase", worker="vague")).status == 409
    await admin.post("/dashboard/workers/erase", worker="vague", even_unpaid="on")
    assert await office.rows(Worker, external_id="vague") == []


@on_one_engine
async def test_an_option_without_a_field_survives_saving_the_settings(admin, office):
    await office.change(made_up=True, sets_per_prompt=4)
    minutes = {f"{name}_minutes": "1.5" for name in ("settle", "grace", "abandon")}
    await admin.post("/dashboard/settings/save", platform="link", sets_per_prompt="", **minutes)
    options = options_of((await office.rows(Project))[0])
    assert (options.made_up, options.sets_per_prompt, options.settle_seconds) == (True, None, 90)
