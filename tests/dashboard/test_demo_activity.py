import asyncio

import pytest

from paragate.cli.demo_activity import play
from paragate.cli.demo_project import OPTIONS
from paragate.cli.demo_script import PROMPTS
from paragate.services.projects.projects import create_project
from paragate.store.tables import Submission
from tests.support.site import settle


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_the_demo_fills_every_view_and_keeps_the_models_queue_short(admin, office):
    options = OPTIONS.model_copy(update={"settle_seconds": 0})
    project, _ = await create_project(office.backend, options, PROMPTS, "demo")
    playing, longest = asyncio.ensure_future(play(office.backend, project)), 0
    while not (await asyncio.wait([playing], timeout=0.2))[0]:
        longest = max(longest, sum(bool(row.assess_at) for row in await office.rows(Submission)))
        await settle(office, seconds=1)
    playing.result()
    await settle(office)

    assert 0 < longest <= 4
    assert all(row.external_id.startswith("made-up") for row in await office.rows(Submission))
    base = f"projects/{project.id}"
    sizes = await admin.api("GET", f"{base}/queue/sizes")
    assert [name for name, size in sizes.items() if not size] == ["upcoming"]
    for view in ("prompts?show=ambiguous", "prompts?show=unconfirmed", "agreement"):
        assert (await admin.api("GET", f"{base}/{view}"))["items"]
    assert (await admin.api("GET", f"{base}/overview"))["holds_near_deadline"]
    assert "is invented" in await admin.read(f"/dashboard/{base}")
