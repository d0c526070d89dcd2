"""Plays the demo's made-up activity through the real services, models and jobs."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random

from sqlalchemy import ColumnElement, select

from paragate.cli import demo_script
from paragate.cli.demo_script import Turn, Work
from paragate.errors import ConflictError, NotFoundError
from paragate.platforms.attempt import Attempt
from paragate.services.core.backend import Backend
from paragate.services.core.fields import NewPrompt
from paragate.services.core.links import submission_status_path
from paragate.services.core.lookup import submission_with_id
from paragate.services.insight.paid_sample import draw_sample
from paragate.services.insight.submission_views import submission_detail
from paragate.services.intake.admit import Claim, admit_claim
from paragate.services.intake.sessions import ticket_for
from paragate.services.intake.submit import FinishedSet, FinishedWork, Typing, submit
from paragate.services.payments import lifecycle
from paragate.services.payments.deadlines import watch_deadlines
from paragate.services.payments.events import DECIDED
from paragate.services.payments.gate import NamedSubmission, verify_and_gate
from paragate.services.payments.outbox import record_attempt
from paragate.services.review.appeals import file_appeal
from paragate.services.review.labelling import LabelledText, Labelling, label_texts
from paragate.store.tables import Delivery, Project, Submission

_UNASSESSED = Submission.assess_at.is_not(None)
_SPAN = timedelta(hours=15)
_AT_ONCE = 3  # a visitor's own work waits behind these few at most
_APPEAL = "(Made up.) I thought that short versions were welcome. Could someone take another look?"
_REVIEWERS = ("made-up reviewer A", "made-up reviewer B")


async def play(backend: Backend, project: Project) -> None:
    turns, began = demo_script.turns(), backend.clock()
    played = []
    for number, turn in enumerate(turns, 1):
        # Busier towards the end, as a task that is catching on.
        age = _SPAN * (1 - (number / len(turns)) ** 0.7) + timedelta(minutes=5)
        then = _at(backend, began - age)
        played.append((turn, await _send(then, project, turn.worker, number, turn.work)))
        if number % _AT_ONCE == 0:
            await _wait_while(backend, _UNASSESSED)
    await _loose_ends(backend, project)
    await _wait_while(backend, _UNASSESSED | (Submission.state == "settling"))
    await _fail_a_delivery(backend, project)
    await _review(backend, project, played)
    await watch_deadlines(backend)


def _at(backend: Backend, moment: datetime) -> Backend:
    return replace(backend, clock=lambda: moment)


async def _send(
    backend: Backend, project: Project, worker: str | None, number: int, work: Work
) -> Submission:
    prompts = [NewPrompt(text=text) for text in work]
    claim = Claim(
        project=project.public_key,
        worker=worker,
        submission=f"made-up-task-{number}",
        prompts=prompts,
    )
    admission = await admit_claim(backend, project, claim, finished=True)
    random = Random(number)
    sets = []
    for prompt, texts in zip(prompts, work.values(), strict=True):
        typed = sum(len(text) for text in texts if text not in prompt.text)
        typing = Typing(seconds=8 + typed * random.uniform(0.3, 0.8), typed=typed, pasted=0)
        sets.append(FinishedSet(prompt=prompt, texts=texts, typing=typing))
    ticket = ticket_for(backend, admission.token)
    return (await submit(backend, ticket, FinishedWork(sets=sets))).submission


async def _loose_ends(backend: Backend, project: Project) -> None:
    """Work by nobody named, on a prompt that the project lacks; and work that never arrived."""
    unknown = {
        "Is breakfast included in the room rate?": [
            "Does the price of the room cover breakfast?",
            "Do I pay extra for the morning meal?",
            "Tell me if breakfast comes with the room",
        ],
        "Wake me up at six tomorrow": [
            "Set an alarm for six tomorrow morning",
            "I need to be up by six tomorrow, so ring me",
            "Give me a six o'clock wake-up call tomorrow",
        ],
    }
    await _send(backend, project, None, 98, unknown)
    lost = NamedSubmission(worker="made-up-16", submission="made-up-task-99")
    await verify_and_gate(backend, project.id, [lost])


async def _review(
    backend: Backend, project: Project, played: Sequence[tuple[Turn, Submission]]
) -> None:
    async with backend.read() as tx:
        sample = list(await draw_sample(tx, project))
    first, second = _REVIEWERS
    # The sample is random, and the ambiguous prompt shows only with all its misreadings labelled.
    needed = {one.id for turn, one in played if demo_script.AMBIGUOUS.text in turn.work}
    left_for_the_visitor = [one for one in sample if one not in needed][-3:]
    for turn, submission in played:
        with suppress(ConflictError, NotFoundError):  # the visitor got there first
            if submission.id not in left_for_the_visitor and turn.sincere:
                await _label(backend, submission.id, first, fussy=False)
                if submission.id % 2:
                    await _label(backend, submission.id, second, fussy=True)
    held = [
        one for turn, one in played if turn.worker == demo_script.TURNS_BAD and not turn.sincere
    ]
    with suppress(ConflictError, NotFoundError):
        token = submission_status_path(backend.signer, held[-1]).removeprefix("/status/")
        await file_appeal(backend, token, _APPEAL)


async def _label(backend: Backend, submission_id: int, reviewer: str, *, fussy: bool) -> None:
    """Both see the misreadings of the ambiguous prompt. One also dislikes very short texts."""
    async with backend.read() as tx:
        detail = await submission_detail(tx, await submission_with_id(tx, submission_id))
    misreadings = demo_script.AMBIGUOUS.sets[:-1]
    texts = []
    for one in detail.sets:
        for index, text in enumerate(one.labels):
            labels = [label for label in text.model if label != "cheating"]
            if one.texts in misreadings:
                labels = ["semantic"]
            elif fussy and len(one.texts[index].split()) < 7:
                labels.append("linguistic")
            texts.append(
                LabelledText.model_validate({"set": one.id, "index": index, "labels": labels})
            )
    await label_texts(backend, submission_id, Labelling(texts=texts), reviewer)


async def _wait_while(backend: Backend, *busy: ColumnElement[bool]) -> None:
    made_up = select(Submission.id).where(Submission.external_id.startswith("made-up"), *busy)
    while True:
        async with backend.read() as tx:
            if not await tx.db.scalar(made_up.limit(1)):
                return
        await asyncio.sleep(0.1)


async def _fail_a_delivery(backend: Backend, project: Project) -> None:
    """Real retries take three days to give up, so one delivered event is told that it did."""
    async with backend.write() as tx:
        paid = select(Delivery).filter_by(project_id=project.id, type=DECIDED).order_by(Delivery.id)
        paid = paid.join(Submission).where(Submission.decision == "pay")
        if delivery := await tx.db.scalar(paid.limit(1)):
            delivery.state, delivery.log = "pending", []
            delivery.next_attempt_at = tx.now + timedelta(days=1)
            lifecycle.confirm(await tx.db.get_one(Submission, delivery.submission_id), None)
    if delivery:
        await record_attempt(
            backend, delivery, Attempt(result="refused", detail="(Made up.) HTTP 503")
        )
