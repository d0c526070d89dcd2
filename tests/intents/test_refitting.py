"""Stored texts are judged again as more is collected, with the real encoder and database."""

from datetime import timedelta

import pytest

from paragate.checks.intents.learnt import Intents
from paragate.checks.steps import finished
from paragate.corpus.options import ReadOptions
from paragate.corpus.results import read_results
from paragate.errors import InvalidInputError, UnavailableError
from paragate.platforms.results_file import ResultsFile
from paragate.services.assessment import leases
from paragate.services.core.backend import open_backend
from paragate.services.core.fields import NewPrompt
from paragate.services.export.exporting import ExportQuery, export_pages
from paragate.services.intake.importing import import_results
from paragate.services.intents import refitting
from paragate.services.intents.lessons import read_lessons
from paragate.services.privacy import erase_worker
from paragate.services.projects.counting import recount_changed
from paragate.services.projects.prompts import add_prompts
from paragate.settings import Settings
from paragate.store.evidence import evidence_of_submissions
from paragate.store.tables import ProjectPrompt, Refit, StoredSet
from tests.support.office import Office
from tests.support.requests import ABOUT_RAIN, PROMPTS, REQUESTS

TABLE, WEATHER, MUSIC = range(3)
UMBRELLA = ["Do I need an umbrella?", "Should I take my umbrella?", "Must I pack an umbrella?"]


class Bureau(Office):
    """It also stands where the model process would."""

    is_away = False

    async def fits(self, call):
        if self.is_away:
            raise UnavailableError("The models did not answer.")
        return finished(finished(Intents.learn(await self.lessons(), self.vectors)).fits(call.sets))

    async def lessons(self):
        return await read_lessons(self.backend.database, self.project.id)

    async def taught_by(self):
        return {one.text for _, own in await self.lessons() for one in own if one.voice}

    async def write(self, worker, prompt, *texts, verified=True):
        opening = self.admit if verified else self.claim
        admission = (
            await opening(worker, worker, prompt_ids=[])
            if verified
            else await opening(worker, worker, prompts=[])
        )
        await self.send_sets(admission, [{"prompt_id": self.prompt_ids[prompt], "texts": texts}])

    async def catch_up(self):
        await self.run_jobs()
        while True:
            while await recount_changed(self.backend):
                pass
            self.now += timedelta(hours=1)
            if not await refitting.refit_next(self.backend, self):
                return

    async def kept(self):
        pages = export_pages(self.backend, self.project.id, ExportQuery())
        return {row.paraphrase async for page in pages for row in page}


@pytest.fixture
async def bureau(database_url, vectors, monkeypatch):
    monkeypatch.setattr(refitting, "_SUBMISSIONS_A_TURN", 2)
    async with open_backend(Settings(database=database_url)) as backend:
        bureau = Bureau(backend)
        bureau.vectors = vectors
        await bureau.new_project([], accept="intent", webhook_url=None)
        prompts = [NewPrompt(**one) for one in PROMPTS]
        bureau.prompt_ids = await add_prompts(bureau.backend, bureau.project.id, prompts)
        yield bureau


async def test_what_is_kept_follows_the_crowd_and_pay_does_not(bureau):
    bold = "Will an umbrella be needed at the restaurant?"
    await bureau.write("ann", WEATHER, bold, "Play some loud music")
    await bureau.catch_up()
    first = await bureau.submission("ann")
    (stored,) = await bureau.rows(StoredSet)
    async with bureau.backend.read() as tx:
        evidence = await evidence_of_submissions(tx.db, [first.id])
    assert (first.decision, await bureau.kept()) == ("pay", set())

    for number, text in enumerate(UMBRELLA):
        await bureau.write(f"w{number}", WEATHER, text)
    await bureau.catch_up()
    assert await bureau.kept() == {bold, *UMBRELLA}
    (prompt,) = await bureau.rows(ProjectPrompt, intent="weather")
    assert (prompt.paraphrases, prompt.incorrect) == (5, 1)
    later = await bureau.submission("ann")
    assert (later.decision, later.decided_at) == ("pay", first.decided_at)
    async with bureau.backend.read() as tx:
        assert await evidence_of_submissions(tx.db, [first.id]) == evidence

    for number in range(len(UMBRELLA)):
        await erase_worker(bureau.backend, f"w{number}", even_unpaid=True, actor="test")
    await bureau.catch_up()
    assert (await bureau.rows(StoredSet))[0].text_results == stored.text_results


async def test_only_verified_work_in_good_standing_teaches(bureau):
    await bureau.write("ann", WEATHER, UMBRELLA[0])
    await bureau.write("stranger", WEATHER, UMBRELLA[1], verified=False)
    await bureau.write("cheater", WEATHER, "Rain maybe")
    await bureau.write("held", WEATHER, UMBRELLA[2])
    await bureau.review("held", "hold")
    await bureau.run_jobs()
    assert await bureau.taught_by() == {UMBRELLA[0]}


async def test_texts_move_with_their_prompt_to_another_intent(bureau):
    await bureau.write("ann", TABLE, "What is the weather going to be today?")
    await bureau.catch_up()
    assert not await bureau.kept()
    moved = NewPrompt(text=REQUESTS["book_table"][0], intent="weather")
    await add_prompts(bureau.backend, bureau.project.id, [moved])
    await bureau.catch_up()
    assert await bureau.kept()


async def test_work_is_judged_by_what_its_task_accepted(bureau):
    admission = await bureau.admit("ann", "ann", prompt_ids=[bureau.prompt_ids[MUSIC]])
    await bureau.change(accept="meaning")
    await bureau.send(admission, lambda _: [ABOUT_RAIN])
    await bureau.write("bob", MUSIC, UMBRELLA[0])
    call = await leases.call_for(bureau.backend, lease := await bureau.lease())
    shown = [(one.prompt.accept, one.prompt.intent) for one in call.sets]
    assert shown == [("intent", "play_music"), ("meaning", "play_music")]
    await bureau.assess(lease)
    await bureau.catch_up()
    assert await bureau.kept() == {UMBRELLA[0]}


async def test_a_pass_goes_on_when_the_models_are_back(bureau):
    await bureau.write("ann", MUSIC, ABOUT_RAIN)
    bureau.is_away = True
    await bureau.catch_up()
    assert await bureau.decision("ann") == "pay"
    bureau.is_away = False
    await bureau.catch_up()
    (refit,) = await bureau.rows(Refit)
    assert (await bureau.kept(), refit.after, refit.applying) == (set(), None, refit.version)


async def test_an_import_names_new_intents_and_changes_none(bureau):
    await add_prompts(bureau.backend, bureau.project.id, [NewPrompt(text="Stop", slots=["Stop"])])
    file = "worker,source,intent,paraphrase\nw,Play some music,other,a\nw,Stop,halt,b\nw,Hi,greet,c"
    rows = read_results(file.encode(), "results.csv", ReadOptions())
    await import_results(bureau.backend, bureau.project.id, ResultsFile(rows), "test")
    found = {one.text: (one.intent, one.slots) for one in await bureau.rows(ProjectPrompt)}
    wanted = [("play_music", []), ("halt", ["Stop"]), ("greet", [])]
    assert [found[text] for text in ("Play some music", "Stop", "Hi")] == wanted


async def test_a_japanese_project_cannot_accept_by_intent(bureau):
    with pytest.raises(InvalidInputError, match="cannot be accepted by intent"):
        await bureau.change(language="ja")
