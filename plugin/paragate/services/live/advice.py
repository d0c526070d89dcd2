"""Hints on a draft. Drafts are never stored, and most do not read the database."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from cachetools import LRUCache
from pydantic import Field

from paragate.checks.languages import DEFAULT
from paragate.checks.merging import merged
from paragate.checks.results import Hint
from paragate.errors import UnavailableError
from paragate.services.assessment.model_client import HintsCall, ModelClient
from paragate.services.assessment.per_language import PerLanguage
from paragate.services.core.backend import Backend
from paragate.services.core.fields import Id, Texts, WorkerInput
from paragate.services.intake.sessions import ShownPrompt, Ticket, prompt_of_session, ticket_for
from paragate.services.live.company import Company
from paragate.services.live.metrics import HINT_SECONDS, HINTS_SHED
from paragate.services.live.throttle import Throttle

Hints = list[list[Hint]]

# Load is counted in ordinary drafts; a long one counts as several.
_CHARACTERS_A_DRAFT = 2_000
_WAITING_TO_SHED_DEEP = 25
_WAITING_TO_SHED_QUICK = 500
_LONGEST_DEEP_DRAFT = 10_000  # characters; everyone else would wait for it
_DEEP_CALLS_AT_ONCE = 8  # more would be stale by their turn, and would hold up assessment


class Draft(WorkerInput):
    seq: int = Field(ge=0, le=2**53)
    prompt_id: Id
    texts: Texts


class Advisor:
    def __init__(self, backend: Backend, models: ModelClient) -> None:
        self._backend, self._models = backend, models
        self._tickets: LRUCache[str, Ticket] = LRUCache(10_000)
        self._prompts: LRUCache[tuple[str, str], ShownPrompt] = LRUCache(5_000_000, _characters)
        self._company = Company(backend)
        self.throttle = Throttle("calls in this session", burst=3_000, per_second=50)
        self._turn, self._waiting = asyncio.Lock(), 0.0
        self._deep_calls = asyncio.Semaphore(_DEEP_CALLS_AT_ONCE)
        self._quick_seconds = HINT_SECONDS.labels("quick")
        self._checks = PerLanguage(lambda one: one.load_hints(backend.settings.models_folder))
        # In the background: submissions are taken while the encoder loads.
        self.loading = self._checks.loading(DEFAULT.code)

    def ticket(self, token: str) -> Ticket:
        if (ticket := self._tickets.get(token)) is None:
            ticket = self._tickets[token] = ticket_for(self._backend, token)
        return ticket

    def forget_prompts(self, ticket: Ticket, prompt_ids: Sequence[str]) -> None:
        for prompt_id in prompt_ids:
            self._prompts.pop((ticket.session, prompt_id), None)

    async def quick(self, ticket: Ticket, draft: Draft) -> Hints:
        began = time.perf_counter()
        ticket.check(self._backend.clock())
        weight = 1 + sum(map(len, draft.texts)) / _CHARACTERS_A_DRAFT
        self.throttle.take(ticket.session, weight)
        shown = await self._prompt(ticket, draft.prompt_id)
        checks = await self._checks.get(shown.language)
        if self._waiting > _WAITING_TO_SHED_QUICK:
            HINTS_SHED.labels("quick").inc()
            raise UnavailableError("The server is too busy for hints. Submitting still works.")
        self._waiting += weight
        try:
            context = await self._company.context_of(
                ticket.session, draft.prompt_id, shown, draft.texts, checks
            )
            async with self._turn:
                await asyncio.sleep(0)  # one draft a turn of the loop: submissions pass the queue
                hints = checks.hints(shown.prompt, draft.texts, context)
        finally:
            self._waiting -= weight
        self._quick_seconds.observe(time.perf_counter() - began)
        return hints

    async def deep(self, ticket: Ticket, draft: Draft, quick: Hints) -> Hints | None:
        """The quick hints with what the large models add, or None: these are shed first."""
        began = time.perf_counter()
        busy = self._waiting >= _WAITING_TO_SHED_DEEP or self._deep_calls.locked()
        if not busy and sum(map(len, draft.texts)) <= _LONGEST_DEEP_DRAFT:
            with suppress(UnavailableError):
                async with self._deep_calls:
                    shown = await self._prompt(ticket, draft.prompt_id)
                    call = HintsCall(
                        project_id=shown.project_id,
                        language=shown.language,
                        prompt=shown.prompt,
                        texts=draft.texts,
                    )
                    deep = await self._models.deep_hints(call)
                HINT_SECONDS.labels("deep").observe(time.perf_counter() - began)
                return [merged(*both) for both in zip(quick, deep, strict=True)]
        HINTS_SHED.labels("deep").inc()
        return None

    async def _prompt(self, ticket: Ticket, prompt_id: str) -> ShownPrompt:
        key = ticket.session, prompt_id
        if (prompt := self._prompts.get(key)) is None:
            prompt = self._prompts[key] = await prompt_of_session(self._backend, ticket, prompt_id)
        return prompt


def _characters(shown: ShownPrompt) -> int:
    return 200 + len(shown.prompt.text) + sum(map(len, shown.prompt.slots))
