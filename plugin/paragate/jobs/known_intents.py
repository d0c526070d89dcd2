"""The intents that the model process has learnt. Only the database lasts; this is a copy."""

import asyncio
import time
from dataclasses import dataclass

from cachetools import TTLCache
from sqlalchemy import select

from paragate.checks.intents.learnt import Intents
from paragate.checks.intents.vectors import Vectors
from paragate.checks.turns import Turns
from paragate.errors import UnavailableError
from paragate.logs import log_failure
from paragate.services.intents.lessons import read_lessons
from paragate.settings import Settings
from paragate.store.database import Database
from paragate.store.tables import Refit

_REST = 4  # times as long as learning took, before newer work alone leads to learning again
_LONGEST_REST_SECONDS = 60
_IDLE_SECONDS = 3600
_PROJECTS = 50


@dataclass(kw_only=True)
class _Known:
    intents: Intents | None = None
    version: int = -1
    rests_until: float = 0.0
    learning: asyncio.Task[None] | None = None


class KnownIntents:
    def __init__(self, settings: Settings, turns: Turns) -> None:
        self._settings, self._turns = settings, turns
        self._database = Database(settings.database)  # it connects when first asked
        self._vectors: Vectors | None = None
        self._loading = asyncio.Lock()
        self._projects: TTLCache[str, _Known] = TTLCache(_PROJECTS, _IDLE_SECONDS)

    async def of(self, project_id: str, *, patience: float, version: int = 0) -> Intents:
        """The latest that can be had within `patience` seconds, and no older than `version`."""
        async with self._database.read() as db:
            latest = await db.scalar(select(Refit.version).filter_by(project_id=project_id)) or 0
        known = self._projects[project_id] = self._projects.get(project_id) or _Known()
        has_rested = time.monotonic() >= known.rests_until
        if not known.learning and known.version < (latest if has_rested else version):
            known.learning = asyncio.create_task(self._learn(project_id, known, latest))
            await asyncio.wait([known.learning], timeout=patience)
        elif known.learning and known.version < version:
            await asyncio.wait([known.learning], timeout=patience)
        if not known.intents or known.version < version:
            raise UnavailableError("The project's intents are still being learnt.")
        return known.intents

    async def close(self) -> None:
        await self._database.close()

    async def _learn(self, project_id: str, known: _Known, version: int) -> None:
        try:
            async with self._loading:
                folder = self._settings.models_folder
                self._vectors = self._vectors or await asyncio.to_thread(Vectors, folder)
            began = time.monotonic()
            lessons = await read_lessons(self._database, project_id)
            known.intents = await self._turns.run(Intents.learn(lessons, self._vectors))
            known.version, now = version, time.monotonic()
            known.rests_until = now + min(_REST * (now - began), _LONGEST_REST_SECONDS)
        except Exception as error:
            log_failure("model_failed", error, call="learn_intents")
        finally:
            known.learning = None
