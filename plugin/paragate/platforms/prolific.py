"""Prolific, through its API."""

from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar

import aiohttp
from pydantic import AliasChoices, AliasPath, BaseModel, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict
from yarl import URL

from paragate.platforms.attempt import TIMEOUT, Attempt, retry_after
from paragate.platforms.protocol import Instruction, Listing, PlatformError, Study
from paragate.platforms.result_rows import ResultRow
from paragate.platforms.statuses import CLOSED, PAID, REJECTED, SETTLED, UNDER_WAY, WITHDRAWN

Answer = TypeVar("Answer", bound=BaseModel)

# Prolific wants at least 100 characters, which this alone provides.
_REJECTION = (
    "We are sorry, but this submission does not follow the task's instructions, which ask for"
    " each sentence to be said again in your own words."
)
_WANTED = {"pay": PAID, "reject": (REJECTED,), "request_return": (WITHDRAWN,)}
_REFUSALS = (400, 403, 409, 422)
_ERROR_CHARACTERS = 500


class ProlificSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PARAGATE_PROLIFIC_", env_ignore_empty=True)

    token: SecretStr | None = None
    url: str = "https://api.prolific.com/api/v1/"


class _Submission(BaseModel):
    id: str
    participant: str = Field(validation_alias=AliasChoices("participant", "participant_id"))
    status: str
    study_id: str | None = None
    parent_study_id: str | None = None  # quota and representative samples run as child studies

    def as_row(self) -> ResultRow:
        return ResultRow(line=0, worker=self.participant, submission=self.id, status=self.status)


class _Page(BaseModel):
    results: list[_Submission]
    links: dict[str, Any] = Field(default={}, validation_alias="_links")

    @property
    def is_last(self) -> bool:
        following = self.links.get("next")
        return not (following.get("href") if isinstance(following, dict) else following)


class _CompletionCode(BaseModel):
    code: str | None = None
    actions: list[dict[str, Any]] = []


class _Study(BaseModel):
    completion_codes: list[_CompletionCode] = []


def _error_field(name: str) -> Any:
    return Field(default=None, validation_alias=AliasChoices(AliasPath("error", name), name))


class _Error(BaseModel):
    title: Any = _error_field("title")
    detail: Any = _error_field("detail")
    error_code: Any = _error_field("error_code")


class Prolific:
    name: ClassVar[str] = "prolific"
    title: ClassVar[str] = "Prolific"
    deadline_days: ClassVar[int] = 21
    link_query: ClassVar[str] = (
        "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    )

    def __init__(self, http: aiohttp.ClientSession, study: str) -> None:
        self._http, self._study, self._settings = http, study, ProlificSettings()

    @staticmethod
    def missing_setting() -> str | None:
        return None if ProlificSettings().token else "PARAGATE_PROLIFIC_TOKEN"

    @staticmethod
    def completion_url(code: str) -> str:
        return str(URL("https://app.prolific.com/submissions/complete").with_query(cc=code))

    async def study(self) -> Study:
        codes = (await self._get(_Study, self._url("studies", self._study))).completion_codes
        actions = [action.get("action") for code in codes for action in code.actions]
        return Study(
            approves_by_itself="AUTOMATICALLY_APPROVE" in actions,
            completion_codes=[one.code for one in codes if one.code],
        )

    async def submission(self, submission: str) -> ResultRow | None:
        try:
            found = await self._get(_Submission, self._url("submissions", submission))
        except PlatformError as error:
            if error.http_status in (404, *_REFUSALS):
                return None
            raise
        return found.as_row() if self._study in (found.study_id, found.parent_study_id) else None

    async def listing(self, expected: Sequence[str] = ()) -> Listing:
        rows: dict[str, ResultRow] = {}
        query = {"study": self._study, "ordering": "started_at", "page_size": "100"}
        for number in range(1, 10_000):
            page = await self._get(_Page, self._url("submissions") % query % {"page": number})
            rows |= {one.id: one.as_row() for one in page.results}
            if page.is_last:
                break
        for submission in expected:  # a study's list may leave out its child studies' work
            if submission not in rows and (row := await self.submission(submission)):
                rows[submission] = row
        return Listing(rows=list(rows.values()), is_current=True)

    async def deliver(self, instruction: Instruction) -> Attempt:
        try:
            return await self._deliver(instruction)
        except PlatformError as error:
            if error.http_status == 429:
                return Attempt(result="throttled", detail=str(error), retry_after=error.wait)
            result: Any = "refused" if error.http_status == 404 else "retry"
            return Attempt(result=result, detail=str(error), retry_after=error.wait)

    async def _deliver(self, instruction: Instruction) -> Attempt:
        # Looks first: Prolific would approve returned or timed-out work, and charge extra for it.
        url = self._url("submissions", instruction.submission)
        status = (await self._get(_Submission, url)).status
        there = f"The submission is {status} on Prolific."
        if status in _WANTED[instruction.action]:
            return Attempt(result="delivered", detail=there)
        if status in (*SETTLED, *CLOSED) and status != instruction.overrides:
            return Attempt(result="refused", detail=there, platform_status=status)
        for verb, body in _calls(instruction, status):
            try:
                await self._request("POST", url.joinpath(verb, ""), body)
            except PlatformError as error:
                if error.http_status not in _REFUSALS:
                    raise
                # An approval can fail just after the worker finishes and work minutes later.
                is_approval = body.get("action") == "APPROVE" and status not in CLOSED
                too_early = is_approval or status in UNDER_WAY
                return Attempt(
                    result="retry" if too_early else "refused", detail=f"{error} {there}"
                )
        return Attempt(result="delivered", detail="Prolific accepted it.")

    def _url(self, resource: str, *ids: str) -> URL:
        # Ids come from pages' addresses, and the token has full rights.
        if not all(part.isascii() and part.replace("-", "").isalnum() for part in ids):
            raise PlatformError("That is not a Prolific id.", http_status=404)
        return URL(self._settings.url).joinpath(resource, *ids, "")

    async def _get(self, answer: type[Answer], url: URL) -> Answer:
        try:
            return answer.model_validate_json(await self._request("GET", url))
        except ValidationError:
            raise PlatformError("Prolific's answer does not have the expected form.") from None

    async def _request(self, method: str, url: URL, body: Any = None) -> bytes:
        if not (token := self._settings.token):
            raise PlatformError(f"{self.missing_setting()} is not set.")
        headers = {"Authorization": f"Token {token.get_secret_value()}"}
        try:
            async with self._http.request(
                method, url, json=body, headers=headers, allow_redirects=False, timeout=TIMEOUT
            ) as response:
                answer = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise PlatformError(f"Prolific did not answer: {type(error).__name__}.") from error
        if not 200 <= response.status < 300:
            message = f"Prolific answered HTTP {response.status}{_own_words(answer)}."
            raise PlatformError(message, response.status, retry_after(response))
        return answer


def _calls(instruction: Instruction, status: str) -> list[tuple[str, dict[str, Any]]]:
    if instruction.action == "request_return":
        return [("request-return", {"request_return_reasons": list(instruction.reasons)})]
    if instruction.action == "reject":
        rejection = {
            "action": "REJECT",
            "message": " ".join([_REJECTION, *instruction.reasons]),
            "rejection_category": "LOW_EFFORT"
            if instruction.is_gibberish
            else "FAILED_INSTRUCTIONS",
        }
        return [("transition", rejection)]
    actions = ["UNREJECT", "APPROVE"] if status == REJECTED else ["APPROVE"]
    return [("transition", {"action": action}) for action in actions]


def _own_words(answer: bytes) -> str:
    try:
        error = _Error.model_validate_json(answer)
    except ValidationError:  # a proxy's page, say
        return ""
    code = error.error_code and f"error code {error.error_code}"
    said = "; ".join(str(part).rstrip(".") for part in (error.title, error.detail, code) if part)
    return said and f": {said[:_ERROR_CHARACTERS]}"
