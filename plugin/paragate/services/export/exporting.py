"""A project's paraphrases, a page at a time. No transaction stays open while a reader is slow."""

import hashlib
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from functools import partial
from typing import Literal

from pydantic import Field
from sqlalchemy import func, select, tuple_

from paragate.checks.languages import LANGUAGES, Language
from paragate.checks.overlap import Split
from paragate.services.core.backend import Backend, Transaction
from paragate.services.export.candidate_export import candidates_on_prompts, other_candidates
from paragate.services.export.rating_filter import LeftOut, RatingFilter
from paragate.services.projects.options import options_of
from paragate.store.exported import ExportRow
from paragate.store.outcomes import JUDGED, Outcome, Said, SetRow, outcomes_of, said_about
from paragate.store.tables import ProjectPrompt, StoredSet, Submission
from paragate_workers.filters import Filter
from paragate_workers.text import normalise

PAGE = 300  # prompts or sets
_UNASSESSED = Outcome((), is_reviewed=False, choice=None, kept=False, doubt=None, chance_wrong=0.0)

Source = Callable[[Transaction, Sequence[ProjectPrompt]], Awaitable[list[ExportRow]]]
# Paraphrases that no worker submitted.
_OTHER_SOURCES: tuple[Source, ...] = (candidates_on_prompts,)

_SETS = (
    select(
        *JUDGED,
        StoredSet.prompt_id,
        StoredSet.slots,
        StoredSet.ratings,
        StoredSet.mostly_pasted,
        StoredSet.submitted_at,
        Submission.decision,
        Submission.worker_id,
        Submission.claimed_worker,
        Submission.external_id,
    )
    .join(Submission)
    .where(~Submission.withdrawn)
    .order_by(StoredSet.submitted_at, StoredSet.id)
)


class ExportQuery(RatingFilter):
    format: Literal["csv", "jsonl", "rasa"] = "csv"
    include: Literal["accepted", "all"] = Field(
        default="accepted",
        description="`accepted`: paid, and kept by a reviewer or else by the project's filter.",
    )
    keep_duplicates: bool = False
    without_pasted: bool = Field(default=False, description="Leave out mostly pasted sets.")


async def check_export(backend: Backend, project_id: str, query: ExportQuery) -> Language:
    """Raises what `export_pages` would, before a file is begun. Gives the project's language."""
    async with backend.read() as tx:
        language = LANGUAGES[options_of(await tx.project(project_id)).language]
    query.check_against(language)
    return language


async def export_pages(
    backend: Backend, project_id: str, query: ExportQuery, left_out: Counter[LeftOut] | None = None
) -> AsyncIterator[list[ExportRow]]:
    """In the prompts' order, and the earliest first. `left_out` counts what the filters drop."""
    split = (await check_export(backend, project_id, query)).words
    counts = Counter[LeftOut]() if left_out is None else left_out
    kept = partial(_kept_pages, backend, project_id, query, split, counts)
    async for page in query.drawn_from(kept, split):
        yield page


async def _kept_pages(
    backend: Backend, project_id: str, query: ExportQuery, split: Split, left_out: Counter[LeftOut]
) -> AsyncIterator[list[ExportRow]]:
    def is_wanted(row: ExportRow) -> bool:
        why: LeftOut | None = (
            "unwanted" if row.pasted and query.without_pasted else query.why_left_out(row, split)
        )
        if why:
            left_out[why] += 1
        return not why

    left_out.clear()  # a balanced draw reads the pages twice
    async for pages in _runs_of_pages(backend, project_id):
        seen: set[bytes] = set()
        async for page in pages:
            included = (row for row in page if row.accepted or query.include == "all")
            rows = list(filter(is_wanted, included))
            yield rows if query.keep_duplicates else list(_unseen(rows, seen))


async def _runs_of_pages(
    backend: Backend, project_id: str
) -> AsyncIterator[AsyncIterator[list[ExportRow]]]:
    """No two runs share a prompt."""
    async for prompts in _bundles(backend, project_id):
        yield _pages(backend, prompts)
    yield other_candidates(backend, project_id)


def _unseen(rows: Sequence[ExportRow], seen: set[bytes]) -> Iterator[ExportRow]:
    for row in rows:
        # The same words that were judged otherwise are another fact.
        fact = (
            row.prompt_id,
            normalise(row.paraphrase) or row.paraphrase,
            row.accepted or row.labels,
        )
        digest = hashlib.blake2b(ascii(fact).encode(), digest_size=16).digest()
        if digest not in seen:
            seen.add(digest)
            yield row


async def _bundles(backend: Backend, project_id: str) -> AsyncIterator[list[ProjectPrompt]]:
    """Runs of prompts whose sets fit one page, or a single prompt that has more."""
    sets = select(func.count()).where(StoredSet.prompt_id == ProjectPrompt.id).scalar_subquery()
    place = (ProjectPrompt.position, ProjectPrompt.id)
    for confirmed in (True, False):
        wanted = select(ProjectPrompt, sets).filter_by(project_id=project_id, confirmed=confirmed)
        rest = wanted = wanted.order_by(*place).limit(PAGE)
        while True:
            async with backend.read() as tx:
                counted = (await tx.db.execute(rest)).all()
            if not counted:
                break
            bundle: list[ProjectPrompt] = []
            size = 0
            for prompt, count in counted:
                if bundle and size + count >= PAGE:
                    yield bundle
                    bundle, size = [], 0
                bundle.append(prompt)
                size += count
            yield bundle
            rest = wanted.where(tuple_(*place) > (bundle[-1].position, bundle[-1].id))


async def _pages(backend: Backend, bundle: list[ProjectPrompt]) -> AsyncIterator[list[ExportRow]]:
    prompts = {prompt.id: prompt for prompt in bundle}
    order = {prompt_id: index for index, prompt_id in enumerate(prompts)}
    rest = wanted = _SETS.where(StoredSet.prompt_id.in_(prompts)).limit(PAGE)
    while True:
        async with backend.read() as tx:
            sets = (await tx.db.execute(rest)).all()
            said = await said_about(tx.db, [one.id for one in sets])
            text_filter = options_of(await tx.project(bundle[0].project_id)).text_filter
            rows = [
                row for one in sets for row in _rows(one, prompts[one.prompt_id], said, text_filter)
            ]
            for source in _OTHER_SOURCES if len(sets) < PAGE else ():
                rows += await source(tx, bundle)
        yield sorted(rows, key=lambda row: order[row.prompt_id])
        if len(sets) < PAGE:
            return
        last = (sets[-1].submitted_at, sets[-1].id)
        rest = wanted.where(tuple_(StoredSet.submitted_at, StoredSet.id) > last)


def _rows(
    stored: SetRow, prompt: ProjectPrompt, said: Said, text_filter: Filter
) -> Iterator[ExportRow]:
    outcomes = outcomes_of(stored, said, text_filter)
    may_be_kept = stored.decision == "pay" and prompt.confirmed
    for index, text in enumerate(stored.texts):
        one = outcomes[index] if outcomes else _UNASSESSED
        yield ExportRow(
            prompt_id=prompt.id,
            source=prompt.text,
            intent=prompt.intent,
            slots=tuple(stored.slots),
            paraphrase=text.strip(),
            origin="worker",
            accepted=may_be_kept and one.kept,
            labels=one.labels,
            unsure=one.doubt == "unsure",
            choice=one.choice,
            pasted=bool(stored.mostly_pasted),
            scores=stored.text_results[index]["scores"] if outcomes else None,
            labelled_by="reviewer" if one.is_reviewed else "model" if outcomes else None,
            decision=stored.decision,
            # Until the work is verified, its ids are anybody's claim.
            worker=stored.claimed_worker if stored.worker_id else None,
            submission=stored.external_id if stored.worker_id else None,
            submitted_at=stored.submitted_at,
            ratings=stored.ratings[index] if stored.ratings else None,
        )
