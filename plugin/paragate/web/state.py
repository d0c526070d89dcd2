"""What a web process holds for its handlers."""

from dataclasses import dataclass

import aiohttp
from aiohttp import web

from paragate.platforms.prolific import Prolific
from paragate.services.advice import Advisor
from paragate.services.backend import Backend
from paragate.services.model_client import ModelClient


@dataclass(frozen=True, kw_only=True)
class State:
    backend: Backend
    advisor: Advisor
    models: ModelClient
    http: aiohttp.ClientSession

    @property
    def prolific(self) -> Prolific:
        return Prolific(self.http, self.backend.settings)


STATE = web.AppKey("state", State)
