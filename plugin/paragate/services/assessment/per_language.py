"""Something that each language loads on first use, away from the event loop."""

import asyncio
from collections.abc import Callable
from typing import Generic, TypeVar

from paragate.checks.languages import LANGUAGES, Language
from paragate.errors import InvalidInputError, UnavailableError
from paragate.logs import log

Loaded = TypeVar("Loaded")


class PerLanguage(Generic[Loaded]):
    def __init__(self, load: Callable[[Language], Loaded]) -> None:
        self._load = load
        self._loads: dict[str, asyncio.Future[Loaded]] = {}

    def loading(self, code: str) -> asyncio.Future[Loaded]:
        """Callers share one load. One that failed, say in a download, is tried again."""
        load = self._loads.get(code)
        if load is None or (load.done() and load.exception()):
            work = asyncio.to_thread(self._checked_load, LANGUAGES[code])
            load = self._loads[code] = asyncio.ensure_future(work)
        return load

    async def get(self, code: str) -> Loaded:
        return await asyncio.shield(self.loading(code))

    def _checked_load(self, language: Language) -> Loaded:
        try:
            language.check_installed()
            return self._load(language)
        except (InvalidInputError, UnavailableError) as error:
            log.error("language_not_loaded", language=language.code, cause=str(error))
            raise UnavailableError(str(error)) from error
