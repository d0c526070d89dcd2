"""The way to this node's model process, where the large models live."""

from dataclasses import dataclass
from typing import Any, Self, TypeVar

import aiohttp
from pydantic import BaseModel

from paragate.checks.correction import Correction
from paragate.checks.intents.chances import Fit
from paragate.checks.results import EarlierSet, Hint, SetAssessment
from paragate.errors import UnavailableError
from paragate_workers.work import Prompt, WrittenSet

Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True, kw_only=True)
class ModelAddress:
    port: int  # on loopback
    secret: str


class AssessCall(BaseModel):
    language: str
    sets: list[WrittenSet]
    earlier: list[EarlierSet]
    correction: Correction | None = None


class AssessAnswer(BaseModel):
    assessments: list[SetAssessment]


class FitCall(BaseModel):
    project_id: str
    sets: list[WrittenSet]
    version: int = 0  # the earliest of the project's intents that will do


class FitAnswer(BaseModel):
    fits: list[list[Fit]]


class HintsCall(BaseModel):
    project_id: str
    language: str
    prompt: Prompt
    texts: list[str]


class HintsAnswer(BaseModel):
    hints: list[list[Hint]]


class ReadyAnswer(BaseModel):
    ready: bool


class ModelClient:
    def __init__(self, address: ModelAddress) -> None:
        self._http = aiohttp.ClientSession(
            f"http://127.0.0.1:{address.port}",
            headers={"Authorization": address.secret},
            # A kept connection would fail once after a restart, and cost some set an attempt.
            connector=aiohttp.TCPConnector(force_close=True),
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: Any) -> None:
        await self._http.close()

    async def is_ready(self) -> bool:
        try:
            return (await self._call("/ready", None, ReadyAnswer, seconds=5)).ready
        except UnavailableError:
            return False

    async def assess(self, call: AssessCall) -> list[SetAssessment]:
        return (await self._call("/assess", call, AssessAnswer, seconds=3600)).assessments

    async def fits(self, call: FitCall) -> list[list[Fit]]:
        return (await self._call("/fits", call, FitAnswer, seconds=600)).fits

    async def deep_hints(self, call: HintsCall) -> list[list[Hint]]:
        return (await self._call("/hints", call, HintsAnswer, seconds=30)).hints

    async def _call(
        self, path: str, call: BaseModel | None, answer: type[Answer], *, seconds: float
    ) -> Answer:
        try:
            async with self._http.post(
                path,
                data=call.model_dump_json() if call else None,
                timeout=aiohttp.ClientTimeout(total=seconds),
                raise_for_status=True,
            ) as response:
                return answer.model_validate_json(await response.read())
        except (aiohttp.ClientError, TimeoutError) as error:
            raise UnavailableError("The models did not answer.") from error
