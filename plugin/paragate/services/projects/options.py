"""A project's options: what the task is, its policy, and how it pays."""

import json
from datetime import timedelta
from decimal import Decimal
from functools import lru_cache
from ipaddress import ip_address
from typing import TYPE_CHECKING, Annotated, Literal, Self

import aiohttp
from pydantic import AfterValidator, Field, HttpUrl, create_model, model_validator
from yarl import URL

from paragate import limits
from paragate.checks.languages import DEFAULT, LANGUAGES
from paragate.platforms.protocol import Platform
from paragate.platforms.registry import PLATFORMS
from paragate.services.core.fields import Id, Note, RequesterInput
from paragate.services.projects.guide import OwnExample, OwnRules
from paragate.store.tables import Project
from paragate_workers.filters import Filter, FilterName, Label
from paragate_workers.pasting import Pasting
from paragate_workers.policy import Policy, Strictness
from paragate_workers.work import Accept

_Seconds = Annotated[int, Field(ge=0, le=365 * 86_400)]


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _private_in_transit(address: HttpUrl) -> HttpUrl:
    if address.scheme == "http" and not _is_loopback(URL(str(address)).host or ""):
        raise ValueError("must be https; plain http is allowed only on loopback")
    return address


def _origin_alone(address: str) -> str:
    return str(URL(str(HttpUrl(address))).origin())


def _known_language(code: str) -> str:
    if code not in LANGUAGES:
        raise ValueError(f"must be one of {', '.join(LANGUAGES)}")
    return code


def study_option(platform: type[Platform]) -> str:
    return f"{platform.name}_study"


if TYPE_CHECKING:

    class _Studies(RequesterInput):
        """It has an option for each platform, which names the project's study there."""

else:
    _Studies = create_model(
        "Studies",
        __base__=RequesterInput,
        **{study_option(platform): (Id | None, None) for platform in PLATFORMS.values()},
    )


class ProjectOptions(_Studies):
    name: Id
    made_up: bool = False  # the dashboard then says that the project holds invented activity
    instructions: Note | None = None
    rules: OwnRules = None
    example: OwnExample = None
    language: Annotated[str, AfterValidator(_known_language)] = Field(
        default=DEFAULT.code, json_schema_extra={"enum": [*LANGUAGES]}
    )
    accept: Accept = "meaning"
    pasting: Pasting = "refuse"
    paraphrases_per_prompt: int = Field(default=3, ge=1, le=limits.TEXTS_PER_SET)
    prompts_per_task: int = Field(default=5, ge=1, le=limits.SETS_PER_SUBMISSION)
    sets_per_prompt: int | None = Field(default=None, ge=1, le=1_000_000)
    abandon_seconds: _Seconds = 7200
    origins: list[Annotated[Id, AfterValidator(_origin_alone)]] = Field(default=[], max_length=100)
    trust_url_ids: bool = False

    filter: FilterName = Filter().name
    keep_labels: list[Label] = Field(default=[], max_length=20)

    settle_seconds: _Seconds = int(Policy().settle_seconds)
    grace_seconds: _Seconds = 900
    strictness: Strictness = Policy().strictness
    shadow: bool = False
    auto_reject: bool = False
    breaker: bool = True
    sample_size: int = Field(default=40, ge=1, le=1000)  # of paid work, for reviewers to check

    # Only shown: Paragate moves no money itself.
    pay_per_submission: Decimal | None = Field(default=None, ge=0, le=10**9, decimal_places=4)
    currency: str = Field(default="USD", pattern=r"^[A-Z]{3}$")

    webhook_url: Annotated[HttpUrl, AfterValidator(_private_in_transit)] | None = None
    completion_code: Id | None = None
    deadline_days: int | None = Field(default=None, ge=1, le=365)
    at_deadline: Literal["pay", "return"] | None = None

    @model_validator(mode="after")
    def _check_platform(self) -> Self:
        if self.deadline and not self.at_deadline:
            raise ValueError(
                f"the platform pays unreviewed work after {self.deadline.days} days, so set"
                ' at_deadline to "pay" or "return": what happens to a hold just before then'
            )
        waits = timedelta(seconds=self.settle_seconds + self.grace_seconds)
        if self.deadline and waits > self.deadline / 2:
            raise ValueError("settle_seconds and grace_seconds must fit in half of the deadline")
        if len(self._studies) > 1:
            raise ValueError("a project pays on one platform, so name only one study")
        if self.platform and self.trust_url_ids:
            title = self.platform.title
            raise ValueError(f"{title} verifies its workers' ids, so leave trust_url_ids off")
        return self

    @property
    def _studies(self) -> dict[type[Platform], str]:
        named = {one: getattr(self, study_option(one)) for one in PLATFORMS.values()}
        return {platform: study for platform, study in named.items() if study}

    @property
    def platform(self) -> type[Platform] | None:
        """The one that Paragate pays on by itself."""
        return next(iter(self._studies), None)

    @property
    def study(self) -> str | None:
        return next(iter(self._studies.values()), None)

    def connect(self, http: aiohttp.ClientSession) -> Platform | None:
        return self.platform(http, str(self.study)) if self.platform else None

    @property
    def believes_links(self) -> bool:
        """Whoever has a worker's ids and the public key can open their session."""
        return bool(self.trust_url_ids or self.platform)

    @property
    def pays_by_code(self) -> bool:
        """The platform sees none of the work, so what we are sent is all that there is."""
        return bool(self.completion_code or self.platform)

    @property
    def deadline(self) -> timedelta | None:
        days = self.deadline_days or (self.platform.deadline_days if self.platform else None)
        return timedelta(days=days) if days else None

    @property
    def text_filter(self) -> Filter:
        return Filter(name=self.filter, keep_labels=frozenset(self.keep_labels))

    @property
    def policy(self) -> Policy:
        return Policy(
            settle_seconds=self.settle_seconds,
            strictness=self.strictness,
            shadow=self.shadow,
            auto_reject=self.auto_reject,
        )


def options_of(project: Project) -> ProjectOptions:
    return _validated(json.dumps(project.options))


@lru_cache(maxsize=1_000)
def _validated(options: str) -> ProjectOptions:
    """Every step of a payment reads them, and they seldom change."""
    return ProjectOptions.model_validate_json(options)
