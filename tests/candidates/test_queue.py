import asyncio
import json

import pytest
from click.testing import CliRunner

from paragate.cli.main import main
from paragate.corpus.export_formats import FORMATS
from paragate.errors import NotFoundError
from paragate.services.core.backend import open_backend
from paragate.services.export.exporting import ExportQuery, export_pages
from paragate.services.review import candidates
from paragate.services.review.candidates import CandidateQuery, CandidateReview, NewCandidate
from paragate.settings import Settings
from paragate.store.tables import Delivery, MachineCandidate, StoredSet, Submission, Worker
from tests.support.office import Office

PROMPT = "The train to Berlin leaves in the morning."
ON_PROMPT = NewCandidate(source=PROMPT, paraphrase="The Berlin train departs early.", model="a")
TRANSLATED = NewCandidate(
    source="Open the door",
    paraphrase="Get the door open",
    original="Mach die Tür auf",
    model="a + b",
)


@pytest.fixture
async def office(tmp_path):
    async with open_backend(Settings(database=f"sqlite:///{tmp_path / 'test.db'}")) as backend:
        office = Office(backend)
        await office.new_project(prompts=[PROMPT])
        yield office


async def add(office, *new):
    return await candidates.add_candidates(office.backend, office.project.id, new, "test")


async def review(office, state, *ids):
    asked = CandidateReview(candidates=ids, state=state)
    await candidates.review_candidates(office.backend, office.project.id, asked, "rita")


async def waiting(office):
    async with office.backend.read() as tx:
        return (await candidates.list_candidates(tx, office.project.id, CandidateQuery())).items


def pages(office, **query):
    return export_pages(office.backend, office.project.id, ExportQuery(**query))


async def exported(office, **query):
    return [(row.paraphrase, row.origin) async for page in pages(office, **query) for row in page]


async def test_a_candidate_is_exported_and_marked_only_while_a_reviewer_accepts_it(office):
    await add(office, ON_PROMPT, TRANSLATED)
    assert await exported(office, include="all") == []

    await review(office, "accepted", 1, 2)
    both = [(ON_PROMPT.paraphrase, "machine"), (TRANSLATED.paraphrase, "machine")]
    assert await exported(office) == both
    rasa = "".join([text async for text in FORMATS["rasa"].write(pages(office), False)])
    assert rasa.count("origin: machine") == 2

    await review(office, "rejected", 1)
    await review(office, "waiting", 2)
    assert await exported(office, include="all") == []


async def test_a_candidate_is_filtered_and_balanced_by_its_word_overlap(office):
    await add(office, ON_PROMPT, TRANSLATED)
    await review(office, "accepted", 1, 2)
    assert await exported(office, max_overlap=0.5) == [(ON_PROMPT.paraphrase, "machine")]
    assert await exported(office, min_overlap=0.5) == [(TRANSLATED.paraphrase, "machine")]
    assert len(await exported(office, balanced=True)) == 2
    assert await exported(office, rated="garbage<2") == []


async def test_a_candidate_is_never_work_pay_or_evidence(office):
    await add(office, ON_PROMPT, TRANSLATED)
    await review(office, "accepted", 1)
    await review(office, "rejected", 2)
    await office.run_jobs(days=30)
    for table in (Submission, StoredSet, Worker, Delivery):
        assert await office.rows(table) == []


async def test_a_workers_own_sentence_is_not_exported_again_as_a_machines(office):
    await add(office, ON_PROMPT)
    await review(office, "accepted", 1)
    await office.work("ann", "s1", lambda prompt: [ON_PROMPT.paraphrase])
    await office.run_jobs()
    assert await exported(office) == [(ON_PROMPT.paraphrase, "worker")]


async def test_sending_again_does_not_bring_back_what_was_rejected(office):
    assert await add(office, ON_PROMPT, ON_PROMPT) == 1
    await review(office, "rejected", 1)
    assert await add(office, ON_PROMPT, TRANSLATED) == 1
    assert [one.paraphrase for one in await waiting(office)] == [TRANSLATED.paraphrase]


async def test_a_review_that_names_another_projects_candidate_changes_nothing(office):
    await add(office, ON_PROMPT)
    await office.new_project()
    await add(office, TRANSLATED)
    with pytest.raises(NotFoundError):
        await review(office, "accepted", 1, 2)
    assert len(await office.rows(MachineCandidate, state="waiting")) == 2


async def test_the_command_fills_a_file_and_the_queue(office, tmp_path):
    (tmp_path / "in.txt").write_text("I would like to buy a new car.\n" * 2, encoding="utf-32")
    arguments = [
        *("candidates", str(tmp_path / "in.txt"), "--output", str(tmp_path / "out.jsonl")),
        *("--model", "google-t5/t5-small,google/flan-t5-small", "--model", "google/flan-t5-small"),
        *("--project", "Tea", "--database", office.backend.settings.database, "--min-bleu", "0.1"),
        *("--encoding", "utf-32"),
    ]
    result = await asyncio.to_thread(CliRunner().invoke, main, arguments)
    assert "of 2 candidates from 1 sentence" in result.stdout

    lines = (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()
    written = {json.loads(line)["paraphrase"] for line in lines}
    assert written == {one.paraphrase for one in await waiting(office)} != set()
    assert await add(office, *map(NewCandidate.model_validate_json, lines)) == 0
