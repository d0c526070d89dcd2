"""The sets that a draft will be judged beside, so that hints can warn of copies and templates.

All of it is kept in this process's memory for a short while, and none of it is shown to a worker.
"""

from typing import Any

from cachetools import TTLCache

from paragate.checks.context import HISTORY_SETS, PEER_SETS, Context
from paragate.checks.languages.language import GivesHints
from paragate.checks.set_hints import can_show_pattern
from paragate.services.assessment.earlier_sets import latest_by_worker, latest_on_prompt
from paragate.services.core.backend import Backend
from paragate.services.intake.sessions import ShownPrompt
from paragate_workers.work import WrittenSet

_PEERS_SECONDS = 30
_SESSION_SECONDS = 1800
_CHARACTERS_KEPT = 600_000  # by each cache; split into words, one takes some 30 bytes

# Any: a set in the form that its language's patterns read, from `GivesHints.split`.


class Company:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._peers: TTLCache[tuple[str, str], list[Any]] = _cache(_PEERS_SECONDS)
        self._stored: TTLCache[str, list[Any]] = _cache(_SESSION_SECONDS)
        self._drafts: TTLCache[str, list[Any]] = _cache(_SESSION_SECONDS)

    async def context_of(
        self, session: str, prompt_id: str, shown: ShownPrompt, texts: list[str], checks: GivesHints
    ) -> Context[Any]:
        """It also notes the draft, as history for the session's other prompts."""
        if not can_show_pattern(texts):
            return Context()
        peers = self._peers.get(key := (prompt_id, shown.language))
        # Only a verified worker has a history: anyone can claim an id.
        stored = self._stored.get(session) if shown.worker_id else []
        if peers is None or stored is None:
            async with self._backend.read() as tx:
                if peers is None:
                    found = await latest_on_prompt(tx, prompt_id)
                    peers = self._peers[key] = _split(found, checks)
                if stored is None:
                    found = await latest_by_worker(tx, shown.worker_id)
                    stored = self._stored[session] = _split(found, checks)
        drafts = [
            one for one in self._drafts.get(session, ()) if one.written.prompt != shown.prompt
        ][-HISTORY_SETS:]
        own = checks.split(WrittenSet(prompt=shown.prompt, texts=tuple(texts)))
        self._drafts[session] = [*drafts, own]
        others = [one for one in peers if one.written.worker != str(shown.worker_id)]
        return Context(history=(*stored, *drafts), peers=tuple(others[-PEER_SETS:]))


def _split(sets: list[WrittenSet], checks: GivesHints) -> list[Any]:
    return [checks.split(one) for one in sets if can_show_pattern([*filter(str.strip, one.texts)])]


def _cache(seconds: float) -> TTLCache[Any, list[Any]]:
    return TTLCache(_CHARACTERS_KEPT, seconds, getsizeof=_characters)


def _characters(sets: list[Any]) -> int:
    total = sum(len(one.written.prompt.text) + sum(map(len, one.written.texts)) for one in sets)
    return min(20 + total, _CHARACTERS_KEPT)
