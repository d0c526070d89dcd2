"""Ratings on a server: stored with the assessment, drawn on the Corpus page, and exported by."""

import asyncio
import json
import subprocess
import sys
from collections import defaultdict
from urllib.parse import quote

import pytest
from click.testing import CliRunner
from pydantic import ValidationError

from paragate.checks.japanese.measures import meaning_shares
from paragate.checks.languages import DEFAULT, LANGUAGES
from paragate.checks.turns import Turns
from paragate.cli.main import main
from paragate.corpus.analysis.dimensions import shares_by_words
from paragate.jobs.rating import with_ratings
from paragate.services.assessment import leases, results
from paragate.services.core.backend import open_backend
from paragate.services.export.exporting import ExportQuery
from paragate.services.export.rating_filter import dimensions_in
from paragate.services.insight.corpus_sample import corpus_sample
from paragate.settings import Settings
from tests.support.office import Office, assessment_of
from tests.support.transfer import exported

PROMPT = "Book a table for two at the harbour restaurant"
CLOSE = [f"Book a table for two at the harbour restaurant {end}" for end in ("please", "thanks")]
FAR = "Reserve seats for a couple in that dockside eatery"
OFF_TOPIC = "My bicycle has gone rusty"
UNRATED = "Get us a table by the harbour"
TEXTS = [*CLOSE, FAR, OFF_TOPIC]


@pytest.fixture
async def office(database_url, assessor):
    """One paid set with real ratings, all of it taken as correct, and one that has no ratings."""
    async with open_backend(Settings(database=database_url)) as backend:
        office = Office(backend)
        await office.new_project([PROMPT])
        await office.work("ann", "s1", lambda _: TEXTS)
        lease = await office.lease()
        [written] = (await leases.call_for(office.backend, lease)).sets
        [rated] = await Turns().run(
            with_ratings([assessment_of(written)], [written], DEFAULT, assessor)
        )
        await results.store_assessments(office.backend, lease, [rated])
        await office.work("bob", "s2", lambda _: [UNRATED])
        await office.run_jobs(hours=2)
        yield office


async def test_an_export_chooses_by_the_ratings(office):
    async def texts(**query):
        return [row.paraphrase for row in await exported(office, **query)]

    assert len(await texts()) == 5
    assert await texts(min_overlap=0.6) == CLOSE
    assert await texts(min_overlap=0.3, max_overlap=0.6) == [UNRATED]
    assert await texts(max_overlap=0.6, rated="semantic_similarity >= 3.5, garbage<2") == [FAR]
    assert await texts(rated="irrelevant>3.5") == [OFF_TOPIC]
    task = (await exported(office))[0].ratings["task_type"]
    assert CLOSE[0] in await texts(task_type=task)
    assert await texts(task_type="compression") == []
    one_close, *rest = await texts(balanced=True)
    assert one_close in CLOSE
    assert rest == [FAR, OFF_TOPIC, UNRATED]
    assert await texts(per_range=2) == [*TEXTS, UNRATED]


async def export_command(office, *options):
    where = ("--project", office.project.id, "--database", office.backend.settings.database)
    arguments = ["export", "--format", "jsonl", *where, *options]
    return await asyncio.to_thread(CliRunner().invoke, main, arguments)


async def test_every_repeated_condition_applies_and_what_is_left_out_is_counted(office):
    options = ("--rated", "lexical_similarity<4", "--rated", "irrelevant<3.5", "--balanced")
    result = await export_command(office, *options)
    assert [json.loads(line)["paraphrase"] for line in result.stdout.splitlines()] == [FAR]
    assert "Left out 3 outside the filters" in result.stderr
    assert "Left out 1 with no such rating" in result.stderr


async def test_an_export_that_the_filters_empty_does_not_blame_payment(office):
    result = await export_command(office, "--task-type", "Compression")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "outside the filters" in result.stderr
    assert "paid" not in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--rated", "garbage<2"), "in Japanese, where garbage is not rated"),
        (("--task-type", "style transfer"), "only English has task types"),
    ],
)
async def test_a_filter_that_the_language_lacks_is_refused(office, options, message):
    await office.new_project(["窓を開けて"], language="ja")
    result = await export_command(office, *options)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_the_dimensions_offered_in_japanese_are_those_that_it_is_rated_on():
    rated = meaning_shares(defaultdict(float)) | shares_by_words(["窓"], ["窓"])
    assert set(dimensions_in(LANGUAGES["ja"])) == set(rated)


def test_the_call_refuses_what_it_cannot_apply_before_the_file_begins(server):
    project = server.create_project(language="ja", prompts=[{"text": "窓を開けて"}])
    for query, message in [
        ("rated=entailment>4&rated=garbage<2", "garbage is not rated"),
        ("rated=garbage<2&rated=entailment>4", "garbage is not rated"),
        ("max_overlap=0.5&max_overlap=0.9", "max_overlap only once"),
    ]:
        path = f"/api/v1/projects/{project['id']}/export?{quote(query, safe='=&')}"
        answer = server.request("GET", path, token=server.key)
        assert answer.status == 422
        assert message in answer.json()["detail"]


async def test_the_sample_says_when_it_is_not_the_whole(office):
    whole = await corpus_sample(office.backend, office.project.id, most=4)
    assert ([pair.text for pair in whole.pairs], whole.is_whole) == (TEXTS, True)
    part = await corpus_sample(office.backend, office.project.id, most=3)
    assert (len(part.pairs), part.is_whole) == (3, False)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"rated": "quality>=4"}, "is none of"),
        ({"rated": "garbage=1"}, "is not like"),
        ({"rated": "entailment>0.5"}, "from 1 to 6"),
        ({"min_overlap": 0.8, "max_overlap": 0.2}, "is above"),
        ({"task_type": "poetry"}, "must be one of compression"),
    ],
)
def test_a_filter_that_cannot_be_meant_is_refused(query, message):
    with pytest.raises(ValidationError, match=message):
        ExportQuery(**query)


def test_the_web_process_imports_no_large_model_for_the_page():
    code = (
        "import sys, paragate.web.dashboard.corpus; print({'torch', 'textblob'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_submitted_work_reaches_the_corpus_page_and_its_export(server, page):
    project = server.create_project(prompts=[{"text": PROMPT}], settle_seconds=0)
    session = server.open_session(project, "corpus-ann", "corpus-1")
    texts = [CLOSE[0], "Reserve a table for two people at the restaurant by the harbour"]
    sets = [{"prompt_id": session["prompts"][0]["id"], "texts": texts}]
    server.api("POST", "/api/v1/submissions", {"sets": sets}, token=session["token"])
    assert server.decision(project, "corpus-1")["decision"] == "pay"

    page.goto(f"{server.url}/dashboard/projects/{project['id']}/corpus")
    page.get_by_label("key").fill(server.key)
    page.keyboard.press("Enter")
    assert page.locator("#scope").inner_text().startswith("All 2 verified paraphrases")
    assert page.locator("figure svg.plot").count() == 10
    page.get_by_label("Ratings", exact=True).fill("quality > 4")
    page.get_by_role("button", name="Download CSV").click()
    assert "paraphrase_quality" in page.locator("#export .problem").inner_text()
    page.get_by_label("Ratings", exact=True).fill("garbage<=6")
    page.get_by_label("Most word overlap").fill("0.8")
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON Lines").click()
    rows = download.value.path().read_text(encoding="utf-8").splitlines()
    assert [json.loads(row)["paraphrase"] for row in rows] == texts[1:]
