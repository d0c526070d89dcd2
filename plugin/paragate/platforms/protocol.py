"""What Paragate needs of a crowd platform. A results file gives only the listing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import ClassVar, Literal, Protocol

import aiohttp

from paragate.errors import UnavailableError
from paragate.platforms.attempt import Attempt
from paragate.platforms.result_rows import ResultRow


class PlatformError(UnavailableError):
    def __init__(self, message: str, http_status: int = 0, wait: timedelta = timedelta(0)) -> None:
        super().__init__(message)
        self.http_status, self.wait = http_status, wait


@dataclass(frozen=True, kw_only=True)
class Listing:
    rows: Sequence[ResultRow]
    is_current: bool  # a file may be an old download, so it cannot take a status back


@dataclass(frozen=True, kw_only=True)
class Study:
    approves_by_itself: bool
    completion_codes: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Instruction:
    action: Literal["pay", "reject", "request_return"]
    submission: str
    reasons: Sequence[str]
    is_gibberish: bool
    # A closed or rejected status that a person chose to pay in spite of. Any other stops it.
    overrides: str | None


class Source(Protocol):
    async def listing(self, expected: Sequence[str] = ()) -> Listing:
        """Who submitted what, and what became of it. `expected` are ids that should be there."""


class Platform(Source, Protocol):
    """One study on a platform with an API. Calls raise PlatformError; `deliver` never does."""

    name: ClassVar[str]  # of its deliveries' channel; a project names its study in NAME_study
    title: ClassVar[str]
    deadline_days: ClassVar[int]  # after which it pays unreviewed work
    link_query: ClassVar[str]  # makes it put the worker's and the submission's ids in the link

    def __init__(self, http: aiohttp.ClientSession, study: str) -> None: ...

    @staticmethod
    def missing_setting() -> str | None:
        """The environment variable that the server lacks for it, if any."""

    @staticmethod
    def completion_url(code: str) -> str: ...

    async def study(self) -> Study: ...

    async def submission(self, submission: str) -> ResultRow | None:
        """None unless it belongs to this study."""

    async def deliver(self, instruction: Instruction) -> Attempt:
        """Safe to repeat."""
