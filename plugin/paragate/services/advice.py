"""Hints on a draft. Drafts are never stored, and only a prompt's first reads the database."""

import asyncio
from collections.abc import Sequence

from cachetools import LRUCache
from pydantic import Field

from paragate.checks.quick.hints import QuickHints
from paragate.checks.results import Hint
from paragate.services.backend import Backend
from paragate.services.fields import Id, Texts, WorkerInput
from paragate.services.model_client import ModelClient
from paragate.services.sessions import Ticket, prompt_of_session, ticket_for
from paragate_workers.work import Prompt

Hints = list[list[Hint]]


class Draft(WorkerInput):
    seq: int = Field(ge=0, le=2**53)
    prompt_id: Id
    texts: Texts


class Advisor:
    def __init__(self, backend: Backend, models: ModelClient) -> None:
        self._backend, self._models = backend, models
        self._tickets: LRUCache[str, Ticket] = LRUCache(10_000)
        self._prompts: LRUCache[tuple[int, str], Prompt] = LRUCache(5_000_000, _characters)
        # In the background: submissions are taken while the encoder loads.
        self.loading = asyncio.ensure_future(
            asyncio.to_thread(QuickHints.load, backend.settings.models_folder)
        )

    def ticket(self, token: str) -> Ticket:
        if (ticket := self._tickets.get(token)) is None:
            ticket = self._tickets[token] = ticket_for(self._backend, token)
        return ticket

    def forget_prompts(self, ticket: Ticket, prompt_ids: Sequence[str]) -> None:
        for prompt_id in prompt_ids:
            self._prompts.pop((ticket.submission_id, prompt_id), None)

    async def quick(self, ticket: Ticket, draft: Draft) -> Hints:
        ticket.check(self._backend.clock())
        prompt = await self._prompt(ticket, draft.prompt_id)
        return (await asyncio.shield(self.loading)).hints(prompt, draft.texts)

    async def deep(self, ticket: Ticket, draft: Draft, quick: Hints) -> Hints:
        """The quick hints, and what the large models add to them."""
        deep = await self._models.deep_hints(
            await self._prompt(ticket, draft.prompt_id), draft.texts
        )
        return [_merged(*both) for both in zip(quick, deep, strict=True)]

    async def _prompt(self, ticket: Ticket, prompt_id: str) -> Prompt:
        key = ticket.submission_id, prompt_id
        if (prompt := self._prompts.get(key)) is None:
            prompt = self._prompts[key] = await prompt_of_session(self._backend, ticket, prompt_id)
        return prompt


def _characters(prompt: Prompt) -> int:
    return 200 + len(prompt.text) + sum(map(len, prompt.slots))


def _merged(quick: list[Hint], deep: list[Hint]) -> list[Hint]:
    if any(hint.kind in ("empty", "repeat", "gibberish", "language") for hint in quick):
        return quick  # grammar and meaning are beside the point
    deeper = {hint.kind for hint in deep}
    return [hint for hint in quick if hint.kind not in deeper] + deep
